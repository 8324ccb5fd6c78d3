# shellcheck shell=bash
# requires: runtime/core/git runtime/core/event runtime/core/given
# requires: runtime/inputs runtime/evaluator driver/options driver/workflow driver/secrets driver/environment

WF_NUMBERED_BY_GITHUB=

# Checks what the user asked for and turns it into the run's contexts.
read_request() {
  read_event
  if [[ ${WF_EVENTS[*]} && " ${WF_EVENTS[*]} " != *" $WF_EVENT "* ]]; then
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

warn_of_context() {
  local ref
  wf_get github.ref && ref=$REPLY
  wf_get github.base_ref
  if [[ $WF_EVENT == pull_request && $ref == "refs/heads/$REPLY" ]]; then
    wf_warn "github.ref is $ref, which on GitHub it never is for a pull request; run from a branch, or give a PAYLOAD"
  fi
  [[ $WF_EVENT == push && $WF_GIVEN_PAYLOAD ]] || return 0
  wf_evaluate text github.event.after
  [[ -z $REPLY || $REPLY == "$WF_COMMIT" ]] || wf_warn "the payload is for commit $REPLY, but this run tests HEAD"
}

read_event() {
  WF_GIVEN_PAYLOAD='' WF_RUNNER_EVENT=''
  [[ -z $WF_UNDER_RUNNER || ! -r ${GITHUB_EVENT_PATH-} ]] || WF_RUNNER_EVENT=${GITHUB_EVENT_NAME-}
  WF_EVENT=${WF_OPTIONS[EVENT]:-${WF_RUNNER_EVENT:-$WF_DEFAULT_EVENT}}
  WF_SCHEDULE=${WF_OPTIONS[SCHEDULE]:-${WF_FILTERS[schedule cron]-}}
  WF_SCHEDULE=${WF_SCHEDULE%%$'\n'*}

  if [[ $WF_EVENT == "$WF_RUNNER_EVENT" ]]; then
    WF_OPTIONS[PAYLOAD]=${WF_OPTIONS[PAYLOAD]:-$GITHUB_EVENT_PATH}
  fi
  if [[ ${WF_OPTIONS[PAYLOAD]-} ]]; then
    read_option_file PAYLOAD
    WF_GIVEN_PAYLOAD=$REPLY
    wf_set_event "$REPLY"
    if ! wf_ask_evaluator text github.event 2>/dev/null || [[ $WF_TYPE != object ]]; then
      wf_die "PAYLOAD=${WF_OPTIONS[PAYLOAD]} is not a JSON object${WF_LAST_ERROR:+: ${WF_LAST_ERROR#*\`: }}"
    fi
  fi
}

# set_context COMMIT
set_context() {
  wf_context_from_git "$1"
  [[ -z $WF_GIVEN_PAYLOAD ]] || context_from_payload "$WF_GIVEN_PAYLOAD"
  [[ -z $WF_RUNNER_EVENT ]] || context_from_runner
}

give_variable() { wf_set vars "$1" "$2"; }

check_inputs() {
  local declaration name known=' ' failed=''
  if [[ $WF_EVENT == workflow_dispatch || $WF_EVENT == workflow_call ]]; then
    for declaration in "${WF_DECLARED_INPUTS[@]}"; do
      eval "check_input \"\$1\" $declaration" || failed=1
      known+="$REPLY "
    done
  fi
  for name in "${!WF_GIVEN_INPUTS[@]}"; do
    [[ ${known,,} != *" $name "* ]] || continue
    if [[ $known == ' ' ]]; then
      wf_error "the input \`$name\` was given, but on \`$WF_EVENT\` this workflow has none"
    else
      wf_error "there is no input \`$name\`; the inputs are:${known% }"
    fi
    failed=1
  done
  [[ -z $failed ]] || exit 1
}

# check_input PAYLOAD NAME TYPE [OPTION]...: sets REPLY to the name.
check_input() {
  local status=0
  if [[ $1 && -z ${WF_GIVEN_INPUTS[${2,,}]+given} ]]; then
    wf_ask_evaluator text "github.event.inputs['$2']"
    [[ $WF_TYPE == null ]] || wf_give_input "$2" "$REPLY"
  fi
  wf_check_input "${@:2}" || status=1
  REPLY=$2
  return "$status"
}

# Sets REPLY to HEAD, or with DIRTY=1 to a commit of the working tree that no branch holds.
choose_commit() {
  REPLY=HEAD
  if ! option_is_on DIRTY; then
    GIT_OPTIONAL_LOCKS=0 wf_git diff --quiet HEAD -- 2>/dev/null
    (($? != 1)) || wf_say 'testing HEAD, without your uncommitted changes; DIRTY=1 includes them'
    return 0
  fi
  local folder tree
  wf_read_commit HEAD
  folder=$(mktemp -d) || exit 1
  (cd "$WF_TOP" && cp -p "$(git rev-parse --git-path index)" "$folder/index") 2>/dev/null
  tree=$(export GIT_INDEX_FILE=$folder/index && wf_git add --all && wf_git write-tree)
  rm -rf "$folder"
  REPLY=$(wf_git -c user.name=wf2slurm -c user.email=wf2slurm@invalid -c commit.gpgSign=false \
    commit-tree -p HEAD -m "$WF_MESSAGE" "$tree") ||
    wf_die 'cannot take a snapshot of the working tree'
}

context_from_payload() {
  wf_set_event "$1"
  wf_evaluate text github.event.ref
  [[ $REPLY != refs/*/* ]] || wf_set_ref "$REPLY"
  case $WF_EVENT in
    pull_request | pull_request_target)
      wf_evaluate text 'github.event.pull_request.head.ref || github.head_ref'
      wf_set github head_ref "$REPLY" 1
      wf_evaluate text 'github.event.pull_request.base.ref || github.base_ref'
      wf_set github base_ref "$REPLY" 1
      [[ $WF_EVENT == pull_request ]] || wf_set_ref "refs/heads/$REPLY"
      wf_evaluate text 'github.event.pull_request.number || github.event.number'
      [[ $WF_EVENT != pull_request || -z $REPLY ]] || wf_set_ref "refs/pull/$REPLY/merge"
      ;;
    release)
      wf_evaluate text github.event.release.tag_name
      [[ -z $REPLY ]] || wf_set_ref "refs/tags/$REPLY"
      ;;
  esac
}

context_from_runner() {
  local key variable
  for key in repository repository_id repository_owner repository_owner_id server_url api_url \
    graphql_url actor_id run_id run_number base_ref head_ref actor triggering_actor; do
    variable=GITHUB_${key^^}
    [[ ${!variable+set} ]] || continue
    wf_get "github.$key"
    wf_set github "$key" "${!variable}" "$WF_TAINT"
  done
  [[ $WF_EVENT != pull_request* ]] || wf_set github head_ref "${GITHUB_HEAD_REF-}" 1
  [[ -z ${GITHUB_REF-} ]] || wf_set_ref "$GITHUB_REF"
  WF_NUMBERED_BY_GITHUB=${GITHUB_RUN_ID-}
}
