# shellcheck shell=bash
# requires: driver/caller driver/backend/queue driver/backend/sbatch driver/backend/survey

slurm_check() {
  if ! hash sbatch squeue scancel 2>/dev/null; then
    wf_die "Slurm's commands are not on PATH; \`make local\` runs the jobs on this machine"
  fi
}

slurm_has_queue() { true; }

# Slurm starts its jobs, and each of them settles the run as it ends.
slurm_start() { :; }
slurm_collect() { false; }

# A job that asks for its own leg to be withdrawn is about to end by itself.
slurm_cancel() {
  local place ids=()
  slurm_list || return
  for place; do
    if slurm_has_job "$place" && [[ ${WF_ID_OF[$place]} != "$WF_OWN_JOB" ]]; then
      ids+=("${WF_ID_OF[$place]}")
    fi
  done
  ((${#ids[@]} == 0)) || call_scancel "${ids[@]}"
}

# Only the job's shell is signalled, so its allocation lasts for the steps that clean up. A job that
# does not run, as when it is suspended, takes no signal and is ended.
slurm_signal() {
  local place id running=() others=() status=0
  slurm_list || return
  for place; do
    slurm_has_job "$place" || continue
    id=${WF_ID_OF[$place]}
    case ${WF_QUEUED_STATE[$id]} in
      RUNNING) running+=("$id") ;;
      *) others+=("$id") ;;
    esac
  done
  ((${#running[@]} == 0)) || call_scancel --batch --signal=TERM "${running[@]}" || status=1
  ((${#others[@]} == 0)) || call_scancel "${others[@]}" || status=1
  return "$status"
}

# For a job that is changing its state, scancel itself would go on trying for minutes.
call_scancel() { ask_slurm timeout 20 scancel --quiet "$@" 2>/dev/null; }
