# shellcheck shell=bash
# requires: runtime/core/context

declare -A WF_GIVEN_INPUTS=()
WF_HIDDEN=() # Variables that bash cannot unset.

# Takes INPUT_name, VAR_NAME and SECRET_NAME out of the environment. Secrets go to a function.
wf_take_environment() {
  local take_secret=$1 entry name
  # Reading entry by entry goes a byte at a time, so first comes a look at the whole.
  [[ $'\n'$(env) =~ $'\n'(INPUT|VAR|SECRET)_ ]] || return 0
  while IFS= read -rd '' entry; do
    name=${entry%%=*}
    case $name in
      INPUT_?*) wf_give_input "${name#*_}" "${entry#*=}" ;;
      VAR_?*) wf_set vars "${name#*_}" "${entry#*=}" ;;
      SECRET_?*) "$take_secret" "${name#*_}" "${entry#*=}" ;;
      *) continue ;;
    esac
    wf_hide_variable "$name"
  done < <(env -0)
}

wf_hide_variable() {
  local wf_name=$1
  if [[ $wf_name == *[^A-Za-z0-9_]* ]]; then
    WF_HIDDEN+=(-u "$wf_name")
  else
    unset "$wf_name"
  fi
}

wf_give_input() { WF_GIVEN_INPUTS[${1,,}]=$2; }
