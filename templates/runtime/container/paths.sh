# shellcheck shell=bash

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
  local -n values=$1
  local name
  for name in "${!values[@]}"; do
    [[ ${values[$name]}/ != "$WF_WORK"/* ]] || values["$name"]=/__w${values[$name]#"$WF_WORK"}
  done
}
