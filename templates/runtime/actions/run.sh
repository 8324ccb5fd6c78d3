# shellcheck shell=bash
# requires: runtime/uses runtime/paste

# wf_action_run SHELL TEXT: becomes a script that runs as a `run` step would, so also in the job's
# container or conda environment. Call it in a subshell.
wf_action_run() {
  set +e +o pipefail
  wf_choose_shell "$1" || exit
  WF_STEP_TEXT=$2
  printf '%s\n' "$2" >"$WF_SCRIPT"
  wf_restore_locale
  wf_launch
}

# Sets REPLY to an input that will run as code, which outsiders' text may enter only as plain words.
wf_action_code() {
  local entry
  WF_STEP_TEXT=''
  for entry in "${WF_WITH[@]}"; do
    [[ $entry != "$1"=* ]] || WF_STEP_TEXT=${entry#*=}
  done
  WF_STEP[quoting]=plain
  wf_paste_script || exit
  REPLY=$WF_STEP_TEXT
}
