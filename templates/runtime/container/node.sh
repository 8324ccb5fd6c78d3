# shellcheck shell=bash
# requires: runtime/container/step

# The image's own node comes before one that a step has put on PATH.
wf_find_node_in_container() {
  local wf_found
  : >"$WF_STEP_FILES.bare"
  if wf_found=$(wf_container_node "$WF_STEP_FILES.bare"); then
    wf_set_command "${WF_ARGV[@]:0:${#WF_ARGV[@]}-2}" "${wf_found##*$'\n'}" "${WF_ARGV[-1]}"
  else
    wf_container_node "$WF_STEP_FILES.enter" >/dev/null
  fi
}

# An action's inputs have names that only `env -S` can set without showing their values.
wf_container_node() (
  local wf_entry=$1
  wf_restore_host_environment
  wf_enter_container "$wf_entry" /bin/sh -c 'env -S "node --version" && command -v node' 2>/dev/null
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
