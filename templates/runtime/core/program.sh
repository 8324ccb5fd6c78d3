# shellcheck shell=bash
# requires: runtime/core/environment runtime/core/given runtime/core/hooks
# if-present: runtime/container/step

# The file that a step runs, as the host sees it, and its command line.
WF_SCRIPT=
WF_ARGV=()

wf_set_program() { WF_SCRIPT=$1 WF_ARGV=("${@:2}"); }
wf_set_command() { WF_ARGV=("$@"); }

# Replaces the step's process with its program.
wf_launch() {
  [[ -z ${WF_HOOKS[launch]-} ]] || wf_run_hooks launch
  ((${#WF_ODD_VARIABLES[@]} == 0)) || WF_ARGV=(env -S "-- ${WF_ODD_VARIABLES[*]}" "${WF_ARGV[@]}")
  if [[ -z $WF_CONTAINER ]]; then
    wf_launch_on_host
  # only-for: wf_set_container
  else
    wf_launch_in_container
  fi
}

wf_launch_on_host() {
  ((${#WF_HIDDEN[@]} == 0)) || WF_ARGV=(env "${WF_HIDDEN[@]}" "${WF_ARGV[@]}")
  hash "${WF_ARGV[0]}" 2>/dev/null || wf_find_on_machine
  wf_exec_as_user "${WF_ARGV[@]}"
}

# A workflow that sets PATH may have left the shell out of it.
wf_find_on_machine() {
  REPLY=$(PATH=$WF_MACHINE_PATH type -P "${WF_ARGV[0]}") || wf_die "${WF_ARGV[0]}: command not found"
  WF_ARGV[0]=$REPLY
}
