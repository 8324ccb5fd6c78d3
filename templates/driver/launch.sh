# shellcheck shell=bash
# requires: driver/sbatch

WF_INTERRUPTED=

# launch_job JOB SPEC [LEG]...: queues a job's legs, to start after the legs that are given.
launch_job() {
  local job=$1 spec=$2 limit=0 i j place inner after flags
  [[ ! -e $job.submitter ]] || return 0
  list_legs "$job" "$spec"
  local names=("${WF_NAMES[@]}")
  # A late leg may have to wait for its concurrency group, so each is taken on its own.
  is_late "$spec" || take_submitting "$job.submitter" || return 0
  if ((${#names[@]} > 1)); then
    find_max_parallel "$job" "$spec" "${names[0]}" || return 0
    limit=$REPLY
  fi
  mkdir -p "${names[@]/#/$job/}" "${WF_RUN%/*}/logs/attempt-$WF_ATTEMPT/$job"

  for i in "${!names[@]}"; do
    place=$job/${names[i]} after=("${@:3}") flags=()
    [[ -z $WF_INTERRUPTED ]] || return 0
    [[ ! -e $place/leg.claim && ! -e $place/leg.submitter ]] || continue
    leg_spec "$spec" "${names[i]}"
    inner=$REPLY

    # For max-parallel, legs queue in lanes.
    for ((j = i - limit; limit > 0 && j >= 0; j -= limit)); do
      [[ ! -e $job/${names[j]}/leg.result ]] || continue
      [[ -e $job/${names[j]}/leg.id ]] || continue 2
      after+=("$job/${names[j]}")
    done
    if is_late "$spec"; then
      leg_has_its_turn "$place" "$inner" || continue
      if [[ ${WF_ANSWER[flags]} =~ --left-out=([^$'\n']*) ]]; then
        close_leg "$place" "$inner" skipped "left out: ${BASH_REMATCH[1]}" success
        WF_AGAIN=1
        continue
      fi
      [[ -z ${WF_ANSWER[flags]//$'\n'/} ]] || IFS=$'\n' read -rd '' -a flags <<<"${WF_ANSWER[flags]}"
      take_submitting "$place/leg.submitter" || continue
    fi

    if [[ $WF_BACKEND == local ]]; then
      queue_locally "$place" "$inner" "${after[*]}" "${flags[@]}"
    else
      submit_leg "$place" "$inner" "${after[*]}" "${flags[@]}"
    fi
  done
}

# The file names who is submitting, so that others can tell when they have died.
take_submitting() {
  local who="process $WF_PROCESS"
  [[ -z $WF_OWN_JOB ]] || who="slurm $WF_OWN_JOB"
  wf_write_once "$1" "$who"
}

# has_gpus LEG_SPEC [FLAG]...
has_gpus() {
  local flag answer=1
  [[ ! ${WF_LEG_FLAGS[$1]} =~ --gpus\ [1-9] ]] || answer=0
  for flag in "${@:2}"; do
    case $flag in
      --gres=none | --gres=*:0) answer=1 ;;
      --gres=* | --gpus*) answer=0 ;;
    esac
  done
  return "$answer"
}
