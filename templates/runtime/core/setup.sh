# shellcheck shell=bash
# requires: runtime/core/foreign runtime/core/signals runtime/core/workspace

# What a job does before its first step.
WF_SITE_VARIABLES=()
WF_INSTEAD_OF_STEPS=

# For `make pull` and `make shell`: the job is only set up. A function, which must exit, takes the
# place of its first step.
wf_instead_of_steps() { WF_INSTEAD_OF_STEPS=$1; }

wf_timeout() {
  local minutes=$1
  [[ -z $WF_INSTEAD_OF_STEPS ]] || return 0
  wf_start_job_timer "$minutes" || wf_fail_job "the job's timeout-minutes is not valid"
}

wf_env() {
  local name=$1 template=$2
  wf_text "$template" || wf_fail_job "cannot evaluate the variable $name"
  wf_set_env "$name" "$REPLY" "$WF_TAINT"
}

# Settings of the site reach steps as the machine's own environment would.
wf_site_env() {
  local wf_name=$1 wf_value=$2
  wf_export_for_user "$wf_name" "$wf_value"
  WF_SITE_VARIABLES+=("$wf_name")
}

wf_setup() {
  cat >"$WF_FILES/setup.sh"
  wf_run_foreign wf_read_setup </dev/null || wf_fail_job "the config's \`setup\` failed"
  cd "$WF_WORKSPACE" || return
}

# In a function of its own, so that it sees no arguments.
wf_read_setup() { builtin source "$WF_FILES/setup.sh"; }
