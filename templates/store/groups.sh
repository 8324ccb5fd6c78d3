# shellcheck shell=bash
# requires: store/files store/leg

# A concurrency group is a folder of numbered tickets, each a line `ATTEMPT PLACE INDEX RUN`. The
# place is a leg, or `.` for the whole attempt, and the index counts that one's groups. Runs of
# other formats draw tickets here too, so none of these names may change.
WF_HOLDERS=()
WF_GROUP_FOLDERS=()

find_group_folder() {
  local group=$1 digest
  digest=$(printf %s "${group,,}" | sha256sum)
  REPLY=${WF_RUN%/runs/*}/${WF_MANIFEST[home]:-private}/concurrency/${digest:0:32}
}

# Sets REPLY to the start of the names of a ticket holder's files.
find_holder() {
  local run=$1 attempt=$2 place=$3
  if [[ $place == . ]]; then
    REPLY=$run/attempt-$attempt/
  else
    REPLY=$run/attempt-$attempt/jobs/$place/leg.
  fi
}

# Succeeds for the one caller that is to draw this holder's ticket.
join_group() {
  local place=$1 index=$2 group=$3 folder=$4
  find_holder "$WF_RUN" "$WF_ATTEMPT" "$place"
  mkdir -p "$folder" "${REPLY%/*}"
  wf_write_once "${REPLY}group-$index" "${group//[[:cntrl:]]/ }" || return
  echo "$folder" >>"${WF_JOBS%/*}/groups"
}

store_ticket() {
  local folder=$1 ticket=$2 number
  list_numbers "$folder"
  number=$((${WF_NUMBERS[0]:-0} + 1))
  until wf_write_once "$folder/$number" "$ticket"; do
    number=$((number + 1))
  done
}

# Sets WF_HOLDERS to the tickets of unfinished holders, oldest first, and removes spent ones.
list_holders() {
  local folder=$1 number attempt place run ticket highest
  WF_HOLDERS=()
  list_numbers "$folder"
  highest=${WF_NUMBERS[0]-}
  for number in "${WF_NUMBERS[@]}"; do
    read_line "$folder/$number" 2>/dev/null || continue
    ticket=$REPLY
    read -r attempt place _ run <<<"$ticket"
    find_holder "$run" "$attempt" "$place"
    if [[ -d $run && ! -e ${REPLY}result ]]; then
      WF_HOLDERS=("$ticket" "${WF_HOLDERS[@]}")
    elif ((number < highest - 20)); then
      rm -f "$folder/$number"
    fi
  done
}

holds_turn() {
  local place=$1 index=$2
  find_holder "$WF_RUN" "$WF_ATTEMPT" "$place"
  [[ -e ${REPLY}turn-$index ]]
}

store_turn() {
  local place=$1 index=$2
  find_holder "$WF_RUN" "$WF_ATTEMPT" "$place"
  : >"${REPLY}turn-$index"
}

# Sets REPLY to the name of the group that a leg or the run waits for, and fails if there is none.
read_awaited_group() {
  local place=$1 index
  for index in 0 1; do
    holds_turn "$place" "$index" && continue
    read_line "${REPLY}group-$index"
    return
  done
  return 1
}

# Succeeds for the one caller that is to wake a holder whose turn has come.
claim_waking() {
  local run=$1 attempt=$2 place=$3 index=$4
  find_holder "$run" "$attempt" "$place"
  [[ ! -e ${REPLY}turn-$index ]] && wf_write_once "${REPLY}woken-$index" ''
}

# Sets WF_GROUP_FOLDERS to those in which this attempt has tickets.
list_joined_groups() {
  local file=${WF_JOBS%/*}/groups folder
  local -A joined=()
  if [[ -e $file ]]; then
    while IFS= read -r folder; do
      joined[$folder]=1
    done <"$file"
  fi
  WF_GROUP_FOLDERS=("${!joined[@]}")
}
