# shellcheck shell=bash
# requires: driver/caller driver/concurrency driver/backend/main store/tries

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

  for request in "${claimed[@]}"; do
    if [[ $WF_INTERRUPTED ]] || read_run_cancellation; then
      break
    fi
    submit_leg "$request"
  done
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

submit_leg() {
  local request=$1 place=${1%%$'\t'*}
  local after=${request:${#place}+1}
  ! is_claimed "$place" || return 0
  backend submit "$place" "$after" || return 0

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
