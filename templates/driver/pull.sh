# shellcheck shell=bash
# requires: driver/options driver/values driver/workflow driver/select driver/pulled driver/commit

# A script that runs alone takes inputs, variables and secrets from its environment.
WF_GIVEN_TO_SCRIPTS=()
pass_input() { [[ $(printenv "INPUT_$1") ]] || WF_GIVEN_TO_SCRIPTS+=("INPUT_$1=$2"); }
pass_variable() { [[ $(printenv "VAR_$1") ]] || WF_GIVEN_TO_SCRIPTS+=("VAR_$1=$2"); }
pass_secret() { [[ $(printenv "SECRET_$1") ]] || export "SECRET_$1=$2"; }

pull_for_legs() {
  local folder=$1 spec script commit mode status=0 pulled=''
  read_entries_option INPUTS pass_input
  read_entries_option VARS pass_variable
  read_entries_option SECRETS pass_secret
  select_jobs "$folder" "${WF_OPTIONS[LEG]-}"
  choose_commit && commit=$REPLY
  for spec in "${WF_LEG_SPECS[@]}"; do
    if has_trait "$spec" offline; then
      mode=(--rehearse "$commit" "${WF_OPTIONS[EVENT]-}")
    elif has_trait "$spec" pulls; then
      mode=(--pull)
    else
      continue
    fi
    script=$WF_OUT/$WF_WORKFLOW/${WF_LEG_FILES[$spec]}
    (wf_exec_as_user env "${WF_GIVEN_TO_SCRIPTS[@]}" "$BASH" "$script" "${mode[@]}") || status=1
    pulled=1
  done
  [[ $pulled ]] || echo 'No job here has a container, or `offline = true` in the config.'
  show_pulled_size
  return "$status"
}
