# shellcheck shell=bash
# requires: runtime/core/git runtime/core/event runtime/core/given runtime/core/state

WF_NOT_ALONE=

# Started by plain sbatch or bash, a script makes a run of its own.
wf_start_alone() {
  wf_catch_signals
  wf_start_log
  trap wf_stop_log EXIT
  wf_find_repository "$PWD"
  wf_take_environment wf_set_secret
  wf_mask_secrets
  about
  if [[ $WF_NOT_ALONE && -z ${WF_PULLING-} ]]; then
    wf_die "this job cannot run alone, as $WF_NOT_ALONE; run: make -C slurm/$WF_WORKFLOW/$WF_FOLDER"
  fi

  wf_find_state
  wf_make_home
  mkdir -p "$WF_HOME/alone"
  WF_RUN=$(mktemp -d "$WF_HOME/alone/$WF_RUN_ID.XXXX") || wf_die "cannot write to $WF_HOME"
  WF_LEG=$WF_RUN
  trap - EXIT
}

wf_needs_a_run() { [[ $WF_PLACE ]] || WF_NOT_ALONE='it reads what other jobs give it'; }
wf_matrix() { [[ $WF_PLACE ]] || WF_NOT_ALONE='its matrix is known only in a run'; }
wf_sbatch() { [[ $WF_PLACE ]] || wf_warn "only make works out $1; give sbatch that flag with its value"; }
wf_runs_on() { [[ $WF_PLACE ]] || wf_warn "only make sizes this job by its label, $1; give sbatch the size"; }

# These are for the driver, which decides before a job has an allocation.
wf_if() { :; }
wf_label() { :; }
wf_left_out_label() { :; }
wf_fail_fast() { :; }
wf_max_parallel() { :; }
wf_concurrency() { :; }
