# shellcheck shell=bash
# requires: runtime/inputs runtime/evaluator runtime/core/event driver/workflow

# Holds the inputs that were given to those that the workflow declares, and puts them in the context.
# The payload, if there is one, gives those that the user did not.
check_inputs() {
  local payload=$1 declaration name known=() failed=''
  if [[ $WF_EVENT == workflow_dispatch || $WF_EVENT == workflow_call ]]; then
    for declaration in "${WF_DECLARED_INPUTS[@]}"; do
      eval "set -- $declaration"
      known+=("$1")
      [[ -z $payload ]] || take_input_from_payload "$1"
      wf_check_input "$@" || failed=1
    done
  fi

  for name in "${!WF_GIVEN_INPUTS[@]}"; do
    [[ " ${known[*],,} " != *" $name "* ]] || continue
    if ((${#known[@]} == 0)); then
      wf_error "the input \`$name\` was given, but on \`$WF_EVENT\` this workflow has none"
    else
      wf_error "there is no input \`$name\`; the inputs are: ${known[*]}"
    fi
    failed=1
  done
  [[ -z $failed ]] || exit 1
}

take_input_from_payload() {
  local name=$1
  [[ -z ${WF_GIVEN_INPUTS[${name,,}]+given} ]] || return 0
  wf_ask_evaluator text "github.event.inputs['$name']"
  [[ $WF_TYPE == null ]] || wf_give_input "$name" "$REPLY"
}
