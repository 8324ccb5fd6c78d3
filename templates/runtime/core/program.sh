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
  local wf_tools=''
  if [[ -z $WF_CONTAINER && $PATH != "$WF_RUNNER_PATH" ]]; then
    wf_find_program || true
    wf_tools=:$WF_MACHINE_PATH # The hooks need them, whatever the workflow has made of PATH.
  fi
  PATH+=$wf_tools
  [[ -z ${WF_HOOKS[launch]-} ]] || wf_run_hooks launch
  PATH=${PATH%"$wf_tools"}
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
  hash "${WF_ARGV[0]}" 2>/dev/null || wf_find_program || wf_die "${WF_ARGV[0]}: command not found"
  wf_exec_as_user "${WF_ARGV[@]}"
}

# As on GitHub, a PATH under `env` neither chooses the step's shell nor hides it.
wf_find_program() { REPLY=$(PATH=$WF_RUNNER_PATH type -P "${WF_ARGV[0]}") && WF_ARGV[0]=$REPLY; }
