# shellcheck shell=bash

declare -A WF_ROW=() WF_COLOURS=()
if [[ -t 1 && -z ${NO_COLOR-} && ${TERM:-dumb} != dumb ]]; then
  WF_COLOURS=([success]=32 [failure]='1;31' [cancelled]=33 [running]=36 [skipped]=2 [pending]=2)
fi

# Fills WF_ROW with what a person wants to know of one leg.
describe_leg() {
  local place=${1%% *} name=${1##* } spec=${1#* } steps=() ended
  spec=${spec% *}
  local job=${WF_FOLDERS[${spec%/*}]}
  name=${name//%/*}
  WF_ROW=([place]=$place [job]=$job [leg]=$name [title]=$job [state]=pending [id]='' [why]='' [time]='')
  [[ $name == "$job" ]] || WF_ROW[title]+=" ($name)"
  if [[ $WF_BACKEND == slurm ]] && read_line "$place/leg.id"; then
    WF_ROW[id]=$REPLY
  fi
  [[ ! -e $place/leg.steps ]] || mapfile -t steps <"$place/leg.steps"

  printf -v ended '%(%s)T' -1
  if read_result "$place/leg.result"; then
    WF_ROW[state]=$WF_RESULT WF_ROW[why]=$WF_WHY ended=$WF_ENDED
  elif has_started "$place"; then
    WF_ROW[state]=running
    ((${#steps[@]} == 0)) || WF_ROW[why]=${steps[-1]##*$'\t'}
  else
    explain_wait "$place"
    WF_ROW[why]=$REPLY
  fi
  ((${#steps[@]})) || return 0
  format_duration $((ended - ${steps[0]%%$'\t'*}))
  WF_ROW[time]=$REPLY
}

# Whether the leg in WF_ROW belongs to a Makefile's folder, and is also the one that LEG names.
is_in_folder() { [[ -z $1 || ${WF_ROW[job]} == "$1" || ${WF_ROW[job]} == "$1".* ]]; }
is_asked_for() { is_in_folder "$1" && [[ ${WF_ROW[leg]} == "${WF_OPTIONS[LEG]:-${WF_ROW[leg]}}" ]]; }

explain_wait() {
  if [[ ! -e ../turn-0 ]] && read_line ../group-0; then
    REPLY="waiting for the concurrency group \`$REPLY\`"
  elif [[ ! -e $1/leg.turn-0 ]] && read_line "$1/leg.group-0"; then
    REPLY="waiting for the concurrency group \`$REPLY\`"
  elif [[ ! -e ${1%/*}.go ]]; then
    REPLY='waiting for the jobs that it needs'
  elif [[ ${WF_QUEUED_WHY[${WF_ROW[id]:-none}]:-None} != None ]]; then
    REPLY="queued: ${WF_QUEUED_WHY[${WF_ROW[id]}]}"
  elif [[ -e $1/leg.id ]]; then
    REPLY=queued
  else
    REPLY='not submitted yet'
  fi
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

# paint STATE TEXT
paint() {
  REPLY=$2
  [[ -z ${WF_COLOURS[$1]-} ]] || REPLY=$'\e['${WF_COLOURS[$1]}m$2$'\e[0m'
}

# Sets WF_TITLE_WIDTH for the legs in WF_ROWS.
measure_titles() {
  local row spec name width
  WF_TITLE_WIDTH=3
  for row in "${WF_ROWS[@]}"; do
    spec=${row#* } name=${row##* }
    spec=${spec%/*}
    width=${#WF_FOLDERS[$spec]}
    [[ $name == "${WF_FOLDERS[$spec]}" ]] || width=$((width + ${#name} + 3))
    ((width <= WF_TITLE_WIDTH)) || WF_TITLE_WIDTH=$width
  done
}

# Sets REPLY to the line of the leg in WF_ROW.
format_row() {
  local state
  printf -v state '%-9s' "${WF_ROW[state]}"
  paint "${WF_ROW[state]}" "$state"
  printf -v REPLY '%s  %-*s  %6s  %s' "$REPLY" "$WF_TITLE_WIDTH" "${WF_ROW[title]}" "${WF_ROW[time]}" \
    "${WF_ROW[id]:+[${WF_ROW[id]}] }${WF_ROW[why]}"
  REPLY=${REPLY%"${REPLY##*[^ ]}"}
}

print_table_of_legs() {
  local row
  list_rows
  measure_titles
  for row in "${WF_ROWS[@]}"; do
    describe_leg "$row"
    format_row
    printf '%s\n' "$REPLY"
  done
}

# make_command TARGET [FOLDER]: sets REPLY to a command for this run, from where the user is.
make_command() {
  local folder=$WF_MAKE_FOLDER
  [[ -z ${2-} ]] || folder=${folder%"${WF_ASKED_FOLDER:+/$WF_ASKED_FOLDER}"}/$2
  folder=$(realpath -m --relative-base="${WF_CALLER:-/dev/null}" "$folder")
  [[ $folder != *[^A-Za-z0-9._/-]* ]] || folder=${folder@Q}
  REPLY="make -C $folder $1 RUN=$WF_RUN_ID"
}

# The same for the leg in WF_ROW.
make_leg_command() {
  make_command "$1" "${WF_ROW[job]}"
  [[ ${WF_ROW[leg]} == "${WF_ROW[job]}" ]] || REPLY+=" LEG=${WF_ROW[leg]}"
}
