# shellcheck shell=bash
# requires: runtime/core/git runtime/core/state driver/workflow

# run.sh scrontab: prints an entry for each `schedule`, to paste into `scrontab -e`.
print_scrontab() {
  local table entries zone
  wf_find_repository "$WF_OUT"
  entries=$(
    for table in "$WF_OUT"/*/jobs.sh; do
      [[ ! -e $table ]] || (print_entries "${table%/*}") || exit
    done
  ) || exit
  [[ $entries ]] || wf_die 'no workflow here has a `schedule`'
  echo "# The schedules of $WF_REPOSITORY. Each entry tests HEAD of $WF_TOP as it is then."
  printf -v zone '%(%z)T' -1
  [[ $zone == +0000 ]] || echo "# GitHub means these times as UTC, and Slurm takes them as local time ($zone)."
  echo "$entries"
}

# scrontab's jobs start with a bare environment, so the state folder is spelt out.
print_entries() {
  local folder=$1 crons index cron times
  load_workflow "${folder##*/}"
  mapfile -t crons <<<"${WF_FILTERS[schedule cron]-}"
  for index in "${!WF_SCHEDULE_TIMES[@]}"; do
    cron=${crons[index]} times=${WF_SCHEDULE_TIMES[index]}
    echo
    if [[ $times == never ]]; then
      echo "# $WF_WORKFLOW has no entry for ${cron@Q}, as that date never comes."
    else
      wf_find_state
      echo "#SCRON --job-name=$WF_WORKFLOW.schedule" --time=10 "${WF_SCHEDULE_FLAGS[@]}"
      echo "$times WF2SLURM_STATE=${WF_STATE@Q} make -s -C ${folder@Q} submit EVENT=schedule SCHEDULE=${cron@Q}"
    fi
  done
}
