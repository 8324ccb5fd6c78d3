# shellcheck shell=bash
# requires: runtime/core/current runtime/core/expression runtime/core/workspace
# if-present: runtime/copy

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
    if ((WF_TAINT)); then
      wf_taint_step
    fi
  done
}

# Sets REPLY to the folder of an action that the repository holds.
wf_find_action() {
  local path=$1
  if [[ ${WF_STEP[copy]-} ]]; then
    wf_copy_action "$path" "${WF_STEP[root]-}"
    return
  fi
  REPLY=$WF_WORKSPACE/${path#./}
  REPLY=${REPLY%/}
  [[ -e $REPLY/action.yml || -e $REPLY/action.yaml ]] && return
  wf_error "there is no action.yml in $REPLY; does actions/checkout run before this step?"
  return 1
}
