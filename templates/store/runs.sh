# shellcheck shell=bash
# requires: store/files store/leg store/sharing runtime/core/state

# A repository's runs. They may be of any format, so this relies only on what all formats have.

# Sets REPLY to the run with this id, and fails if there is none.
find_run_by_id() {
  local id=$1
  REPLY=$WF_RUNS/$id/private
  [[ $id != *[^0-9]* && -s $WF_RUNS/$id/format ]]
}

has_format() {
  local run=$1 format=$2
  [[ $(<"${run%/*}/format") == "$format" ]]
}

# The folder is a job's, or empty for the whole workflow.
run_includes() {
  local run=$1 workflow=$2 folder=$3
  [[ -r $run/includes && $'\n'$(<"$run/includes")$'\n' == *$'\n'"$workflow/$folder"$'\n'* ]]
}

# Sets REPLY to the user's latest run that includes a workflow or a job, or else to a colleague's.
# Fails if there is none.
find_latest_run() {
  local workflow=$1 folder=$2 id colleagues=''
  list_numbers "$WF_RUNS"
  for id in "${WF_NUMBERS[@]}"; do
    if find_run_by_id "$id" && run_includes "$REPLY" "$workflow" "$folder"; then
      is_of_colleague "$REPLY" || return 0
      colleagues=${colleagues:-$REPLY}
    fi
  done
  REPLY=$colleagues
  [[ $REPLY ]]
}

# Replaces this process with the run's own copy of the driver.
hand_over_to_run() {
  local run=$1 target=$2 folder=$3
  wf_exec_as_user "$BASH" "$run/scripts/run.sh" --on "$run" "$target" "$folder"
}

find_latest_attempt() {
  local run=$1
  list_numbers "$run" attempt-
  REPLY=${WF_NUMBERS[0]}
}

attempt_is_over() {
  local run=$1 attempt=$2
  [[ -e $run/attempt-$attempt/result ]]
}

# Without `format`, what is left of the folder is no longer a run.
remove_run() {
  local run=$1
  rm -f "${run%/*}/format"
  wf_remove "${run%/*}"
}

# Such a folder's driver was killed before it submitted anything.
remove_if_abandoned() {
  local folder=$WF_RUNS/$1
  if [[ ! -s $folder/format && -d $folder/private/scripts ]] && is_older_than "$folder/private" 3600; then
    wf_remove "$folder"
  fi
}

remove_finished_lone_runs() {
  local folder
  for folder in "$WF_HOME"/alone/*/; do
    [[ ! -e $folder/leg.result ]] || wf_remove "$folder"
  done
}

# Sets REPLY to a new run. Ids grow with time.
claim_run() {
  local least_id=$1
  claim_number "$WF_RUNS" "$least_id"
  REPLY=$WF_RUNS/$REPLY/private
}

claim_run_number() {
  local workflow=$1
  claim_number "$WF_HOME/numbers/$workflow" 1
}

# The highest number stays, so that the count goes on.
remove_old_run_numbers() {
  local folder=$WF_HOME/numbers/$1 number
  list_numbers "$folder"
  for number in "${WF_NUMBERS[@]:1}"; do
    rmdir "$folder/$number"
  done
}

# Sets REPLY to a number above all others in a folder. `mkdir` gives each to one caller.
claim_number() {
  local folder=$1 least=$2 problem="cannot write to the state folder $WF_STATE; is it full or read-only?"
  [[ -d $folder ]] || mkdir -p "$folder" || wf_die "$problem"
  list_numbers "$folder"
  REPLY=$((${WF_NUMBERS[0]:-0} + 1))
  ((REPLY >= least)) || REPLY=$least
  until mkdir "$folder/$REPLY" 2>/dev/null; do
    [[ -e $folder/$REPLY ]] || wf_die "$problem"
    REPLY=$((REPLY + 1))
  done
}
