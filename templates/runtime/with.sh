# shellcheck shell=bash
# requires: runtime/core/current runtime/core/expression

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
