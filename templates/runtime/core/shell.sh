# shellcheck shell=bash

wf_prepare_shell() {
  if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 404)); then
    wf_die "bash 4.4 or newer is needed, and this is $BASH_VERSION"
  fi
  set -u +e
  shopt -u patsub_replacement 2>/dev/null
  unset CDPATH SLURM_EXPORT_ENV

  # Lengths and patterns count bytes here. Steps get the user's locale back.
  WF_USER_LOCALE=${LC_ALL-}
  LC_ALL=C
  export -n LC_ALL
  wf_name_process $$
  WF_PROCESS=$REPLY

  # mawk is the faster filter, but without this flag it holds input back until its buffer is full.
  WF_LIVE_AWK=(awk)
  ! hash mawk 2>/dev/null || WF_LIVE_AWK=("${BASH_CMDS[mawk]}" -W interactive)
}

# Sets REPLY to "HOST PID START", as a pid alone is given out again. Fails if the process has ended.
wf_name_process() {
  local line='' fields
  read -r line 2>/dev/null <"/proc/$1/stat"
  read -ra fields <<<"${line##*) }"
  REPLY="$HOSTNAME $1 ${fields[19]-}"
  [[ $line && ${fields[0]} != Z ]]
}

wf_restore_locale() {
  if [[ $WF_USER_LOCALE ]]; then
    { export LC_ALL=$WF_USER_LOCALE; } 2>/dev/null
  fi
}

wf_say() { printf 'wf2slurm: %s\n' "$1" >&2; }
wf_warn() { wf_say "warning: $1"; }

wf_error() {
  WF_LAST_ERROR=$1
  wf_say "error: $1"
}

wf_die() {
  printf 'wf2slurm: error: %s\n' "$1" >&2
  exit 1
}

# Publishes a line under a name that only one writer can win, also over NFS.
wf_write_once() {
  [[ ! -e $1 ]] || return 1
  local draft=$1.$HOSTNAME.$BASHPID status=0
  printf '%s\n' "$2" >"$draft" || wf_die "cannot write $1; is the state folder full or read-only?"
  ln "$draft" "$1" 2>/dev/null || status=1
  rm -f "$draft"
  [[ -e $1 ]] || wf_die "cannot make the hard link $1; is the state folder full?"
  return "$status"
}

# Steps may leave read-only folders, which `rm` alone cannot empty.
wf_remove() {
  rm -rf "$@" 2>/dev/null && return
  chmod -R u+rwX "$@" 2>/dev/null
  rm -rf "$@" 2>/dev/null
}

# wf_remove_temporary WORK: these files may hold secrets. The leg's conda environments stay.
wf_remove_temporary() {
  local entry entries=()
  for entry in "$1"/_temp/{*,.[!.]*}; do
    [[ $entry == */.conda ]] || entries+=("$entry")
  done
  wf_remove "${entries[@]}"
}

# Finds a leg's processes by a variable that they inherit, also those that left their group.
wf_kill_strays() {
  local process again=1
  local -A seen=()
  # A process may start another between the listing and its own end.
  while [[ $again ]]; do
    again=
    for process in /proc/[0-9]*; do
      [[ -O $process && -z ${seen[$process]-} ]] || continue
      seen[$process]=1
      wf_is_of_leg "$process" "$1" || continue
      kill -KILL "${process#/proc/}"
      again=1
    done
  done 2>/dev/null
}

# wf_is_of_leg /proc/PID LEG
wf_is_of_leg() {
  local variables variable=''
  # This reads in blocks and drops the NULs, so it only tells which processes need a closer look.
  read -rN 100000000 variable <"$1/environ"
  [[ $variable == *"WF2SLURM_LEG=$2"* ]] && mapfile -td '' variables <"$1/environ" || return
  for variable in "${variables[@]}"; do
    [[ $variable != "WF2SLURM_LEG=$2" ]] || return 0
  done
  return 1
}
