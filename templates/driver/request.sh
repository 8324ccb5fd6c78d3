# shellcheck shell=bash
# requires: runtime/core/git runtime/core/event runtime/core/expression runtime/evaluator driver/values
# requires: driver/options driver/workflow driver/inputs driver/secrets driver/commit driver/environment

WF_GIVEN_PAYLOAD=
WF_RUNNER_EVENT= # The event of the GitHub runner that has started us, if one has.
WF_NUMBERED_BY_GITHUB=

# Checks what the user asked for and turns it into the run's contexts.
read_request() {
  read_event
  if ((${#WF_EVENTS[@]})) && ! workflow_has_event "$WF_EVENT"; then
    wf_warn "GitHub would not start this workflow on \`$WF_EVENT\`, only on: ${WF_EVENTS[*]}"
  fi
  read_entries_option INPUTS wf_give_input
  read_entries_option VARS give_variable
  read_secrets
  check_inputs "$WF_GIVEN_PAYLOAD"
  choose_commit
  set_context "$REPLY"
  warn_of_context
}

give_variable() { wf_set vars "$1" "$2"; }

read_event() {
  local schedules=${WF_OPTIONS[SCHEDULE]:-${WF_FILTERS[schedule cron]-}}
  if [[ $WF_UNDER_RUNNER && -r ${GITHUB_EVENT_PATH-} ]]; then
    WF_RUNNER_EVENT=${GITHUB_EVENT_NAME-}
  fi
  wf_choose_event "${WF_OPTIONS[EVENT]:-${WF_RUNNER_EVENT:-$WF_DEFAULT_EVENT}}" "${schedules%%$'\n'*}"
  if [[ $WF_EVENT == "$WF_RUNNER_EVENT" ]]; then
    default_option PAYLOAD "$GITHUB_EVENT_PATH"
  fi
  [[ -z ${WF_OPTIONS[PAYLOAD]-} ]] || read_payload
}

read_payload() {
  read_option_file PAYLOAD
  WF_GIVEN_PAYLOAD=$REPLY
  wf_set_event "$WF_GIVEN_PAYLOAD"
  if ! wf_ask_evaluator text github.event 2>/dev/null || [[ $WF_TYPE != object ]]; then
    wf_die "PAYLOAD=${WF_OPTIONS[PAYLOAD]} is not a JSON object${WF_LAST_ERROR:+: ${WF_LAST_ERROR#*\`: }}"
  fi
}

# Each source knows better than the one before it.
set_context() {
  local commit=$1
  wf_context_from_git "$commit"
  [[ -z $WF_GIVEN_PAYLOAD ]] || context_from_payload
  [[ -z $WF_RUNNER_EVENT ]] || context_from_runner
}

context_from_payload() {
  wf_set_event "$WF_GIVEN_PAYLOAD"
  wf_evaluate text github.event.ref
  if [[ $REPLY == refs/*/* ]]; then
    wf_set_ref "$REPLY"
  fi
  case $WF_EVENT in
    pull_request | pull_request_target) context_from_pull_request ;;
    release)
      wf_evaluate text github.event.release.tag_name
      [[ -z $REPLY ]] || wf_set_ref "refs/tags/$REPLY"
      ;;
  esac
}

context_from_pull_request() {
  local base number
  wf_evaluate text 'github.event.pull_request.head.ref || github.head_ref'
  wf_set github head_ref "$REPLY" 1
  wf_evaluate text 'github.event.pull_request.base.ref || github.base_ref'
  base=$REPLY
  wf_set github base_ref "$base" 1
  wf_evaluate text 'github.event.pull_request.number || github.event.number'
  number=$REPLY

  if [[ $WF_EVENT == pull_request_target ]]; then
    wf_set_ref "refs/heads/$base"
  elif [[ $number ]]; then
    wf_set_ref "refs/pull/$number/merge"
  fi
}

context_from_runner() {
  local key variable
  for key in repository repository_id repository_owner repository_owner_id server_url api_url \
    graphql_url actor_id run_id run_number base_ref head_ref actor triggering_actor; do
    variable=GITHUB_${key^^}
    [[ ${!variable+set} ]] || continue
    # The new value is as much outsiders' text as the old.
    wf_get "github.$key"
    wf_set github "$key" "${!variable}" "$WF_TAINT"
  done
  if [[ $WF_EVENT == pull_request* ]]; then
    wf_set github head_ref "${GITHUB_HEAD_REF-}" 1
  fi
  [[ -z ${GITHUB_REF-} ]] || wf_set_ref "$GITHUB_REF"
  WF_NUMBERED_BY_GITHUB=${GITHUB_RUN_ID-}
}

warn_of_context() {
  local ref base
  wf_get github.ref && ref=$REPLY
  wf_get github.base_ref && base=$REPLY
  if [[ $WF_EVENT == pull_request && $ref == "refs/heads/$base" ]]; then
    wf_warn "github.ref is $ref, which on GitHub it never is for a pull request; run from a branch, or give a PAYLOAD"
  elif [[ $WF_EVENT == push && $WF_GIVEN_PAYLOAD ]]; then
    wf_evaluate text github.event.after
    if [[ $REPLY && $REPLY != "$WF_COMMIT" ]]; then
      wf_warn "the payload is for commit $REPLY, but this run tests HEAD"
    fi
  fi
}
