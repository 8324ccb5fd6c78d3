# shellcheck shell=bash
# requires: runtime/core/settings

WF_LAST_ERROR=

wf_prepare_shell() {
  set -u
  unset SLURM_EXPORT_ENV
  # only-for: driver/main
  wf_name_own_process
}

wf_name_own_process() {
  wf_name_process $$
  WF_PROCESS=$REPLY
}

# Sets REPLY to "HOST PID START", as a pid alone is given out again. Fails if the process has ended.
wf_name_process() {
  local pid=$1 line='' fields
  read -r line 2>/dev/null <"/proc/$pid/stat"
  read -ra fields <<<"${line##*) }"
  REPLY="$HOSTNAME $pid ${fields[19]-}"
  [[ $line && ${fields[0]} != Z ]]
}

wf_say() { printf 'wf2slurm: %s\n' "$1" >&2; }
wf_warn() { wf_say "warning: $1"; }
wf_note_error() { WF_LAST_ERROR=$1; }

wf_error() {
  local message=$1
  wf_note_error "$message"
  wf_say "error: $message"
}

wf_die() {
  printf 'wf2slurm: error: %s\n' "$1" >&2
  exit 1
}

# Publishes a line under a name that only one writer can win, also over NFS.
wf_write_once() {
  local file=$1 line=$2 status=0
  [[ ! -e $file ]] || return 1
  local draft=$file.$HOSTNAME.$BASHPID
  printf '%s\n' "$line" >"$draft" || wf_die "cannot write $file; is the state folder full or read-only?"
  # NFS can report a failure for a link that it has made.
  ln "$draft" "$file" 2>/dev/null || [[ $draft -ef $file ]] || status=1
  rm -f "$draft"
  [[ -e $file ]] || wf_die "cannot make the hard link $file; is the state folder full?"
  return "$status"
}

# Steps may leave read-only folders, which `rm` alone cannot empty.
wf_remove() {
  rm -rf "$@" && return
  wf_unlock_folders "$@"
  rm -rf "$@"
} 2>/dev/null

# Only folders are changed: a file may be a hard link to the user's, and a symbolic link leads out.
wf_unlock_folders() {
  local path folders=()
  for path; do
    if [[ -d $path && ! -L $path ]]; then
      folders+=("$path")
    fi
  done
  ((${#folders[@]})) || return 0
  chmod u+rwx -- "${folders[@]}" || true
  for path in "${folders[@]}"; do
    wf_unlock_folders "$path"/{*,.[!.]*,..?*}
  done
}

# These files may hold secrets. The leg's environments and tools stay, for `make shell`.
wf_remove_temporary() {
  local work=$1 entry entries=("$1/_temp/.conda/condarc.yml")
  for entry in "$work"/_temp/{*,.[!.]*}; do
    if [[ $entry != */.conda && $entry != */.tools ]]; then
      entries+=("$entry")
    fi
  done
  if IFS= read -r entry 2>/dev/null <"$work/.link" && [[ -L $entry && $entry -ef $work ]]; then
    entries+=("$entry")
  fi
  wf_remove "${entries[@]}"
}

# Finds a leg's processes by a variable that they inherit, also those that left their group.
wf_kill_strays() {
  local leg=$1 process again=1
  local -A seen=()
  # A process may start another between the listing and its own end.
  while [[ $again ]]; do
    again=
    for process in /proc/[0-9]*; do
      [[ -O $process && -z ${seen[$process]-} ]] || continue
      seen[$process]=1
      if wf_has_variable "$process/environ" "WF2SLURM_LEG=$leg"; then
        kill -KILL "${process#/proc/}"
        again=1
      fi
    done
  done 2>/dev/null
}

wf_has_variable() {
  local environment=$1 wanted=$2 entries entry=''
  # This reads in blocks and drops the NULs, so it only tells which processes need a closer look.
  read -rN 100000000 entry <"$environment"
  [[ $entry == *"$wanted"* ]] && mapfile -td '' entries <"$environment" || return
  for entry in "${entries[@]}"; do
    [[ $entry != "$wanted" ]] || return 0
  done
  return 1
}
