# shellcheck shell=bash
# requires: driver/options driver/tree driver/states driver/backend/queue store/tries store/groups store/jobs
# requires: store/held driver/choice

# How legs are shown to people, from the states that were last read.
declare -A WF_ROW=() WF_COLOURS=()
WF_TITLE_WIDTH=0
WF_ASKED_PLACES=()
if [[ -t 1 && -z ${NO_COLOR-} && ${TERM:-dumb} != dumb ]]; then
  WF_COLOURS=([success]=32 [failure]='1;31' [cancelled]=33 [running]=36 [skipped]=2 [pending]=2)
fi

# Sets REPLY to a leg's state as people know it: pending, running, or its verdict.
find_shown_state() {
  local place=$1
  case ${WF_STATE_OF[$place]} in
    'done') REPLY=${WF_VERDICT_OF[$place]} ;;
    running | ended) REPLY=running ;;
    *) REPLY=pending ;;
  esac
}

# Fills in the place, job, leg and title of WF_ROW.
name_leg() {
  local place=$1 name=${WF_NAME_OF[$1]//%/*}
  find_job_folder "$place"
  WF_ROW=([place]=$place [job]=$REPLY [leg]=$name [title]=$REPLY)
  [[ $name == "$REPLY" ]] || WF_ROW[title]+=" ($name)"
}

# Fills in all of WF_ROW: also the state, id, time and why.
describe_leg() {
  local place=$1 started ended try=''
  ((${WF_TRY_OF[$place]-1} == 1)) || try="try ${WF_TRY_OF[$place]}: "
  name_leg "$place"
  find_shown_state "$place"
  WF_ROW+=([state]=$REPLY [id]='' [why]='' [time]='')
  [[ ${WF_MANIFEST[backend]} != slurm ]] || WF_ROW[id]=${WF_ID_OF[$place]-}
  if [[ ${WF_ROW[state]} == pending ]]; then
    explain_wait "$place"
    WF_ROW[why]=$try$REPLY
    return
  fi

  read_steps "$place"
  printf -v ended '%(%s)T' -1
  if [[ ${WF_STATE_OF[$place]} == 'done' ]] && read_leg_result "$place"; then
    WF_ROW[why]=${WF_RESULT[reason]} ended=${WF_RESULT[time]}
  elif ((${#WF_STEP_LINES[@]})); then
    WF_ROW[why]=${WF_STEP_LINES[-1]##*$'\t'}
  fi
  [[ -z $try ]] || WF_ROW[why]=${try%: }${WF_ROW[why]:+: ${WF_ROW[why]}}
  if ((${#WF_STEP_LINES[@]})); then
    started=${WF_STEP_LINES[0]%%$'\t'*}
    format_duration $((ended - started))
    WF_ROW[time]=$REPLY
  fi
}

explain_wait() {
  local place=$1 id=${WF_ID_OF[$1]:-none}
  if [[ $WF_RUN_TURN == awaited ]] && read_awaited_group .; then
    REPLY="waiting for the concurrency group \`$REPLY\`"
  elif [[ ${WF_STATE_OF[$place]} == new ]] && read_awaited_group "$place"; then
    REPLY="waiting for the concurrency group \`$REPLY\`"
  elif [[ ${WF_STATE_OF[${place%/*}]} == waiting ]]; then
    REPLY='waiting for the jobs that it needs'
  elif [[ ${WF_STATE_OF[$place]} == @(held|submitting) ]] && read_hold "$place"; then
    return 0
  elif [[ ${WF_QUEUED_STATE[$id]-} == PENDING && ${WF_QUEUED_REASON[$id]} != None ]]; then
    REPLY="queued: ${WF_QUEUED_REASON[$id]}"
  elif [[ ${WF_STATE_OF[$place]} == queued ]]; then
    REPLY=queued
  else
    REPLY='not submitted yet'
  fi
}

# Whether the leg in WF_ROW belongs to a Makefile's folder, which is empty for a whole workflow.
is_in_folder() {
  local folder=$1
  [[ -z $folder || ${WF_ROW[job]} == "$folder" || ${WF_ROW[job]} == "$folder".* ]]
}

# The same, and whether it is also among the legs that LEG names.
is_asked_for() { is_in_folder "$1" && is_chosen "${WF_ROW[leg]}" "${WF_OPTIONS[LEG]-}"; }

# Sets WF_ASKED_PLACES to all such legs of the run.
list_asked_legs() {
  local folder=$1 place known=''
  WF_ASKED_PLACES=()
  for place in "${WF_PLACES[@]}"; do
    name_leg "$place"
    ! is_in_folder "$folder" || known+=" ${WF_ROW[leg]//\*/%}"
    ! is_asked_for "$folder" || WF_ASKED_PLACES+=("$place")
  done
  if find_unknown_leg "${WF_OPTIONS[LEG]-}" "$known" || [[ -z $known ]]; then
    wf_die "run ${WF_MANIFEST[id]} has no leg \`$REPLY\` here, only:${known//%/*}"
  fi
}

# Sets REPLY to a run's result in words. A success of some legs says nothing of the others.
describe_result() {
  local result=$1 only=${WF_MANIFEST[only]-}
  [[ -z $only || $result != success ]] || result='partial success'
  REPLY=$result${only:+ (only $only)}
}

format_duration() {
  local seconds=$(($1 > 0 ? $1 : 0))
  if ((seconds >= 3600)); then
    printf -v REPLY '%dh%02dm' $((seconds / 3600)) $((seconds % 3600 / 60))
  elif ((seconds >= 60)); then
    printf -v REPLY '%dm%02ds' $((seconds / 60)) $((seconds % 60))
  else
    REPLY=${seconds}s
  fi
}

# Sets REPLY to the text in the colour of a state.
paint() {
  local state=$1 text=$2
  REPLY=$text
  [[ -z ${WF_COLOURS[$state]-} ]] || REPLY=$'\e['${WF_COLOURS[$state]}m$text$'\e[0m'
}

measure_titles() {
  local place
  WF_TITLE_WIDTH=3
  for place in "${WF_PLACES[@]}"; do
    name_leg "$place"
    ((${#WF_ROW[title]} <= WF_TITLE_WIDTH)) || WF_TITLE_WIDTH=${#WF_ROW[title]}
  done
}

# Sets REPLY to the line of the leg in WF_ROW.
format_row() { format_row_with "${WF_ROW[time]}" "${WF_ROW[why]}"; }

# The same for a line that is cut at the terminal's edge. The Slurm id gives way to the step's name,
# and then the middle of a long title does.
format_row_within() {
  local columns=$1 width=$WF_TITLE_WIDTH title=${WF_ROW[title]}
  ((width <= columns - 65)) || WF_ROW[id]=
  ((width <= columns - 55)) || width=$((columns > 75 ? columns - 55 : 20))
  ((${#title} <= width)) || WF_ROW[title]=${title:0:width/3}...${title: -(width - width/3 - 3)}
  format_row_with "${WF_ROW[time]}" "${WF_ROW[why]}" "$width"
}

format_row_with() {
  local time=$1 why=$2 width=${3-$WF_TITLE_WIDTH} state
  printf -v state '%-9s' "${WF_ROW[state]}"
  paint "${WF_ROW[state]}" "$state"
  printf -v REPLY '%s  %-*s  %6s  %s' "$REPLY" "$width" "${WF_ROW[title]}" "$time" \
    "${WF_ROW[id]:+[${WF_ROW[id]}] }$why"
  REPLY=${REPLY%"${REPLY##*[^ ]}"}
}

print_table_of_legs() {
  local place
  measure_titles
  for place in "${WF_PLACES[@]}"; do
    describe_leg "$place"
    format_row
    printf '%s\n' "$REPLY"
  done
  if has_held_legs && ! has_active_legs; then
    make_command wait
    echo "The run has no job in the queue, so it goes on only while a command looks at it: $REPLY"
  fi
}

# Sets REPLY to text such as `2 success, 1 failure`.
count_states() {
  local place state text=''
  local -A counts=()
  for place in "${WF_PLACES[@]}"; do
    find_shown_state "$place"
    counts[$REPLY]=$((${counts[$REPLY]:-0} + 1))
  done
  for state in success failure cancelled skipped running pending; do
    [[ -z ${counts[$state]-} ]] || text+=", ${counts[$state]} $state"
  done
  REPLY=${text#, }
}

# make_command TARGET [FOLDER]: sets REPLY to a command for this run, from where the user is.
make_command() {
  local target=$1
  quote_folder "${WF_MANIFEST[makefiles]}/${2-${WF_MANIFEST[folder]}}"
  REPLY="make -C $REPLY $target RUN=${WF_MANIFEST[id]}"
}

quote_folder() {
  REPLY=$(realpath -m --relative-base="${WF_CALLER:-/dev/null}" "$1")
  [[ $REPLY != *[^A-Za-z0-9._/-]* ]] || REPLY=${REPLY@Q}
}

# The same for the leg in WF_ROW.
make_leg_command() {
  local target=$1
  make_command "$target" "${WF_ROW[job]}"
  [[ ${WF_ROW[leg]} == "${WF_ROW[job]}" ]] || REPLY+=" LEG=${WF_ROW[leg]}"
}
