# shellcheck shell=bash
# requires: runtime/container/step

# An action's inputs have names that only `env -S` can set without showing their values.
wf_container_has_node() (
  wf_restore_host_environment
  wf_enter_container "$WF_STEP_FILES.enter" env -S 'node --version' &>/dev/null
)

# GitHub brings a node of its own into the image. The host's need not run there, so it stays outside
# and is told where the container's files are.
wf_launch_node_on_host() {
  local wf_name
  wf_warn 'the image has no node, so this action runs outside the container, on the same files'
  for wf_name in "${WF_STEP_VARIABLES[@]}"; do
    [[ $wf_name != PATH && ${!wf_name-}/ == @(/__w|/github/home)/* ]] || continue
    wf_outside "${!wf_name}"
    export "$wf_name=$REPLY"
  done
  wf_outside /github/home
  export HOME=$REPLY
  wf_set_command "${WF_ARGV[@]:0:${#WF_ARGV[@]}-1}" "$WF_SCRIPT"
  PATH=$WF_MACHINE_PATH
  wf_launch_on_host
}
