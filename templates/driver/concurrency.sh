# shellcheck shell=bash
# requires: driver/caller driver/ask driver/close store/groups store/run store/tries

# In a concurrency group, the first ticket whose holder is unfinished has its turn.
WF_AWAITED_HOLDERS=() # The tickets that this run was last found to wait for.
WF_DEADLOCK=2

take_run_turn() {
  local group
  thaw_context
  if wf_text "${WF_MANIFEST[group]}" && group=$REPLY && wf_text "${WF_MANIFEST[group-cancels]}"; then
    take_turn . 0 "$group" "$REPLY"
  else
    store_run_cancellation "its concurrency group: $WF_LAST_ERROR"
  fi
}

# Succeeds once a late leg holds its groups and knows its flags. If it cannot run, it is closed.
clear_leg() {
  local place=$1 index group status=0
  ! is_cleared "$place" || return 0
  if ! ask "$place" answer_terms; then
    close_leg "$place" failure "${WF_ANSWER[error]}"
    return 1
  elif [[ ${WF_ANSWER[left-out]-} ]]; then
    close_leg "$place" skipped "left out: ${WF_ANSWER[left-out]}" success
    return 1
  fi
  if [[ ${WF_ANSWER[warning]-} ]] && store_label_warning "$place" "${WF_ANSWER[warning]}"; then
    wf_warn "$place: ${WF_ANSWER[warning]}"
  fi

  for ((index = 0; status == 0 && index < WF_ANSWER[groups]; index++)); do
    group=${WF_ANSWER[group-$index]}
    take_turn "$place" "$index" "$group" "${WF_ANSWER[cancels-$index]}" || status=$?
  done
  case $status in
    0) store_clearance "$place" "${WF_ANSWER[flags]}" ;;
    "$WF_DEADLOCK") close_leg "$place" failure "a deadlock: its own workflow holds the group \`$group\`" ;;
  esac
  return "$status"
}

# Fails with 1 to wait, or with WF_DEADLOCK. The place is a leg, or `.` for the run.
take_turn() {
  local place=$1 index=$2 group=$3 cancels=$4 folder
  local ticket="$WF_ATTEMPT $place $index $WF_RUN"
  ! holds_turn "$place" "$index" || return 0

  # As on GitHub, an empty name is no group.
  if [[ $group ]]; then
    find_group_folder "$group"
    folder=$REPLY
    if join_group "$place" "$index" "$group" "$folder"; then
      check_holders "$folder" "$place" || return "$WF_DEADLOCK"
      store_ticket "$folder" "$ticket"
      replace_holders "$folder" "$ticket" "$group" "$cancels"
    fi
    list_holders "$folder"
    if [[ ${WF_HOLDERS[0]-} != "$ticket" ]]; then
      WF_AWAITED_HOLDERS+=("${WF_HOLDERS[@]:0:1}")
      return 1
    fi
  fi
  store_turn "$place" "$index"
}

# Lets the holders find out whether they are dead. Fails if one is this leg's run or its caller.
check_holders() {
  local folder=$1 own_place=$2 holder attempt place run
  list_holders "$folder"
  for holder in "${WF_HOLDERS[@]}"; do
    read -r attempt place _ run <<<"$holder"
    if [[ $run != "$WF_RUN" ]]; then
      poke "$run" "$attempt" check
    elif [[ $place == . || $own_place/ == "$place"/* ]]; then
      return 1
    fi
  done
}

# As on GitHub, a newcomer replaces whoever waits, and with cancel-in-progress also whoever runs.
replace_holders() {
  local folder=$1 ticket=$2 group=$3 cancels=$4 holder attempt place run is_waiting=''
  list_holders "$folder"
  for holder in "${WF_HOLDERS[@]}"; do
    [[ $holder != "$ticket" ]] || break
    read -r attempt place _ run <<<"$holder"
    if [[ $is_waiting || $cancels == true ]]; then
      poke "$run" "$attempt" cancel "$place" "run ${WF_MANIFEST[id]} took its place in the concurrency group \`$group\`"
    fi
    is_waiting=1
  done
}

wake_next_holders() {
  local folder attempt place index run
  list_joined_groups
  for folder in "${WF_GROUP_FOLDERS[@]}"; do
    list_holders "$folder"
    read -r attempt place index run <<<"${WF_HOLDERS[0]-}"
    if [[ $run ]] && claim_waking "$run" "$attempt" "$place" "$index"; then
      poke "$run" "$attempt" settle
    fi
  done
}

# A holder that was killed outright wakes nobody, so whoever waits looks after it. It may wait for
# another in turn, and the depth ends a circle of those. Fails if this run waits for no other.
check_awaited_holders() {
  local depth=$1 holder attempt run
  local -A checked=()
  for holder in "${WF_AWAITED_HOLDERS[@]}"; do
    read -r attempt _ _ run <<<"$holder"
    if ((depth > 0)) && [[ $run != "$WF_RUN" && -z ${checked[$run]-} ]]; then
      checked[$run]=1
      poke "$run" "$attempt" check $((depth - 1))
    fi
  done
  WF_AWAITED_HOLDERS=()
  ((${#checked[@]}))
}
