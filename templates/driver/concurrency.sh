# shellcheck shell=bash

# A concurrency group is a folder of numbered tickets. A ticket names a run's attempt and a leg of
# it, or `.` for all of it. The first ticket whose holder is unfinished has its turn.
WF_WAITS_FOR=()

run_has_its_turn() {
  ((${#WF_RUN_GROUP[@]})) && [[ ! -e ../cancelled ]] || return 0
  [[ ! -e ../turn-0 ]] || return 0
  local group
  thaw_context
  if ! wf_text "${WF_RUN_GROUP[0]}" || ! group=$REPLY || ! wf_text "${WF_RUN_GROUP[1]}"; then
    close_run "its concurrency group: $WF_LAST_ERROR"
    return 0
  fi
  take_turn . 0 "$group" "$REPLY"
}

# Leaves the leg's answers in WF_ANSWER.
leg_has_its_turn() {
  local groups i kind=steps
  ! is_call "${2%/*}" || kind=call
  if ! ask "$1" "$2" answer_leg "$kind"; then
    close_leg "$1" "$2" failure "${WF_ANSWER[error]}"
    return 1
  fi
  eval "groups=(${WF_ANSWER[groups]})"
  for ((i = 0; i < ${#groups[@]}; i += 2)); do
    take_turn "$1" "$((i / 2))" "${groups[@]:i:2}" && continue
    (($? != 2)) || close_leg "$1" "$2" failure "a deadlock: its own workflow holds the group \`${groups[i]}\`"
    return 1
  done
}

# take_turn PLACE INDEX GROUP CANCEL_IN_PROGRESS: fails with 1 to wait, and with 2 for a deadlock.
take_turn() {
  local place=$1 group=$3 folder
  holder_files "$WF_RUN" "$WF_ATTEMPT" "$place"
  local files=$REPLY own="$WF_ATTEMPT $place $2 $WF_RUN"
  [[ $group && ! -e ${files}turn-$2 ]] || return 0
  folder=$(printf %s "${group,,}" | sha256sum)
  folder=$WF_HOME/concurrency/${folder:0:32}

  if wf_write_once "${files}group-$2" "${group//[[:cntrl:]]/ }"; then
    echo "$folder" >>../groups
    draw_ticket "$folder" "$own" "$group" "$4" || return 2
  fi
  list_holders "$folder"
  if [[ ${WF_HOLDERS[0]-$own} != "$own" ]]; then
    WF_WAITS_FOR=("${WF_HOLDERS[0]}")
    return 1
  fi
  ((${#WF_HOLDERS[@]})) && : >"${files}turn-$2"
}

# draw_ticket FOLDER TICKET GROUP CANCEL_IN_PROGRESS: as on GitHub, a newcomer replaces whoever waits.
draw_ticket() {
  local holder attempt place run own first=1 number
  read -r _ own _ <<<"$2"
  mkdir -p "$1"
  list_holders "$1"
  for holder in "${WF_HOLDERS[@]}"; do
    read -r attempt place _ run <<<"$holder"
    if [[ $run != "$WF_RUN" ]]; then
      poke "$run" "$attempt" check
    elif [[ $place == . || $own/ == "$place"/* ]]; then
      return 1
    fi
  done

  list_numbers "$1"
  number=$((${WF_NUMBERS[0]:-0} + 1))
  until wf_write_once "$1/$number" "$2"; do
    number=$((number + 1))
  done

  list_holders "$1"
  for holder in "${WF_HOLDERS[@]}"; do
    [[ $holder != "$2" ]] || break
    read -r attempt place _ run <<<"$holder"
    if [[ -z $first || $4 == true ]]; then
      poke "$run" "$attempt" cancel "$place" "run $WF_RUN_ID took its place in the concurrency group \`$3\`"
      WF_AGAIN=1
    fi
    first=
  done
}

# Sets WF_HOLDERS to the tickets of unfinished holders, oldest first, and removes spent ones.
list_holders() {
  local number attempt place run ticket highest
  WF_HOLDERS=()
  list_numbers "$1"
  highest=${WF_NUMBERS[0]-}
  for number in "${WF_NUMBERS[@]}"; do
    read_line "$1/$number" 2>/dev/null || continue
    ticket=$REPLY
    read -r attempt place _ run <<<"$ticket"
    holder_files "$run" "$attempt" "$place"
    if [[ -d $run && ! -e ${REPLY}result ]]; then
      WF_HOLDERS=("$ticket" "${WF_HOLDERS[@]}")
    elif ((number < highest - 20)); then
      rm -f "$1/$number"
    fi
  done
}

# holder_files RUN ATTEMPT PLACE: sets REPLY to the start of the names of a holder's files.
holder_files() {
  REPLY=$1/attempt-$2/jobs/$3/leg.
  [[ $3 != . ]] || REPLY=$1/attempt-$2/
}

wake_waiting_runs() {
  local folders folder attempt place index run
  [[ -e ../groups ]] || return 0
  mapfile -t folders < <(sort -u ../groups)
  for folder in "${folders[@]}"; do
    list_holders "$folder"
    read -r attempt place index run <<<"${WF_HOLDERS[0]-}"
    holder_files "$run" "$attempt" "$place"
    if [[ $run && ! -e ${REPLY}turn-$index ]] && wf_write_once "${REPLY}woken-$index" ''; then
      poke "$run" "$attempt" settle
    fi
  done
}

# A holder that was killed outright wakes nobody, so whoever follows a waiting run looks after it.
check_holder() {
  local attempt run
  read -r attempt _ _ run <<<"${WF_WAITS_FOR[0]-}"
  WF_WAITS_FOR=()
  [[ -z $run || $run == "$WF_RUN" ]] || poke "$run" "$attempt" check
}
