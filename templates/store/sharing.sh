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
  elif ! mark_as_shared "$run"; then
    wf_warn 'this run is not shared, as an ACL of the state folder would open its secrets too'
  else
    umask g=rx
    chmod go= "$run/context" && chmod g=r "$run"/{functions,jobs,manifest} && chmod g=rxs "${run%/*}" "$run"
  fi
}

# A umask closes the run's secrets, and a default ACL would take its place. The mark is the probe.
mark_as_shared() {
  local run=$1
  setfacl -Rk "${run%/*}" 2>/dev/null
  (umask 077 && : >"$run/shared") && [[ $(stat -c %a "$run/shared") == 600 ]] && return
  rm -f "$run/shared"
  return 1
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
