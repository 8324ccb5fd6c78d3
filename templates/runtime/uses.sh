# shellcheck shell=bash
# requires: runtime/core/step runtime/post runtime/with

# Runs a built-in action, which is a function.
wf_uses() {
  local wf_title=$1 wf_function=wf_action_${2//-/_}
  wf_run_action "$wf_title" "$wf_function" --state "step-$((WF_STEP_COUNT + 1))" "${@:3}"
}

wf_run_action() {
  local wf_title=$1 wf_function=$2
  shift 2
  wf_begin_step "$wf_title" "$@" || return 0
  if declare -F "${wf_function}_post" >/dev/null; then
    wf_add_post_step wf_run_action "Post $wf_title" "${wf_function}_post" "$@" --id '' --if 'success()'
  fi
  wf_read_with && wf_run_process wf_call_action "$wf_function"
  wf_end_step $?
}

wf_call_action() {
  PATH+=:$WF_MACHINE_PATH
  set -e -o pipefail
  "$1"
}

# As on GitHub, an input comes without the blanks around it, and an empty one counts as not given.
wf_in() {
  local name=${1,,} default=${2-}
  REPLY=${WF_INPUTS[$name]-}
  REPLY=${REPLY#"${REPLY%%[^[:space:]]*}"}
  REPLY=${REPLY%"${REPLY##*[^[:space:]]}"}
  REPLY=${REPLY:-$default}
}

wf_out() { wf_write_entry output "$1" "$2"; }
wf_export() { wf_write_entry env "$1" "$2"; }
wf_save() { wf_write_entry state "$1" "$2"; }
wf_saved() { REPLY=${WF_SAVED["${WF_STEP[state]} $1"]-}; }
wf_add_path() { printf '%s\n' "$1" >>"$WF_STEP_FILES.path"; }
wf_untrusted() { : >"$WF_STEP_FILES.untrusted"; }

wf_write_entry() {
  local file=$WF_STEP_FILES.$1 name=$2 value=$3
  printf '%s<<%s\n%s\n%s\n' "$name" "$WF_TOKEN" "$value" "$WF_TOKEN" >>"$file"
}
