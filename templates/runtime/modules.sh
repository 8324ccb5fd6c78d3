# shellcheck shell=bash

wf_modules() {
  local wf_name
  set +u # Module systems read unset variables.
  if wf_find_module_command; then
    for wf_name; do
      wf_load_module "$wf_name" || wf_fail_job "cannot load the module $wf_name, which the config's \`modules\` names"
    done
  else
    wf_fail_job "the config has \`modules\`, but $HOSTNAME has no \`module\` command"
  fi
  set -u +e
}

# `module` is a shell function, which is lost if the job was submitted through `sh`.
wf_find_module_command() {
  local wf_file
  for wf_file in "$MODULESHOME/init/bash" /etc/profile.d/{*lmod,*modules}.sh; do
    declare -F module >/dev/null && return
    # shellcheck source=/dev/null
    [[ ! -r $wf_file ]] || source "$wf_file"
  done
  type module &>/dev/null
}

# Environment Modules before version 4 succeeds even when it prints an error.
wf_load_module() {
  local wf_status=0 wf_log=$WF_TEMP/_module.log
  module load "$1" </dev/null 2>"$wf_log" || wf_status=1
  cat "$wf_log" >&2
  [[ $wf_status == 0 && $(<"$wf_log") != *:ERROR:* ]]
}
