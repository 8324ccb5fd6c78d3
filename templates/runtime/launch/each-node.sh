# shellcheck shell=bash
# requires: runtime/launch/allocation runtime/launch/label runtime/launch/port runtime/launch/rendezvous
# requires: runtime/launch/launchers

wf_each_node() {
  wf_note_allocation
  export WF_LAUNCHES=$WF_TEMP/launches
  mkdir -p "$WF_LAUNCHES"
  wf_write_worker_guard "$WF_BIN/wf-worker"
  wf_command wf-label wf_run_labelled wf_label_lines
  wf_command wf-each-node wf_each_node_main wf_fan_out wf_on_node wf_forget_header wf_choose_labels wf_free_port \
    wf_set_rendezvous wf_avoid_loopback wf_node_address \
    wf_count_launcher_nodes wf_replace_flags wf_read_launcher wf_read_launcher_flag
  WF_STEP_HOOKS+=(wf_each_node_hook)
}

wf_each_node_hook() {
  if [[ $WF_EACH_NODE && ! $WF_CONTAINER ]]; then WF_ARGV=("$WF_BIN/wf-each-node" --step "${WF_ARGV[@]}"); fi
}

# wf-each-node LAUNCHER...                  starts the launcher once on each node that its flags ask for
# wf-each-node [--nodes=N] --shell STRING   runs the string on N nodes, or on all
# wf-each-node --step COMMAND...            runs the command on all nodes
wf_each_node_main() {
  local nodes=$WF_JOB_NODES task=''
  if [[ $1 == --task ]]; then task=yes && shift; fi
  if [[ $1 == --nodes=* ]]; then nodes=${1#*=} && shift; fi

  if [[ ${WF_NODE_RANK-} && $1 != --* ]]; then # A step or string that is already on its node.
    wf_replace_flags "$@"
    exec "${WF_COMMAND[@]}"
  elif [[ $task ]]; then
    wf_on_node "$SLURM_PROCID" "$nodes" "$@"
    exit
  elif [[ $1 != --* ]]; then
    wf_count_launcher_nodes "${SLURM_STEP_NUM_TASKS:-$WF_JOB_NODES}" "$@"
    nodes=$REPLY
    ((nodes > 1)) || exec ${WF_NODE_RUNNER:+"$WF_NODE_RUNNER"} "$@"
  fi

  # From Slurm 26.05 on, the batch script has a SLURM_STEP_ID too. Only a real step has tasks.
  if [[ ! ${SLURM_STEP_NUM_TASKS-} ]]; then
    wf_fan_out "$nodes" "$@"
  elif ((SLURM_STEP_NUM_TASKS == nodes)); then # The script's own srun has done that.
    wf_on_node "$SLURM_PROCID" "$nodes" "$@"
  else
    wf_die "the launcher waits for $nodes nodes, but its srun starts $SLURM_STEP_NUM_TASKS task(s). Give that srun --nodes=$nodes --ntasks-per-node=1."
  fi
}

# wf_fan_out NODES ARGUMENT...: starts wf-each-node again, as one task on each node.
wf_fan_out() {
  local nodes=$1 number=0 status
  shift
  ((nodes <= WF_JOB_NODES)) ||
    wf_die "the launcher asks for $nodes nodes, and this job has $WF_JOB_NODES. Run it through Slurm, with \`nodes = $nodes\` for the job in wf2slurm.toml."

  # Launches that run side by side each claim a folder, and with it a port.
  while export WF_THIS_LAUNCH=$WF_LAUNCHES/$number && ! mkdir "$WF_THIS_LAUNCH" 2>/dev/null; do
    [[ -d $WF_THIS_LAUNCH ]] || wf_die "cannot write in $WF_LAUNCHES"
    number=$((number + 1))
  done
  wf_free_port $((${WF_JOB:-$$} + 3571 * number))
  export PET_MASTER_PORT=$REPLY
  if ((nodes == 1)); then
    wf_on_node 0 1 "$@"
    return
  fi

  wf_choose_labels
  wf_forget_header
  "$WF_SRUN" --nodes="$nodes" --ntasks="$nodes" --ntasks-per-node=1 --nodelist="$SLURMD_NODENAME" \
    --whole --overlap --cpu-bind=none --mpi=none --export=ALL --wait=0 --kill-on-bad-exit=1 \
    "${0%/*}/wf-label" "$0" --task --nodes="$nodes" "$@" </dev/null
  status=$?
  # srun reports the highest status, which is that of the tasks that it killed.
  if ((status)) && [[ -s $WF_THIS_LAUNCH/status ]]; then status=$(<"$WF_THIS_LAUNCH/status"); fi
  return "$status"
}

# wf_on_node RANK NODES ARGUMENT...: WF_NODE_RUNNER, if set, is a program that runs the command
# elsewhere, such as in a container. WF_NODE_VARIABLES names the variables to take along.
wf_on_node() {
  local status
  wf_set_rendezvous "$1" "$2"
  shift 2
  case $1 in
    --shell) WF_COMMAND=(bash -c "$2") ;;
    --step) WF_COMMAND=("${@:2}") ;;
    *) wf_replace_flags "$@" ;;
  esac
  if [[ $1 == --* && ! ${WF_NODE_RUNNER-} ]]; then
    # shellcheck disable=SC2317,SC2329 # The scripts that the command runs call it.
    torchrun() { wf-each-node torchrun "$@"; }
    export -f torchrun
    export PYTHON_EXEC=${PYTHON_EXEC:-${0%/*}/wf-worker}
  fi
  if ((WF_NODE_RANK > 0)); then # The first node speaks for the step.
    export GITHUB_{ENV,OUTPUT,PATH,STATE,STEP_SUMMARY}=/dev/null
    WF_NODE_VARIABLES+=' GITHUB_ENV GITHUB_OUTPUT GITHUB_PATH GITHUB_STATE GITHUB_STEP_SUMMARY'
  fi

  trap : HUP INT TERM USR1 USR2 # Whoever signals this shell signals the command too.
  (exec ${WF_NODE_RUNNER:+"$WF_NODE_RUNNER"} "${WF_COMMAND[@]}")
  status=$?
  if ((status)) && [[ ${WF_THIS_LAUNCH-} ]]; then (set -C && echo "$status" >"$WF_THIS_LAUNCH/status") 2>/dev/null; fi
  return "$status"
}

# torchrun starts its workers through PYTHON_EXEC. That is the one place from which to see that a
# hidden torchrun has ignored the other nodes, and would pass alone.
wf_write_worker_guard() {
  cat >"$1" <<'GUARD'
#!/bin/sh
unset PYTHON_EXEC
[ "${TORCHELASTIC_RUN_ID+set}" ] || exec python "$@"
if [ "${GROUP_WORLD_SIZE:-$WF_NODES}" != "$WF_NODES" ]; then
  echo "::error::this step runs on $WF_NODES nodes, but its torchrun has joined $GROUP_WORLD_SIZE. Remove --standalone and --nnodes from the script that starts it." >&2
  exit 1
fi
exec "$(tr '\0' '\n' <"/proc/$PPID/cmdline" | head -n 1)" "$@"
GUARD
  chmod +x "$1"
}
