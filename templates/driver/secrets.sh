# shellcheck shell=bash
# requires: runtime/core/given driver/options driver/table driver/values

# Secrets stay out of the contexts, which are kept after the run.
declare -A WF_GIVEN_SECRETS=() WF_BARE_SECRETS=()

give_secret() {
  local name=$1 value=$2 bare=${3-}
  WF_GIVEN_SECRETS[${name^^}]=$value WF_BARE_SECRETS[${name^^}]=$bare
}

read_secrets() {
  local spec name missing=' '
  read_entries_option SECRETS give_secret
  wf_take_environment give_secret
  for spec in "${WF_JOB_SPECS[@]}"; do
    for name in ${WF_JOB_SECRETS[$spec]^^}; do
      [[ ${WF_GIVEN_SECRETS[$name]+given} || $missing == *" $name "* ]] || missing+="$name "
    done
  done
  for name in $missing; do
    wf_warn "the secret $name is read but was not given, so it is empty; set SECRET_$name or use SECRETS=FILE"
  done
}

# Sets REPLY to shell that gives a job the secrets.
describe_secrets() {
  local name
  REPLY=
  for name in "${!WF_GIVEN_SECRETS[@]}"; do
    if [[ ${WF_BARE_SECRETS[$name]} ]]; then # The next line replaces this value, and both are masked.
      REPLY+="wf_set_secret ${name@Q} ${WF_BARE_SECRETS[$name]@Q}"$'\n'
    fi
    REPLY+="wf_set_secret ${name@Q} ${WF_GIVEN_SECRETS[$name]@Q}"$'\n'
  done
}
