# shellcheck shell=bash
# requires: runtime/core/foreign runtime/core/verdict runtime/core/workspace

wf_modules() {
  local wf_name
  if ! wf_run_foreign wf_find_module_command; then
    wf_fail_job "the config has \`modules\`, but $HOSTNAME has no \`module\` command"
    return
  fi
  for wf_name; do
    wf_load_module "$wf_name" || wf_fail_job "cannot load the module $wf_name, which the config's \`modules\` names"
  done
}

# `module` is a shell function, which is lost if the job was submitted through `sh`.
wf_find_module_command() {
  local wf_file
  for wf_file in "$MODULESHOME/init/bash" /etc/profile.d/{*lmod,*modules}.sh; do
    builtin declare -F module >/dev/null && return
    [[ ! -r $wf_file ]] || builtin source "$wf_file"
  done
  builtin type module &>/dev/null
}

# Environment Modules before version 4 succeeds even when it prints an error.
wf_load_module() {
  local wf_name=$1 wf_status=0 wf_log=$WF_TEMP/_module.log
  wf_run_foreign module load "$wf_name" </dev/null 2>"$wf_log" || wf_status=1
  cat "$wf_log" >&2
  [[ $wf_status == 0 && $(<"$wf_log") != *:ERROR:* ]]
}
