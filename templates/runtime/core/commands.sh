# shellcheck shell=bash
# requires: runtime/core/current runtime/core/entries runtime/core/log runtime/core/workspace
# requires: store/leg

WF_PATH_ADDED=
declare -A WF_SAVED=()

# Applies what the step that just ended printed as commands, and wrote to the GITHUB_* files.
wf_apply_commands() {
  local status=0 folder
  # only-for: expressions
  if [[ -e $WF_STEP_FILES.untrusted ]]; then
    wf_taint_step
  fi
  if [[ -s $WF_FILES/commands ]]; then
    wf_apply_printed_commands <"$WF_FILES/commands" || status=1
    : >"$WF_FILES/commands"
  fi
  wf_read_entries "$WF_STEP_FILES.env" GITHUB_ENV wf_take_env || status=1
  wf_read_entries "$WF_STEP_FILES.output" GITHUB_OUTPUT wf_take_output || status=1
  wf_read_entries "$WF_STEP_FILES.state" GITHUB_STATE wf_take_state || status=1
  if [[ -s $WF_STEP_FILES.path ]]; then
    while IFS= read -r folder || [[ $folder ]]; do
      wf_take_path "${folder%$'\r'}"
    done <"$WF_STEP_FILES.path"
  fi
  if [[ -s $WF_STEP_FILES.summary ]]; then
    wf_store_summary wf_masked <"$WF_STEP_FILES.summary"
  fi
  return "$status"
}

wf_apply_printed_commands() {
  local command name value status=0
  while read -r command && IFS= read -r name && IFS= read -r value; do
    value=${value//%0D/$'\r'}
    value=${value//%0A/$'\n'}
    value=${value//%25/%}
    if [[ $command == set-env || $command == add-path ]]; then
      wf_get env.ACTIONS_ALLOW_UNSECURE_COMMANDS
      if [[ ${REPLY,,} != true ]]; then
        wf_error "the \`$command\` command is disabled; write to \$GITHUB_ENV or \$GITHUB_PATH"
        status=1
        continue
      fi
    fi
    case $command:$name in
      add-mask:*) wf_mask "$value" ;;
      add-path:*) wf_take_path "$value" ;;
      set-env:?*) wf_take_env "$name" "$value" ;;
      set-output:?*) wf_take_output "$name" "$value" ;;
      save-state:?*) wf_take_state "$name" "$value" ;;
      *)
        wf_error "the \`$command\` command needs a name"
        status=1
        ;;
    esac
  done
  return "$status"
}

wf_take_env() {
  local name=$1 value=$2
  if [[ ${name^^} == NODE_OPTIONS ]]; then
    wf_warn 'NODE_OPTIONS cannot be set through GITHUB_ENV'
  else
    wf_set_env "$name" "$value" "$WF_STEP_TAINT"
  fi
}

wf_take_output() {
  local name=$1 value=$2 taint=${3:-$WF_STEP_TAINT}
  # rest-only-for: step-options
  [[ ${WF_STEP[id]} ]] || return 0
  wf_set "steps.${WF_STEP[id]}.outputs" "$name" "$value" "$taint"
}

wf_take_state() {
  local name=$1 value=$2
  WF_SAVED["${WF_STEP[state]-} $name"]=$value
}

# A folder that is added again moves to the front.
wf_take_path() {
  local folder=$1 others=:$WF_PATH_ADDED:
  [[ $folder ]] || return 0
  others=${others//":$folder:"/:}
  WF_PATH_ADDED=$folder${others%:}
  WF_PATH_ADDED=${WF_PATH_ADDED%:}
}
