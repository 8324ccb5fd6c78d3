# shellcheck shell=bash

declare -A WF_INPUTS=() WF_INPUT_TAINTS=()

# Evaluates an action's `with`, then the defaults of the inputs that it leaves out.
wf_read_with() {
  local entry name
  WF_INPUTS=() WF_INPUT_TAINTS=() WF_INPUT_NAMES=()
  for entry in "${WF_WITH[@]}" "${WF_DEFAULTS[@]}"; do
    name=${entry%%=*}
    [[ -z ${WF_INPUTS[${name,,}]+given} ]] || continue
    wf_text "${entry#*=}" || return
    WF_INPUT_NAMES+=("$name")
    WF_INPUTS[${name,,}]=$REPLY
    WF_INPUT_TAINTS[${name,,}]=$WF_TAINT
    WF_STEP_TAINT=$((WF_STEP_TAINT | WF_TAINT))
  done
}

# Sets REPLY to the folder of an action that the repository holds.
wf_find_action() {
  if [[ ${WF_STEP[copy]-} ]]; then
    wf_copy_action "$1"
    return
  fi
  REPLY=$WF_WORKSPACE/${1#./}
  REPLY=${REPLY%/}
  [[ -e $REPLY/action.yml || -e $REPLY/action.yaml ]] && return
  wf_error "there is no action.yml in $REPLY; does actions/checkout run before this step?"
  return 1
}
