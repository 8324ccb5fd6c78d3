# shellcheck shell=bash
# requires: runtime/core/event runtime/core/given runtime/core/about

# wf_input NAME TYPE [--required] [--default TEXT] [--choice TEXT]...
# A run has checked and frozen its inputs already.
wf_input() {
  [[ $WF_PLACE || ${WF_PULLING-} ]] || wf_check_input "$@" || exit 1
}

wf_check_input() {
  local name=$1 type=$2 required='' value='' choices=() choice problem=''
  shift 2
  while (($#)); do
    case $1 in
      --required) required=1 ;;
      --default) value=$2 && shift ;;
      --choice) choices+=("$2") && shift ;;
    esac
    shift
  done
  value=${WF_GIVEN_INPUTS[${name,,}]-$value}

  if [[ -z $value && $required ]]; then
    problem="is required; give it as INPUT_$name=VALUE"
  elif [[ $type == boolean ]]; then
    value=${value:-false}
    value=${value,,}
    [[ $value == true || $value == false ]] || problem="must be true or false, not '$value'"
  elif [[ $type == number && $value =~ ^(-?)0*([1-9][0-9]*|0)((\.[0-9]*[1-9])0*|\.0*)?$ ]]; then
    value=${BASH_REMATCH[1]}${BASH_REMATCH[2]}${BASH_REMATCH[4]}
  elif [[ $type == number && $value ]]; then
    problem="must be a number, not '$value'"
  elif [[ $type == choice ]]; then
    # GitHub's form starts on the first option.
    value=${value:-${choices[0]-}}
    problem="must be one of ${choices[*]@Q}, not '$value'"
    for choice in "${choices[@]}"; do
      [[ $choice != "$value" ]] || problem=''
    done
  fi
  if [[ $problem ]]; then
    wf_error "the input \`$name\` $problem"
    return 1
  fi

  [[ $value && ($type == boolean || $type == number) ]] || type=string
  wf_set inputs "$name" "$value" 0 "$type"
  wf_add_event_input "$name" "$value"
}
