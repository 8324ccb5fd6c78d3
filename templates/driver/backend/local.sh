# shellcheck shell=bash
# requires: driver/caller driver/environment driver/backend/flags store/run store/tries

# `make local` stands in for Slurm. Anyone may queue a leg, and the `make` that began the attempt,
# its leader, starts them.
declare -A WF_LOCAL_PIDS=()
WF_LOCAL_GPU_LEG=
WF_LOCAL_LIMIT=8
WF_LEADER_LIVES=

local_check() {
  local spec folder refused=' '
  for spec in "${WF_LEG_SPECS[@]}"; do
    has_trait "$spec" needs-slurm || continue
    folder=${WF_FOLDERS[${spec%/*}]}
    [[ $refused == *" $folder "* ]] || refused+="$folder "
  done
  if [[ $refused != ' ' ]]; then
    wf_die "these jobs need srun or several nodes, so only \`make run\` can run them:${refused% }"
  fi
}

local_has_queue() { false; }

local_submit() {
  local place=$1
  read_late_flags "$place"
  if [[ " ${WF_LEG_FLAGS[*]} " =~ \ --nodes=([2-9]|[1-9][0-9]+)\  ]]; then
    close_try "$place" failure 'it needs several nodes, so only `make run` can run it'
    return 1
  fi
  REPLY=local
}

local_list() {
  WF_LEADER_LIVES=
  ! process_may_live "${WF_MANIFEST[leader]}" || WF_LEADER_LIVES=1
}

local_survey() {
  local place=$1 runner=${WF_RUNNER_OF[$1]-}
  if [[ $runner ]]; then
    process_may_live "$runner" || note_gone "$place" job
  elif [[ -z $WF_LEADER_LIVES ]]; then
    note_gone "$place" job
  fi
}

# What a killed job had started is still there, as no Slurm ends it.
local_explain_loss() {
  local place=$1
  find_leg_folder "$place"
  wf_kill_strays "$REPLY"
  if [[ ${WF_STATE_OF[$place]} == running ]] || is_leader; then
    REPLY='failure - the job was lost: it was killed, or the state folder is full'
  else
    REPLY='cancelled - `make local` was cut off; `make rerun` finishes the run'
  fi
}

# A leg that was closed is never started, so only one that runs has anything to end.
local_cancel() { local_signal "$@"; }

local_signal() {
  local place runner host pid
  for place; do
    runner=${WF_RUNNER_OF[$place]-}
    read -r _ host pid _ <<<"$runner"
    if [[ $runner && $host != "$HOSTNAME" ]]; then
      wf_warn "$place runs on $host, as process $pid; it stops within a minute, or you can stop it there"
    elif [[ $runner ]] && process_may_live "$runner"; then
      kill -TERM "$pid"
    fi
  done
  return 0
}

# `kill -0` would take a child that bash has not reaped for one that runs.
local_collect() {
  local place status=1
  for place in "${!WF_LOCAL_PIDS[@]}"; do
    ! wf_name_process "${WF_LOCAL_PIDS[$place]}" || continue
    unset "WF_LOCAL_PIDS[$place]"
    [[ $place != "$WF_LOCAL_GPU_LEG" ]] || WF_LOCAL_GPU_LEG=
    note_gone "$place" job
    status=0
  done
  return "$status"
}

# Legs remove their workspaces after their results. One that takes long finishes that by itself.
await_local_processes() {
  local deadline=$((SECONDS + 30))
  while ((${#WF_LOCAL_PIDS[@]} && SECONDS < deadline)); do
    local_collect || pause 0.02
  done
}

# Legs with GPUs run one at a time, as nothing here divides those.
local_start() {
  local place
  is_leader || return 0
  for place in "${WF_PLACES[@]}"; do
    ((${#WF_LOCAL_PIDS[@]} < WF_LOCAL_LIMIT)) || return 0
    [[ ${WF_STATE_OF[$place]} == queued && -z ${WF_LOCAL_PIDS[$place]-} ]] || continue
    read_late_flags "$place"
    if has_gpus "$place"; then
      [[ -z $WF_LOCAL_GPU_LEG ]] || continue
      WF_LOCAL_GPU_LEG=$place
    fi
    start_local_leg "$place"
  done
}

# The leg has a process group of its own, so that Ctrl-C reaches only the driver.
start_local_leg() {
  local place=$1 log command
  find_log "$place" && log=$REPLY
  find_script "${WF_SPEC_OF[$place]}"
  command=("$BASH" "$REPLY" --leg "$WF_RUN" "$WF_ATTEMPT" "$place" "${WF_TRY_OF[$place]-1}")
  set -m
  (exec_as_submitter "${command[@]}") </dev/null &>"$log" {WF_PAUSE}<&- &
  WF_LOCAL_PIDS[$place]=$!
  set +m
  disown $!
}
