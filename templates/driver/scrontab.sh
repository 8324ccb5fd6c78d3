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
  local folder=$1 cron
  load_workflow "${folder##*/}"
  [[ ${WF_FILTERS[schedule cron]-} ]] || return 0
  wf_find_state
  while read -r cron; do
    printf '\n#SCRON --job-name=%s.schedule --time=10\n' "$WF_WORKFLOW"
    times_for_slurm "$cron"
    echo "$REPLY WF2SLURM_STATE=${WF_STATE@Q} make -s -C ${folder@Q} submit EVENT=schedule SCHEDULE=${cron@Q}"
  done <<<"${WF_FILTERS[schedule cron]%$'\n'}"
}

# GitHub's `20/15` means `20-59/15`.
times_for_slurm() {
  local fields last=(59 23 31 12 6) i
  read -ra fields <<<"$1"
  for i in "${!last[@]}"; do
    while [[ ,${fields[i]-} =~ ^(.*,[0-9]+)(/.*)$ ]]; do
      fields[i]=${BASH_REMATCH[1]:1}-${last[i]}${BASH_REMATCH[2]}
    done
  done
  REPLY=${fields[*]}
}
