# shellcheck shell=bash

# By their legs' places: Slurm jobs that will not run, and those whose running steps must stop.
declare -A WF_TO_CANCEL=() WF_TO_SIGNAL=()

cancel_by_user() {
  local row id tenths=150 listed=()
  check_run
  if run_is_over; then
    echo "Run $WF_RUN_ID is over already."
    return 0
  fi
  if [[ -e ../cancelled && $WF_BACKEND == slurm ]]; then
    # The second time, steps that clean up are not waited for.
    list_rows
    for row in "${WF_ROWS[@]}"; do
      read_line "${row%% *}/leg.id" && id=$REPLY && is_queued "$id" "${row%% *}" && listed+=("$id")
    done
    ((${#listed[@]} == 0)) || scancel "${listed[@]}"
  fi
  cancel_part . 'cancelled by the user'
  while ((tenths-- > 0)) && ! run_is_over; do
    pause 0.1
  done
  if run_is_over; then
    echo "Run $WF_RUN_ID is cancelled."
  else
    echo "Run $WF_RUN_ID is cancelled, and its jobs are cleaning up. Cancel again to kill them."
  fi
}

# cancel_part PLACE REASON: cancels one leg, or with `.` the whole run.
cancel_part() {
  run_is_over && return
  if [[ $1 == . ]]; then
    close_run "$2"
  else
    spec_of_place "$1"
    close_leg "$1" "$REPLY" cancelled "$2"
  fi
  settle
}

spec_of_place() {
  local parts i
  IFS=/ read -ra parts <<<"$1"
  REPLY=
  for ((i = 0; i < ${#parts[@]}; i += 2)); do
    leg_spec "$REPLY/${parts[i]}" "${parts[i + 1]}"
  done
}

# Dependents go first, so that none is set off by the end of the job that it needs.
close_run() {
  local ids i
  : >../cancelled
  read -ra ids <<<"${WF_CHILDREN[/]-}"
  for ((i = ${#ids[@]} - 1; i >= 0; i--)); do
    close_job "${ids[i]}" "/${ids[i]}" cancelled "$1"
  done
}

# close_job JOB SPEC STATE REASON [COUNTS_AS]
close_job() {
  local name
  [[ ! -e $1.result ]] || return 0
  mkdir -p "$1"
  ! has_late_matrix "$2" || wf_write_once "$1.legs" %
  list_legs "$1" "$2"
  for name in "${WF_NAMES[@]}"; do
    leg_spec "$2" "$name"
    close_leg "$1/$name" "$REPLY" "${@:3}"
  done
}

# close_leg PLACE LEG_SPEC STATE REASON [COUNTS_AS]: a leg that has started writes its own result.
close_leg() {
  local place=$1 id
  [[ ! -e $place/leg.result ]] || return 0
  [[ -d $place ]] || mkdir -p "$place"
  if is_call "${2%/*}"; then
    for id in ${WF_CHILDREN[$2/]-}; do
      close_job "$place/$id" "$2/$id" "${@:3}"
    done
    return 0
  fi

  result_line "${@:3}"
  wf_write_once "$place/leg.claim" "$REPLY"
  if has_started "$place"; then
    [[ $3 != cancelled ]] || stop_leg "$place" "$4" "$REPLY"
    return 0
  fi
  ln "$place/leg.claim" "$place/leg.result" 2>/dev/null
  if [[ $WF_BACKEND == slurm ]] && read_line "$place/leg.id" && [[ $REPLY != "$WF_OWN_JOB" ]]; then
    WF_TO_CANCEL[$place]=$REPLY
  fi
}

# stop_leg PLACE REASON CLAIM: only the job's shell is signalled, so its allocation lasts for clean-up.
stop_leg() {
  local host pid
  wf_write_once "$1/leg.cancel" "$2" || return 0
  read -r _ host pid _ <<<"$3"
  case $3 in
    'slurm '*) WF_TO_SIGNAL[$1]=${3#slurm } ;;
    "local $HOSTNAME "*) ! is_alive "$3" || kill -TERM "$pid" ;;
    *) wf_warn "$1 runs on $host, as process $pid; stop it there" ;;
  esac
}

# Losing a cancellation loses nothing else: a closed leg that starts ends at once.
send_cancellations() {
  if ((${#WF_TO_CANCEL[@]} + ${#WF_TO_SIGNAL[@]})) && read_queue; then
    cancel_listed WF_TO_CANCEL
    cancel_listed WF_TO_SIGNAL --batch --signal=TERM
  fi
  WF_TO_CANCEL=() WF_TO_SIGNAL=()
}

# cancel_listed TABLE [FLAG]...: spares an id that Slurm has since given to another job.
cancel_listed() {
  local -n wanted=$1
  local place listed=()
  for place in "${!wanted[@]}"; do
    ! is_queued "${wanted[$place]}" "$place" || listed+=("${wanted[$place]}")
  done
  ((${#listed[@]} == 0)) || scancel --quiet "${@:2}" "${listed[@]}" 2>/dev/null
}
