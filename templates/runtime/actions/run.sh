# shellcheck shell=bash
# requires: runtime/uses runtime/paste

# Becomes a script that runs as a `run` step would, so also in the job's container or conda
# environment. Call it in a subshell.
wf_action_run() {
  local wf_shell=$1 wf_script=$2
  set +e +o pipefail
  wf_choose_shell "$wf_shell" || exit
  printf '%s\n' "$wf_script" >"$WF_SCRIPT"
  wf_launch
}

# Sets REPLY to an input that will run as code, which outsiders' text may enter only as plain words.
wf_action_code() {
  local input=$1 entry template=''
  for entry in "${WF_WITH[@]}"; do
    if [[ $entry == "$input"=* ]]; then
      template=${entry#*=}
    fi
  done
  wf_paste_script "$template" plain || exit
}
