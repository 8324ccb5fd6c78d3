# shellcheck shell=bash

# `make local` stands in for Slurm: it starts queued legs as their turn comes.
declare -A WF_LOCAL_PIDS=()
WF_LOCAL_GPU_LEG=
WF_LOCAL_LIMIT=8

refuse_cluster_jobs() {
  local spec folder refused=' '
  for spec in "${WF_LEG_SPECS[@]}"; do
    [[ ${WF_LEG_FLAGS[$spec]} == *--needs-slurm* ]] || continue
    folder=${WF_FOLDERS[${spec%/*}]}
    [[ $refused == *" $folder "* ]] || refused+="$folder "
  done
  [[ $refused == ' ' ]] ||
    wf_die "these jobs need srun or several nodes, so only \`make run\` can run them:${refused% }"
}

# queue_locally PLACE LEG_SPEC AFTER [FLAG]...
queue_locally() {
  local kind=cpu
  if [[ " ${*:4} " =~ \ --nodes=([2-9]|[1-9][0-9]+)\  ]]; then
    close_leg "$1" "$2" failure 'it needs several nodes, so only `make run` can run it'
    return
  fi
  ! has_gpus "$2" "${@:4}" || kind=gpu
  echo "$kind $3" >"$1/leg.after"
  echo local >"$1/leg.id"
}

leads_local_run() { [[ $WF_BACKEND == local && $WF_LEADER == "process $WF_PROCESS" ]]; }

# Succeeds if a leg's process has ended since the last call.
collect_local_legs() {
  local place status=1
  for place in "${!WF_LOCAL_PIDS[@]}"; do
    ! kill -0 "${WF_LOCAL_PIDS[$place]}" 2>/dev/null || continue
    unset "WF_LOCAL_PIDS[$place]"
    [[ $place != "$WF_LOCAL_GPU_LEG" ]] || WF_LOCAL_GPU_LEG=
    status=0
    [[ -e $place/leg.result ]] || lose_local_leg "$place"
    settle
  done
  return "$status"
}

start_local_legs() {
  local row place spec kind after other
  list_rows
  for row in "${WF_ROWS[@]}"; do
    ((${#WF_LOCAL_PIDS[@]} < WF_LOCAL_LIMIT)) || return 0
    place=${row%% *}
    [[ -e ${place%/*}.go && -e $place/leg.id && ! -e $place/leg.claim ]] || continue
    [[ -z ${WF_LOCAL_PIDS[$place]-} ]] || continue
    read -r kind after <"$place/leg.after"
    [[ $kind != gpu || -z $WF_LOCAL_GPU_LEG ]] || continue
    for other in $after; do
      [[ -e $other/leg.result && -z ${WF_LOCAL_PIDS[$other]-} ]] || continue 2
    done

    read -r _ spec _ <<<"$row"
    set -m
    (exec_as_submitter "$BASH" "$WF_RUN/scripts/$WF_WORKFLOW/${WF_LEG_FILES[$spec]}" \
      --leg "$WF_RUN" "$WF_ATTEMPT" "$place") \
      </dev/null &>"${WF_RUN%/*}/logs/attempt-$WF_ATTEMPT/$place.log" {WF_PAUSE}<&- &
    WF_LOCAL_PIDS[$place]=$!
    set +m
    disown $!
    [[ $kind != gpu ]] || WF_LOCAL_GPU_LEG=$place
  done
}

check_local_leg() {
  if has_started "$1"; then
    is_alive "$REPLY" || lose_local_leg "$1"
  elif ! is_alive "$WF_LEADER"; then
    close_leg "$1" "$2" cancelled '`make local` was cut off; `make rerun` finishes the run'
  fi
}

lose_local_leg() {
  wf_kill_strays "$WF_TRY/jobs/$1"
  result_line failure 'the job was lost: it was killed, or the state folder is full'
  wf_write_once "$1/leg.claim" "$REPLY"
  wf_write_once "$1/leg.result" "$REPLY"
}
