# shellcheck shell=bash
# requires: runtime/core/workspace
# if-present: runtime/container/paths

# Sets REPLY to the place on the host of a path that a step names, perhaps from inside a container.
wf_host_path() {
  local path=$1 home=$HOME
  [[ -z ${WF_CONTAINER-} ]] || home=/github/home
  [[ $path/ != \~/* ]] || path=$home${path:1}
  if [[ $path != /* ]]; then
    REPLY=$WF_WORKSPACE/$path
  elif [[ ${WF_CONTAINER-} ]]; then
    wf_leave_container "$path"
  elif [[ $path/ == "$WF_SHORT_WORK"/* ]]; then
    REPLY=$WF_WORK${path#"$WF_SHORT_WORK"}
  else
    REPLY=$path
  fi
  REPLY+=/
  while [[ $REPLY == *//* || $REPLY == */./* ]]; do
    REPLY=${REPLY//\/.\//\/}
    REPLY=${REPLY//\/\//\/}
  done
  [[ $REPLY == / ]] || REPLY=${REPLY%/}
}
