# shellcheck shell=bash
# requires: driver/caller driver/concurrency driver/backend/main store/held store/tries

# Carries out `submit` actions, each a place and, after a tab, the legs that it is to wait for. All
# are claimed before the first is handed over, so that a job which ends meanwhile leaves them to us.
submit_legs() {
  local request place claimed=()
  local -A passed_over=()
  make_leg_folders "${@%%$'\t'*}" || wf_die "cannot write to $WF_JOBS; is the state folder full?"
  for request; do
    place=${request%%$'\t'*}
    if ! waits_for_any "$request" "${!passed_over[@]}" && claim_leg "$place"; then
      claimed+=("$request")
    else
      passed_over[$place]=1
    fi
  done
  submit_claimed_legs "${claimed[@]}"
}

# Once a leg is held, so are the rest of its job and what waits for it. Other jobs may have another
# partition or QOS, so they get their chance.
submit_claimed_legs() {
  local request place reason='not submitted yet' held=()
  local -A held_jobs=()
  for request; do
    place=${request%%$'\t'*}
    if read_run_cancellation; then
      break
    elif [[ $WF_INTERRUPTED${held_jobs[${place%/*}]-} ]] || waits_for_any "$request" "${held[@]}"; then
      held+=("$place")
    elif ! submit_leg "$request"; then
      reason=$REPLY
      held+=("$place")
      held_jobs[${place%/*}]=1
    fi
  done
  ((${#held[@]})) || return 0
  store_holds "$reason" "${held[@]}" || wf_die "cannot write to $WF_JOBS; is the state folder full?"
}

# waits_for_any REQUEST [PLACE]...
waits_for_any() {
  local after=" ${1#*$'\t'} " place
  shift
  for place; do
    [[ $after != *" $place "* ]] || return 0
  done
  return 1
}

# The claim names who is submitting, so that others can tell when they have died.
claim_leg() {
  local place=$1 submitter="process $WF_PROCESS"
  [[ -z $WF_OWN_JOB ]] || submitter="slurm $WF_OWN_JOB"
  if [[ ${WF_TIMINGS[${WF_SPEC_OF[${place%/*}]}]} == late ]]; then
    clear_leg "$place" || return
  fi
  claim_submitting "$place" "$submitter"
}

# Fails only for a leg that is to be held, and then REPLY says why.
submit_leg() {
  local request=$1 place=${1%%$'\t'*}
  local after=${request:${#place}+1}
  ! is_claimed "$place" || return 0
  backend submit "$place" "$after" || return $(($? == WF_NOT_NOW))

  # A job whose id cannot be written could never be cancelled.
  if ! store_id "$place" "$REPLY"; then
    backend cancel "$place"
    wf_die "cannot write to $WF_JOBS; is the state folder full?"
  fi
}

# Whether whoever claimed the leg for submitting has died. It follows a listing of the back end.
submitter_is_gone() {
  local place=$1 submitter=''
  ! read_submitter "$place" || submitter=$REPLY
  case $submitter in
    'slurm '*) [[ -z ${WF_QUEUED_FOLDER[${submitter#slurm }]-} ]] ;;
    "process $HOSTNAME "*) ! process_may_live "$submitter" ;;
    *) submitting_is_older_than "$place" 1800 ;;
  esac
}
