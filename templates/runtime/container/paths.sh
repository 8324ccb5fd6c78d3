# shellcheck shell=bash
# requires: runtime/container/request runtime/container/scratch runtime/core/workspace

# wf_leave_container PATH: sets REPLY to the place on the host of a path inside the container.
wf_leave_container() {
  local rest=${1#/}/ walked='' target links=0
  # The host would follow a link such as /var/run to its own folder, not to the image's.
  while [[ $rest ]]; do
    walked+=/${rest%%/*} rest=${rest#*/}
    wf_outside "$walked"
    if [[ -L $REPLY ]] && target=$(readlink "$REPLY") && [[ $target == /* ]] && ((links++ < 40)); then
      rest=${target#/}/$rest walked=''
    fi
  done
  wf_outside "$walked"

  [[ $REPLY/ == "$WF_SCRATCH/root/"* && ! -e $WF_SCRATCH/root ]] || return 0
  wf_warn "actions run outside this container and do not see its $1; use the workspace, /tmp or a volume"
}

# As on GitHub, a variable that was given `github.workspace` before the container started follows it.
wf_move_paths_inside() {
  local name value
  for name in "${!WF_ENV[@]}"; do
    value=${WF_ENV[$name]}
    if [[ $value/ == "$WF_WORK"/* ]]; then
      wf_set_env "$name" "/__w${value#"$WF_WORK"}" "${WF_ENV_TAINTS[$name]}"
    fi
  done
  for name in "${!WF_CONTAINER_ENV[@]}"; do
    value=${WF_CONTAINER_ENV[$name]}
    if [[ $value/ == "$WF_WORK"/* ]]; then
      wf_ask_for_variable "$name" "/__w${value#"$WF_WORK"}"
    fi
  done
}
