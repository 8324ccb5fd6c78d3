# shellcheck shell=bash
# requires: runtime/core/hooks runtime/launch/allocation runtime/launch/label runtime/launch/srun-flags
# requires: runtime/launch/srun-queue

# wf_srun [--queue]: makes a line that was written for a login node run as a step of this job.
# With --queue the header was not sized for it, so in a job without GPUs it queues as it used to.
# shellcheck disable=SC2120 # Most jobs give no flag.
wf_srun() {
  [[ ${SLURM_JOB_ID-} ]] || return 0
  wf_note_allocation
  export WF_SRUN_QUEUES=${1-}
  wf_name_sweeper
  wf_write_labeller
  wf_command srun wf_srun_main wf_read_srun_flags wf_note_srun_flag wf_count_srun_nodes wf_check_srun_size \
    wf_undo_adjustments wf_forget_header wf_export_node_count wf_choose_labels wf_queue_srun \
    wf_start_sweeper wf_cancel_queued wf_free_port
  wf_add_hook end wf_end_queued
}

wf_srun_main() {
  local wf_nodes wf_start=()
  wf_read_srun_flags "$@"
  # A step has started a job of its own, or there is nothing to run.
  if [[ ${SLURM_JOB_ID-} != "$WF_JOB" || ${#WF_SRUN_COMMAND[@]} == 0 ]]; then
    wf_undo_adjustments
    wf_hand_over "$WF_SRUN" "$@"
  fi
  if [[ $WF_SRUN_QUEUES && $WF_JOB_GPUS == 0 ]]; then
    wf_queue_srun
  fi

  wf_count_srun_nodes
  wf_nodes=$REPLY
  if ! wf_check_srun_size "$wf_nodes"; then
    ((WF_JOB_GPUS)) || wf_queue_srun
    wf_die "srun asks for $wf_nodes node(s) with $REPLY CPUs, and this job has $WF_JOB_NODES with $WF_JOB_CPUS. Set \`nodes\` and \`cpus\` for the job in wf2slurm.toml."
  fi

  # Without a count, a step would spread over every node of the job.
  if [[ -z ${WF_SRUN_ASKS[placed]-} ]]; then
    wf_start=(--nodes="$wf_nodes")
  fi
  wf_start+=("${WF_SRUN_FLAGS[@]}")
  if ((wf_nodes > 1)) && [[ -z ${WF_SRUN_ASKS[unlabelled]-} ]]; then
    wf_choose_labels
    wf_start+=("${0%/*}/wf-label")
  fi
  wf_forget_header
  wf_export_node_count "$wf_nodes"
  wf_hand_over "$WF_SRUN" "${wf_start[@]}" "${WF_SRUN_COMMAND[@]}"
}

# From a login node, the line would be a job of just its own nodes. Inside a job srun does not set
# their count for its tasks, and reads it as --nodes, so it must agree with a list of nodes.
wf_export_node_count() {
  local nodes=$1 list=${WF_SRUN_ASKS[list]-}
  if [[ -z ${WF_SRUN_ASKS[nodes]-} && $list ]]; then
    [[ $list != */* ]] || list=$(tr -s '[:space:]' , <"$list")
    nodes=$(scontrol show hostnames "$list" | sort -u | wc -l)
  fi
  ((nodes == 0)) || export SLURM_JOB_NUM_NODES=$nodes
}

# Sets REPLY to the number of nodes that the line would have been given.
wf_count_srun_nodes() {
  local per_node=${WF_SRUN_ASKS[tasks-per-node]-} tasks=${WF_SRUN_ASKS[tasks]-}
  if [[ ${WF_SRUN_ASKS[nodes]-} ]]; then
    REPLY=${WF_SRUN_ASKS[nodes]}
  elif [[ $tasks && $per_node ]]; then
    REPLY=$(((tasks + per_node - 1) / per_node))
  else
    local cpus=$((${tasks:-1} * ${WF_SRUN_ASKS[cpus]:-1}))
    local gpus=$((${tasks:-1} * ${WF_SRUN_ASKS[gpus-per-task]:-0} + ${WF_SRUN_ASKS[gpus]:-0}))
    local for_cpus=$(((cpus + WF_JOB_CPUS - 1) / WF_JOB_CPUS))
    local for_gpus=$((WF_JOB_GPUS ? (gpus + WF_JOB_GPUS - 1) / WF_JOB_GPUS : 1))
    REPLY=$((for_gpus > for_cpus ? for_gpus : for_cpus))
    REPLY=$((REPLY > WF_JOB_NODES ? WF_JOB_NODES : REPLY))
  fi
}

# Sets REPLY to the CPUs that the line needs on each node, and fails if the job is too small for it.
# Some versions of Slurm would wait for ever.
wf_check_srun_size() {
  local nodes=$1
  local tasks=${WF_SRUN_ASKS[tasks]:-$((nodes * ${WF_SRUN_ASKS[tasks-per-node]:-1}))}
  local wants_gpus=${WF_SRUN_ASKS[gpus]-}${WF_SRUN_ASKS[gpus-per-task]-}${WF_SRUN_ASKS[gpus-per-node]-}
  local per_node=$(((tasks + nodes - 1) / nodes))
  REPLY=$((per_node * ${WF_SRUN_ASKS[cpus]:-1}))
  ((nodes <= WF_JOB_NODES && REPLY <= WF_JOB_CPUS)) && [[ -z $wants_gpus || $WF_JOB_GPUS != 0 ]]
}
