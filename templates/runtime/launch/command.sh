# shellcheck shell=bash
# requires: runtime/core/bin runtime/preamble

# wf_command NAME MAIN [FUNCTION]...: writes a command for the steps' PATH out of this script's
# functions. With -p, its bash passes the step's functions and BASH_ENV on without reading them.
# Such a command's locals start with `wf_`, so as not to hide the step's variables.
wf_command() {
  local name=$1 main=$2
  shift
  wf_add_commands "$name" <<<"$(
    echo "#!$BASH -p"
    wf_print_preamble
    declare -f wf_{die,hand_over,exec_as_user,restore_shell} "$@"
    echo "$main \"\$@\""
  )"
}

# Replaces such a command with another, which gets the environment as the step gave it.
wf_hand_over() {
  local wf_entries wf_entry wf_options=()
  # A step may export its options. Bash has overwritten those two variables, and cannot set them.
  mapfile -td '' wf_entries </proc/$$/environ
  for wf_entry in "${wf_entries[@]}"; do
    case $wf_entry in
      SHELLOPTS=* | BASHOPTS=*) wf_options+=("$wf_entry") ;;
    esac
  done
  wf_exec_as_user ${wf_options[0]:+env} "${wf_options[@]}" "$@"
}
