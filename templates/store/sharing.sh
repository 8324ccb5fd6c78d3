# shellcheck shell=bash
# requires: runtime/core/shell runtime/core/state

# Opens runs to a Unix group. Folders pass their group on to what is made in them.

# Members may add runs, and the sticky bit keeps them from removing each other's. A state folder
# that was there before is the user's to open.
make_shared_home() {
  local group=$1 folder folders=("${WF_RUNS%/*}" "$WF_RUNS")
  [[ -e $WF_STATE ]] || folders+=("$WF_STATE")
  wf_make_home
  for folder in "${folders[@]}"; do
    if [[ -O $folder ]] && chgrp -- "$group" "$folder" 2>/dev/null; then
      chmod g+rwxs,+t "$folder"
    fi
  done
}

# For a run that has just been frozen. `private` opens last.
share_run() {
  local run=$1 group=$2
  if ! chgrp -R -- "$group" "${run%/*}" 2>/dev/null; then
    wf_warn "this run is not shared, as it cannot be given to the group \`$group\`; are you in it?"
    return 0
  fi
  chmod go= "$run/context" && chmod g=r "$run"/{functions,jobs,manifest} && chmod g=rxs "${run%/*}" "$run" &&
    umask g=rx && : >"$run/shared"
}

# The group reads a shared run, and must not change what its owner's jobs execute.
take_umask_of() {
  local run=$1
  [[ ! -e $run/shared ]] || umask g=rx
}

is_of_colleague() {
  local path=$1
  [[ -e $path && ! -O $path && ! -w $path ]]
}

# Sets REPLY to the owner of a path, or of the closed folder that hides it. Fails unless it is closed.
find_who_keeps_closed() {
  local path=$1
  until [[ -z $path || -e $path ]]; do
    path=${path%/*}
  done
  [[ $path && ! -x $path ]] && REPLY=$(stat -c %U "$path")
}
