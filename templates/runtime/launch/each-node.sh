# shellcheck shell=bash
# requires: runtime/core/program runtime/launch/allocation runtime/launch/label runtime/launch/port
# requires: runtime/launch/rendezvous runtime/launch/launchers
# if-present: runtime/container/each-node

wf_each_node() {
  wf_note_allocation
  mkdir -p "$WF_LAUNCHES"
  wf_write_worker_guard
  wf_command wf-rank wf_start_rank
  wf_write_labeller
  wf_command wf-each-node wf_each_node_main wf_fan_out wf_on_node wf_choose_labels wf_free_port \
    wf_undo_adjustments wf_forget_header wf_forget_srun_defaults wf_set_rendezvous wf_avoid_loopback wf_node_address \
    wf_count_launcher_nodes wf_replace_flags wf_read_launcher wf_read_launcher_flag
  wf_add_hook launch wf_each_node_hook
}

wf_each_node_hook() {
  if [[ ${WF_STEP[each-node]-} && -z $WF_CONTAINER ]]; then
    wf_set_command "$WF_BIN/wf-each-node" --step "${WF_ARGV[@]}"
  fi
}

# wf-each-node LAUNCHER...                  starts the launcher once on each node that its flags ask for
# wf-each-node [--nodes=N] --shell STRING   runs the string on N nodes, or on all
# wf-each-node --step COMMAND...            runs the command on all nodes
wf_each_node_main() {
  local wf_nodes=$WF_JOB_NODES wf_is_task=''
  if [[ $1 == --task ]]; then
    wf_is_task=yes
    shift
  fi
  if [[ $1 == --nodes=* ]]; then
    wf_nodes=${1#*=}
    shift
  fi

  if [[ ${WF_NODE_RANK-} && $1 != --* ]]; then # A step or string that is already on its node.
    wf_replace_flags "$@"
    wf_hand_over "${WF_PLACED[@]}"
  elif [[ $wf_is_task ]]; then
    export SLURM_JOB_NAME=interactive # As in any step: the workflow has not asked for this srun.
    wf_on_node "$SLURM_PROCID" "$wf_nodes" "$@"
    exit
  elif [[ $1 != --* ]]; then
    wf_count_launcher_nodes "${SLURM_STEP_NUM_TASKS:-$WF_JOB_NODES}" "$@"
    wf_nodes=$REPLY
    ((wf_nodes > 1)) || wf_hand_over ${WF_NODE_RUNNER:+"$WF_NODE_RUNNER"} "$@"
  fi

  # From Slurm 26.05 on, the batch script has a SLURM_STEP_ID too. Only a real step has tasks.
  if [[ -z ${SLURM_STEP_NUM_TASKS-} ]]; then
    wf_fan_out "$wf_nodes" "$@"
  elif ((SLURM_STEP_NUM_TASKS == wf_nodes)); then # The script's own srun has done that.
    wf_on_node "$SLURM_PROCID" "$wf_nodes" "$@"
  else
    wf_die "the launcher waits for $wf_nodes nodes, but its srun starts $SLURM_STEP_NUM_TASKS task(s). Give that srun --nodes=$wf_nodes --ntasks-per-node=1."
  fi
}

# wf_fan_out NODES ARGUMENT...: starts wf-each-node again, as one task on each node.
wf_fan_out() {
  local wf_nodes=$1 wf_number=0 wf_status
  shift
  ((wf_nodes <= WF_JOB_NODES)) ||
    wf_die "the launcher asks for $wf_nodes nodes, and this job has $WF_JOB_NODES. Run it through Slurm, with \`nodes = $wf_nodes\` for the job in wf2slurm.toml."

  # Launches that run side by side each claim a folder, and with it a port.
  while export WF_THIS_LAUNCH=$WF_LAUNCHES/$wf_number && ! mkdir "$WF_THIS_LAUNCH" 2>/dev/null; do
    [[ -d $WF_THIS_LAUNCH ]] || wf_die "cannot write in $WF_LAUNCHES"
    wf_number=$((wf_number + 1))
  done
  wf_free_port $((${WF_JOB:-$$} + 3571 * wf_number))
  export PET_MASTER_PORT=$REPLY
  if ((wf_nodes == 1)); then
    wf_on_node 0 1 "$@"
    return
  fi

  wf_choose_labels
  wf_forget_header
  wf_forget_srun_defaults
  export SLURM_JOB_NUM_NODES=$wf_nodes
  (wf_hand_over "$WF_SRUN" --nodes="$wf_nodes" --ntasks="$wf_nodes" --ntasks-per-node=1 \
    --nodelist="$SLURMD_NODENAME" --whole --overlap --cpu-bind=none --mpi=none --export=ALL --wait=0 \
    --kill-on-bad-exit=1 "${0%/*}/wf-label" "$0" --task --nodes="$wf_nodes" "$@") </dev/null
  wf_status=$?
  # srun reports the highest status, which is that of the tasks that it killed.
  if ((wf_status)) && [[ -s $WF_THIS_LAUNCH/status ]]; then
    wf_status=$(<"$WF_THIS_LAUNCH/status")
  fi
  return "$wf_status"
}

# WF_NODE_RUNNER, if set, is a program that runs the command elsewhere, such as in a container.
wf_on_node() {
  local wf_rank=$1 wf_nodes=$2 wf_form=$3 wf_command wf_status
  shift 2
  wf_set_rendezvous "$wf_rank" "$wf_nodes"
  case $wf_form in
    --shell) wf_command=(bash -c "$2") ;;
    --step) wf_command=("${@:2}") ;;
    *)
      wf_replace_flags "$@"
      wf_command=("${WF_PLACED[@]}")
      ;;
  esac
  if [[ $wf_form == --* && -z ${WF_NODE_RUNNER-} ]]; then
    # shellcheck disable=SC2317,SC2329 # The scripts that the command runs call it.
    torchrun() { wf-each-node torchrun "$@"; }
    export -f torchrun
    export PYTHON_EXEC=${PYTHON_EXEC:-${0%/*}/wf-worker}
  elif [[ ${WF_THIS_LAUNCH-} && -z ${WF_NODE_RUNNER-} && $WF_LAUNCHER == torchrun ]]; then
    export PYTHON_EXEC=${PYTHON_EXEC:-${0%/*}/wf-rank}
  fi

  trap : HUP INT TERM USR1 USR2 # Whoever signals this shell signals the command too.
  (wf_hand_over ${WF_NODE_RUNNER:+"$WF_NODE_RUNNER"} "${wf_command[@]}")
  wf_status=$?
  if ((wf_status)) && [[ ${WF_THIS_LAUNCH-} ]]; then # The first node to fail says how.
    (set -C && echo "$wf_status" >"$WF_THIS_LAUNCH/status") 2>/dev/null
  fi
  return "$wf_status"
}

# torchrun starts its workers through PYTHON_EXEC. Our srun has one task a node, and Ignite refuses
# ranks that differ from Slurm's, so each worker is made to look like a task.
# shellcheck disable=SC2153 # torchrun sets RANK.
wf_start_rank() {
  local wf_launcher
  mapfile -td '' wf_launcher <"/proc/$PPID/cmdline"
  unset PYTHON_EXEC
  export SLURM_PROCID=$RANK SLURM_LOCALID=$LOCAL_RANK SLURM_NTASKS=$WORLD_SIZE
  wf_hand_over "${wf_launcher[0]}" "$@"
}

# The same for a hidden torchrun, in sh as it may be in a container. This is also the one place from
# which to see that it has ignored the other nodes, and would pass alone.
wf_write_worker_guard() {
  wf_add_commands wf-worker <<'GUARD'
#!/bin/sh
unset PYTHON_EXEC
[ "${TORCHELASTIC_RUN_ID+set}" ] || exec python "$@"
if [ "${GROUP_WORLD_SIZE:-$WF_NODES}" != "$WF_NODES" ]; then
  echo "::error::this step runs on $WF_NODES nodes, but its torchrun has joined $GROUP_WORLD_SIZE. Remove --standalone and --nnodes from the script that starts it." >&2
  exit 1
fi
[ -z "${WF_THIS_LAUNCH-}" ] || export SLURM_PROCID="$RANK" SLURM_LOCALID="$LOCAL_RANK" SLURM_NTASKS="$WORLD_SIZE"
exec "$(command tr '\0' '\n' <"/proc/$PPID/cmdline" | command head -n 1)" "$@"
GUARD
}
