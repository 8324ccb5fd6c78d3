# shellcheck shell=bash
# requires: runtime/post runtime/with

# wf_uses NAME ACTION [OPTION]...: runs a built-in action, which is a function.
wf_uses() {
  wf_run_action "$1" "wf_action_${2//-/_}" --state "step-$((WF_STEP_COUNT + 1))" "${@:3}"
}

wf_run_action() {
  wf_begin_step "$1" "${@:3}" || return 0
  if declare -F "$2_post" >/dev/null; then
    wf_add_post_step wf_run_action "Post $1" "$2_post" "${@:3}" --id '' --if 'success()'
  fi
  wf_read_with && wf_run_process wf_call_action "$2"
  wf_end_step $?
}

wf_call_action() {
  LC_ALL=C
  PATH+=:$WF_MACHINE_PATH
  set -e -o pipefail
  "$1"
}

# As on GitHub, an input comes without the blanks around it, and an empty one counts as not given.
wf_in() {
  local name=${1,,}
  REPLY=${WF_INPUTS[$name]-}
  REPLY=${REPLY#"${REPLY%%[^[:space:]]*}"}
  REPLY=${REPLY%"${REPLY##*[^[:space:]]}"}
  REPLY=${REPLY:-${2-}}
}

wf_out() { wf_write_entry output "$1" "$2"; }
wf_export() { wf_write_entry env "$1" "$2"; }
wf_save() { wf_write_entry state "$1" "$2"; }
wf_saved() { REPLY=${WF_SAVED["${WF_STEP[state]} $1"]-}; }
wf_add_path() { printf '%s\n' "$1" >>"$WF_STEP_FILES.path"; }
wf_untrusted() { : >"$WF_STEP_FILES.untrusted"; }

wf_write_entry() {
  printf '%s<<%s\n%s\n%s\n' "$2" "$WF_TOKEN" "$3" "$WF_TOKEN" >>"$WF_STEP_FILES.$1"
}
