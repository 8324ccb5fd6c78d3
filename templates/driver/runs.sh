# shellcheck shell=bash

# Sets WF_NUMBERS to the numbered entries of a folder, highest first.
list_numbers() {
  local entry sorted=()
  for entry in "$1/${2-}"[1-9]*; do
    entry=${entry##*/"${2-}"}
    [[ $entry == *[^0-9]* ]] || sorted[entry]=$entry
  done
  sorted=("${sorted[@]}")
  WF_NUMBERS=()
  for ((entry = ${#sorted[@]} - 1; entry >= 0; entry--)); do
    WF_NUMBERS+=("${sorted[entry]}")
  done
}

# Sets WF_RUN to the run that RUN names, or else to the latest that includes this workflow or job.
find_run() {
  local id
  if [[ " ${WF_GIVEN-} " == *' RUN '* && $RUN ]]; then
    [[ $RUN != *[^0-9]* && -s $WF_RUNS/$RUN/format ]] || wf_die "there is no run $RUN in $WF_RUNS"
    WF_RUN=$WF_RUNS/$RUN/private
    return
  fi
  list_numbers "$WF_RUNS"
  for id in "${WF_NUMBERS[@]}"; do
    WF_RUN=$WF_RUNS/$id/private
    ! run_includes "$id" "$1" || return 0
  done
  wf_die "there is no run of $WF_WORKFLOW${1:+/$1} in $WF_RUNS; \`make\` starts one"
}

run_includes() {
  local file=$WF_RUNS/$1/private/includes
  [[ -s $WF_RUNS/$1/format && -r $file && $'\n'$(<"$file")$'\n' == *$'\n'"$WF_WORKFLOW/$2"$'\n'* ]]
}

# open_run RUN [ATTEMPT]
open_run() {
  WF_RUN=$1
  # shellcheck source=/dev/null
  source "$WF_RUN/request" || exit 1
  load_table "$WF_WORKFLOW"
  select_jobs "$WF_ASKED_FOLDER" "$WF_ASKED_LEG"
  list_numbers "$WF_RUN" attempt-
  enter_attempt "${2:-${WF_NUMBERS[0]}}"
}

enter_attempt() {
  WF_ATTEMPT=$1
  WF_TRY=$WF_RUN/attempt-$1
  cd "$WF_TRY/jobs" || exit 1
  # shellcheck source=/dev/null
  source ../request
  WF_ENVIRONMENT=
  { IFS= read -rN 100000000 WF_ENVIRONMENT <../environment; } 2>/dev/null
  return 0
}

run_is_over() { [[ -e $WF_TRY/result ]]; }

# poke RUN ATTEMPT REQUEST [ARGUMENT]...: has another run's own driver do something.
poke() {
  env -i "$BASH" "$1/scripts/run.sh" --within "$1" "$2" "$WF_OWN_JOB" "${@:3}"
}

# Removes this workflow's finished runs, or only the one that RUN names.
clean_runs() {
  local id run removed=0 kept=0
  list_numbers "$WF_RUNS"
  for id in "${WF_NUMBERS[@]}"; do
    run=$WF_RUNS/$id/private
    [[ $id == "${WF_OPTIONS[RUN]:-$id}" ]] || continue
    if [[ ! -s $WF_RUNS/$id/format && -d $run/scripts ]] && is_older_than "$run" 3600; then
      wf_remove "$WF_RUNS/$id" # Its driver was killed before it submitted anything.
    fi
    run_includes "$id" '' || continue
    list_numbers "$run" attempt-
    [[ -e $run/attempt-${WF_NUMBERS[0]}/result ]] || poke "$run" "${WF_NUMBERS[0]}" check
    if [[ -e $run/attempt-${WF_NUMBERS[0]}/result ]]; then
      rm -f "$WF_RUNS/$id/format"
      wf_remove "$WF_RUNS/$id"
      removed=$((removed + 1))
    else
      kept=$((kept + 1))
    fi
  done
  [[ ${WF_OPTIONS[RUN]-} ]] || clean_leftovers
  echo "Finished runs removed: $removed. Unfinished runs kept: $kept."
}

clean_leftovers() {
  local folder number
  for folder in "$WF_HOME"/alone/*/; do
    [[ ! -e $folder/leg.result ]] || wf_remove "$folder"
  done
  # The highest number stays, so that run_number goes on counting.
  list_numbers "$WF_HOME/numbers/$WF_WORKFLOW"
  for number in "${WF_NUMBERS[@]:1}"; do
    rmdir "$WF_HOME/numbers/$WF_WORKFLOW/$number"
  done
}

is_older_than() { (($(date +%s) - $(stat -c %Y "$1") > $2)); }
