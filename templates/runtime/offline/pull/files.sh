# shellcheck shell=bash
# requires: runtime/offline/pull/rules
# if-present: runtime/offline/main

# A rehearsal writes only to what is thrown away with it.

# That is the leg's work folder, and in a container also the root, but nothing that is mounted there.
wf_gate_owns() {
  local wf_path wf_work=${WF_OFFLINE%/*/*} wf_source wf_point
  [[ $1 != /dev/@(null|stdout|stderr|tty|fd/*) ]] || return 0
  wf_path=$(builtin command realpath -m -- "$1" 2>/dev/null) || return
  [[ $wf_path/ != "$wf_work"/* ]] || return 0
  [[ /__w -ef $wf_work ]] || return
  [[ $wf_path/ != /__w/* ]] || return 0
  while read -r _ _ _ wf_source wf_point _; do
    printf -v wf_point %b "${wf_point//\\/\\0}"
    [[ $wf_point == / || $wf_source == */wf2slurm-container.*/tmp || $wf_path/ != "$wf_point"/* ]] || return
  done </proc/self/mountinfo
  [[ ! -e $wf_path || -w $wf_path ]]
}

# wf_gate_within WORD... -- RUNNER COMMAND...: runs the command if each word, taken as a path, is ours.
wf_gate_within() {
  local wf_is_outside=''
  while [[ $1 != -- || ${2-} != wf_gate_* ]]; do
    case $1 in
      --*=*) wf_gate_owns "${1#*=}" || wf_is_outside=yes ;;
      -* | '') ;;
      *) wf_gate_owns "$1" || wf_is_outside=yes ;;
    esac
    shift
  done
  if [[ $wf_is_outside ]]; then
    wf_gate_skip outside "${@:3}"
  else
    "${@:2}"
  fi
}

wf_gate_file_tool() {
  local wf_word wf_last=${!#} wf_paths=()
  case "${1##*/} ${*:2} " in
    find*' -exec'* | find*' -ok'* | find*' -delete'* | find*' -f'[pl]* | tail*' -'[fF]* | tail*' --follow'*)
      wf_gate_skip other "$@"
      return
      ;;
    sed*' -i'* | sed*' -'[Enr]i* | sed*' --in-place'*)
      for wf_word in "${@:2}"; do
        [[ ! -f $wf_word ]] || wf_paths+=("$wf_word")
      done
      ;;
    'find '* | 'tail '* | 'sed '*) ;;
    *' -t '* | *' --target'* | *" -${wf_last#-} ") wf_paths=("${@:2}") ;;
    'cp '* | 'ln '*)
      wf_paths=("$wf_last")
      for wf_word in "${@:2:$#-2}"; do
        wf_paths+=("$wf_last/${wf_word##*/}")
      done
      ;;
    *) wf_paths=("${@:2}") ;;
  esac
  wf_gate_within "${wf_paths[@]}" -- wf_gate_plainly "$@"
}

wf_gate_plainly() { builtin command "$@"; }

# Steps get a home of links to the user's files, with copies of those that they tend to change.
wf_gate_make_home() {
  local wf_home=$WF_OFFLINE/home
  [[ -d $wf_home ]] || (shopt -s dotglob nullglob && wf_gate_link_folder "${HOME-/nonexistent}" "$wf_home")
  export HOME=$wf_home TMPDIR=$WF_OFFLINE/tmp XDG_CACHE_HOME=$wf_home/.cache PYTHONDONTWRITEBYTECODE=1
  export UV_TOOL_DIR=$WF_OFFLINE/tools UV_TOOL_BIN_DIR=$WF_OFFLINE/bin UV_PYTHON_BIN_DIR=$WF_OFFLINE/bin
}

wf_gate_link_folder() {
  local wf_from=$1 wf_to=$2 wf_entry wf_links=()
  mkdir -p "$wf_to"
  for wf_entry in "$wf_from"/*; do
    case $wf_entry in
      */.cache | */.mamba) ;;
      */.config | */.config/pip | */.pip | */.conda) wf_gate_link_folder "$wf_entry" "$wf_to/${wf_entry##*/}" ;;
      */.bashrc | */.*profile | */.condarc | */.mambarc | */.gitconfig | */pip.conf | */.conda/environments.txt)
        cp "$wf_entry" "$wf_to"
        ;;
      *) wf_links+=("$wf_entry") ;;
    esac
  done
  ((${#wf_links[@]} == 0)) || ln -s "${wf_links[@]}" "$wf_to"
}
