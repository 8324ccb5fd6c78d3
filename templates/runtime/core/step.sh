# shellcheck shell=bash
# requires: runtime/core/process runtime/core/commands

declare -A WF_STEP=()
WF_OUTER_ENV=() # The `env` of the composite steps around this one.
WF_POST_STEPS=()
WF_ACTION_PATH=
WF_STEP_COUNT=0
WF_BEGIN_HOOKS=()
WF_SKIP_ALL=
WF_TITLE_PREFIX=
WF_REASON=
WF_FAILED_ENV=()

wf_env() {
  wf_text "$2" || wf_fail_job "cannot evaluate the variable $1"
  wf_set_env "$1" "$REPLY" "$WF_TAINT"
}

wf_set_env() {
  WF_ENV[$1]=$2
  WF_ENV_TAINTS[$1]=$3
}

# Settings of the site reach steps as the machine's own environment would.
WF_SITE_VARIABLES=()
wf_site_env() {
  export "$1=$2"
  WF_SITE_VARIABLES+=("$1")
}

wf_setup() {
  cat >"$WF_FILES/setup.sh"
  set +u # Site scripts read unset variables.
  # shellcheck source=/dev/null
  source "$WF_FILES/setup.sh" </dev/null || wf_fail_job "the config's \`setup\` failed"
  set -u +e
  cd "$WF_WORKSPACE" || return
}

wf_fail_job() {
  wf_error "$1"
  WF_SKIP_ALL=1
  WF_REASON=${WF_REASON:-$1}
  wf_set_status failure
}

wf_set_status() {
  [[ $WF_STATUS != cancelled ]] || return 0
  WF_STATUS=$1
  wf_set job status "$1"
}

wf_left_out() {
  wf_begin_step "$1" "${@:3}" || return 0
  wf_say "left out: $2"
  wf_end_step 0
}

# Reads a step's options, and succeeds if the step is to run.
# Bash copies a function at each call, so what few steps need stands in functions of its own.
wf_begin_step() {
  wf_read_options "$@"
  [[ -z $WF_SKIP_ALL ]] || return 1
  [[ -z $WF_SIGNAL ]] || wf_notice_cancellation
  WF_LAST_ERROR='' WF_STEP_TAINT=0 WF_STEP_FILES=$WF_FILES/$((++WF_STEP_COUNT))
  local hook
  for hook in "${WF_BEGIN_HOOKS[@]}"; do
    "$hook"
  done

  if [[ $# == 1 && $1 != *'${{'* && $WF_STATUS$WF_ACTION_STATUS == success ]]; then
    WF_STEP_ENV=()
    wf_announce_step "$1"
  else
    wf_decide_step "$1"
  fi
}

wf_decide_step() {
  local verdict=failure
  wf_read_step_env && wf_evaluate test "${WF_STEP[if]}" && verdict=$REPLY
  wf_text "$1" 2>/dev/null || REPLY=$1
  if [[ $verdict == false ]]; then
    wf_one_line "$WF_TITLE_PREFIX$REPLY"
    WF_STEP[title]=$REPLY
    echo "==> $REPLY (skipped, needs ${WF_STEP[if]})"
    wf_record_step skipped skipped
    return 1
  fi
  wf_announce_step "$REPLY"
  [[ $verdict == true ]] && wf_start_step_timer && return
  wf_end_step 1
  return 1
}

wf_announce_step() {
  wf_one_line "$WF_TITLE_PREFIX$1"
  WF_STEP[title]=$REPLY
  echo "==> $REPLY"
  wf_record_step running
}

wf_read_options() {
  WF_STEP=([if]='success()' [id]='') WF_OWN_ENV=() WF_WITH=() WF_DEFAULTS=()
  (($# == 1)) || wf_take_options "${@:2}"
}

wf_take_options() {
  while (($#)); do
    case $1 in
      --each-node | --copy)
        WF_STEP[${1#--}]=1
        shift
        continue
        ;;
      --env) WF_OWN_ENV+=("$2") ;;
      --with) WF_WITH+=("$2") ;;
      --default) WF_DEFAULTS+=("$2") ;;
      *) WF_STEP[${1#--}]=$2 ;;
    esac
    shift 2
  done
}

# A step's variables do not see each other.
wf_read_step_env() {
  local entry own=()
  WF_STEP_ENV=("${WF_OUTER_ENV[@]}")
  for entry in "${WF_OWN_ENV[@]}"; do
    wf_text "${entry#*=}" || return
    own+=("${entry%%=*}" "$REPLY" "$WF_TAINT")
  done
  WF_STEP_ENV+=("${own[@]}")
}

# wf_end_step STATUS: gives the step its outcome, and the job or the action its status.
wf_end_step() {
  [[ -z ${WF_STEP[timer]-} ]] || wf_stop_step_timer
  if [[ $1 == 0 && -z ${WF_STEP[cancelled]-} ]]; then
    wf_record_step success success
  else
    wf_end_failed_step "${WF_LAST_ERROR:-exit code $1}"
  fi
  WF_STEP_ENV=("${WF_OUTER_ENV[@]}")
}

# wf_end_failed_step WHY
wf_end_failed_step() {
  [[ $WF_STATUS == failure ]] || WF_FAILED_ENV=("${WF_STEP_ENV[@]}")
  if [[ ${WF_STEP[cancelled]-} ]]; then
    wf_record_step cancelled cancelled
    return
  fi

  local conclusion=failure
  wf_say "step failed: ${WF_STEP[title]}: $1"
  if wf_text "${WF_STEP[continue-on-error]-}" && [[ $REPLY == true ]]; then
    conclusion=success
    wf_say 'going on, as the step has continue-on-error'
  elif [[ $WF_ACTION_STATUS ]]; then
    WF_ACTION_STATUS=failure
    WF_ACTION_REASON=${WF_ACTION_REASON:-$1}
  else
    WF_REASON=${WF_REASON:-"step '${WF_STEP[title]}': $1"}
    wf_set_status failure
  fi
  wf_record_step failure "$conclusion"
}

# wf_record_step OUTCOME [CONCLUSION]
wf_record_step() {
  wf_store_step "$1" "${WF_STEP[title]}"
  [[ -z ${WF_STEP[id]} ]] || wf_publish_step "$@"
}

wf_publish_step() {
  if [[ $1 == running || $1 == skipped ]]; then
    wf_set "steps.${WF_STEP[id]}" outputs '{}' 0 json
  fi
  if [[ ${2-} ]]; then
    wf_set "steps.${WF_STEP[id]}" outcome "$1"
    wf_set "steps.${WF_STEP[id]}" conclusion "$2"
  fi
}

wf_run_post_steps() {
  local i
  for ((i = ${#WF_POST_STEPS[@]} - 1; i >= 0; i--)); do
    eval "${WF_POST_STEPS[i]}"
  done
}
