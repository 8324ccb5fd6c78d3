# shellcheck shell=bash
# requires: runtime/launch/allocation runtime/launch/label runtime/launch/srun-queue

# wf_srun [--queue]: makes a line that was written for a login node run as a step of this job.
# With --queue the header was not sized for it, so in a job without GPUs it queues as it used to.
# shellcheck disable=SC2120 # Most jobs give no flag.
wf_srun() {
  [[ ${SLURM_JOB_ID-} ]] || return 0
  wf_note_allocation
  export WF_SRUN_QUEUES=${1-}
  wf_command wf-label wf_run_labelled wf_label_lines
  wf_command srun wf_srun_main wf_read_srun_flags wf_note_srun_flag wf_count_srun_nodes \
    wf_forget_header wf_choose_labels wf_queue_srun wf_cancel_queued wf_free_port
  WF_END_HOOKS+=(wf_end_queued)
}

wf_srun_main() {
  local written=() flags=() command=() placed='' plain='' count
  local nodes='' tasks='' per_node='' cpus=1 gpus=0 gpus_per_task=0 gpus_per_node=0
  [[ ${SLURM_JOB_ID-} == "$WF_JOB" ]] || exec "$WF_SRUN" "$@" # A step has started a job of its own.
  wf_read_srun_flags "$@"
  ((${#command[@]})) || exec "$WF_SRUN" "$@"
  if [[ $WF_SRUN_QUEUES && $WF_JOB_GPUS == 0 ]]; then wf_queue_srun; fi

  wf_count_srun_nodes
  per_node=$(((tasks + count - 1) / count))
  gpus_per_node=$((gpus_per_node + per_node * gpus_per_task + (gpus + count - 1) / count))
  # Some versions of Slurm wait for ever for CPUs that the job does not have.
  if ((count > WF_JOB_NODES || per_node * cpus > WF_JOB_CPUS || (gpus_per_node && !WF_JOB_GPUS))); then
    ((WF_JOB_GPUS)) || wf_queue_srun
    wf_die "srun asks for $count node(s) with $((per_node * cpus)) CPUs, and this job has $WF_JOB_NODES with $WF_JOB_CPUS. Set \`nodes\` and \`cpus\` for the job in wf2slurm.toml."
  fi

  # Without a count, a step would spread over every node of the job.
  [[ $nodes || $placed ]] || flags=(--nodes="$count" "${flags[@]}")
  if ((count > 1)) && [[ ! $plain ]]; then
    wf_choose_labels
    command=("${0%/*}/wf-label" "${command[@]}")
  fi
  wf_forget_header
  exec "$WF_SRUN" "${flags[@]}" "${command[@]}"
}

# Sets `count` to the nodes that the line would have been given, and `tasks` if it is not stated.
wf_count_srun_nodes() {
  local fit
  if [[ $nodes ]]; then
    count=$nodes
  elif [[ $tasks && $per_node ]]; then
    count=$(((tasks + per_node - 1) / per_node))
  else
    count=$(((${tasks:-1} * cpus + WF_JOB_CPUS - 1) / WF_JOB_CPUS))
    fit=$((WF_JOB_GPUS ? (${tasks:-1} * gpus_per_task + gpus + WF_JOB_GPUS - 1) / WF_JOB_GPUS : 1))
    count=$((fit > count ? fit : count))
    count=$((count > WF_JOB_NODES ? WF_JOB_NODES : count))
  fi
  tasks=${tasks:-$((count * ${per_node:-1}))}
}

# Splits the arguments as getopt would: the flags as `written`, the `flags` for a step, and the `command`.
wf_read_srun_flags() {
  local name value words bare=' --bcast --compress --contiguous --disable-status --exact --exclusive
    --external-launcher --help --hold --immediate --kill-on-bad-exit --label --multi-prog --nice --no-allocate
    --no-kill --oom-kill-step --overcommit --overlap --oversubscribe --preserve-env --propagate --pty --quiet
    --quit-on-interrupt --reboot --resv-ports --spread-job --test-only --unbuffered --usage --use-min-nodes
    --verbose --version --wait-for-children --x11 --container-readonly --container-remap-root
    --container-writable --container-entrypoint --container-mount-home --no-container-entrypoint
    --no-container-mount-home --no-container-remap-root'
  while [[ ${1-} == -?* && $1 != -- ]]; do
    words=1 name=$1 value=
    if [[ $1 == --*=* ]]; then
      name=${1%%=*} value=${1#*=}
    elif [[ $1 == --* ]]; then
      if [[ $1 =~ ^--(wait|container)$ || $bare != *" $1"* ]]; then words=2 value=${2-}; fi
    elif [[ $1 =~ ^-[EhHlOQsuvVXZ]*([^EhHlOQsuvVXZ])(.*) ]]; then
      name=-${BASH_REMATCH[1]} value=${BASH_REMATCH[2]}
      if [[ ! $value && $name != -[IkK] ]]; then words=2 value=${2-}; fi
    fi
    written+=("${@:1:words}")
    if wf_note_srun_flag "$name" "$value"; then flags+=("${@:1:words}"); fi
    shift "$words" || shift
  done
  if [[ ${1-} == -- ]]; then shift; fi
  command=("$@")
  if [[ " $* " == *' : '* ]]; then plain=yes; fi
}

# wf_note_srun_flag NAME VALUE: fails for a flag that the header has taken over and a step would misread.
wf_note_srun_flag() {
  local number=''
  if [[ $2 =~ (^|:)0*([1-9][0-9]*)(-[0-9]+)?$ ]]; then number=${BASH_REMATCH[2]}; fi
  case $1 in
    -C | --cons* | --exclus*) return 1 ;;
    -N | --nodes) nodes=$number placed=yes ;;
    -n | --ntasks) tasks=$number ;;
    --ntasks-per-n* | --tasks*) per_node=$number ;;
    -c | --cpus-per-t*) cpus=${number:-1} ;;
    -G | --gpus) gpus=${number:-0} ;;
    --gpus-per-t*) gpus_per_task=${number:-0} ;;
    --gpus-per-n*) gpus_per_node=${number:-0} ;;
    --gres) if [[ $2 == *gpu* && $2 != *:0 ]]; then gpus_per_node=${number:-1}; fi ;;
    -O | --overc*) cpus=0 ;;
    -w | --nodel* | -F | --nodef*) placed=yes ;;
    -[elo] | --err* | --lab* | --out* | --mul* | --pty | --bc* | --container* | --export | -u | --unb*) plain=yes ;;
  esac
}
