# shellcheck shell=bash
# requires: runtime/launch/allocation runtime/launch/rendezvous

# wf_count_launcher_nodes AVAILABLE COMMAND...: a range such as 1:4 takes as many as there are.
wf_count_launcher_nodes() {
  local available=$1
  wf_read_launcher "${@:2}"
  REPLY=$available
  if [[ $WF_LAUNCHER_NODES =~ ^([1-9][0-9]*)(:([1-9][0-9]*))?$ ]]; then
    local least=${BASH_REMATCH[1]} most=${BASH_REMATCH[3]:-${BASH_REMATCH[1]}}
    REPLY=$((available >= most ? most : available > least ? available : least))
  fi
}

# Sets WF_PLACED to a command. The step's shell expanded its flags once for all nodes, so those
# that place a node are replaced.
wf_replace_flags() {
  local ours=() host
  wf_read_launcher "$@"
  case $WF_LAUNCHER in
    torchrun)
      ours=(--nnodes="$WF_NODES" --node_rank="$WF_NODE_RANK")
      ours+=(--master_addr="$PET_MASTER_ADDR" --master_port="$PET_MASTER_PORT")
      case $WF_LAUNCHER_BACKEND in
        static) ;;
        c10d) ours+=(--rdzv_endpoint="$PET_RDZV_ENDPOINT" --rdzv_id="$WF_JOB.$PET_MASTER_PORT") ;;
        *) WF_PLACED=("$@") && return ;; # The nodes meet at a server of the user's.
      esac
      ;;
    accelerate)
      ours=(--num_machines="$WF_NODES" --machine_rank="$WF_NODE_RANK")
      ours+=(--main_process_ip="$PET_MASTER_ADDR" --main_process_port="$PET_MASTER_PORT")
      ours+=(--deepspeed_multinode_launcher=standard)
      ;;
    deepspeed)
      # Even without ssh, it counts the nodes and their GPUs from a file.
      local hostfile=$WF_LAUNCHES/hosts.$PET_MASTER_PORT.$WF_NODE_RANK
      for host in $WF_HOSTS; do
        echo "$host slots=${SLURM_GPUS_ON_NODE:-1}"
      done >"$hostfile"
      ours=(--no_ssh --hostfile="$hostfile" --num_nodes="$WF_NODES" --node_rank="$WF_NODE_RANK")
      ours+=(--master_addr="$PET_MASTER_ADDR" --master_port="$PET_MASTER_PORT")
      ;;
  esac
  WF_PLACED=("${WF_LAUNCHER_START[@]}" "${ours[@]}" "${WF_LAUNCHER_KEPT[@]}" "${WF_LAUNCHER_PROGRAM[@]}")
}

# Splits a command into its START up to the launcher's flags, the flags that are KEPT, and the PROGRAM.
wf_read_launcher() {
  WF_LAUNCHER='' WF_LAUNCHER_START=() WF_LAUNCHER_KEPT=()
  WF_LAUNCHER_NODES=${PET_NNODES:-1} WF_LAUNCHER_BACKEND=${PET_RDZV_BACKEND:-static}
  while (($#)) && [[ -z $WF_LAUNCHER ]]; do
    WF_LAUNCHER_START+=("$1")
    case ${1##*/} in
      torchrun | *torch.distributed.run | *torch.distributed.launch) WF_LAUNCHER=torchrun ;;
      launch | accelerate-launch | accelerate.commands.launch) WF_LAUNCHER=accelerate ;;
      deepspeed) WF_LAUNCHER=deepspeed ;;
    esac
    shift
  done
  while [[ ${1-} == -?* && $1 != -- ]]; do
    wf_read_launcher_flag "$@"
    shift "$REPLY"
  done
  WF_LAUNCHER_PROGRAM=("$@")
}

# Reads the first flag, and sets REPLY to the number of its words. A variable that was empty in the
# step's shell can have left a flag without its value, so the next word must look like one.
wf_read_launcher_flag() {
  local flag=$1 next=${2-} name=${1%%=*} value=${1#*=}
  local bare='^(m|q|module|no-py.*|run-p.*|stand.*|use-.*|virtual-local-rank|cpu|debug|tpu|multi-gpu|quiet'
  bare+='|same-network|no-local-rank|no-ssh.*|force-multi|save-pid|bind-cores-to-rank'
  bare+='|elastic-training|enable-cpu-affinity)$'
  name=${name#-} name=${name#-} name=${name//_/-} REPLY=1
  if [[ $flag == -[A-Za-z]?* ]]; then # A letter with its value, such as -r3.
    name=${flag:1:1}
  elif [[ $flag != *=* ]]; then
    value=
    if (($# > 2)) && [[ ! $name =~ $bare && $next != -* && $next != *.py ]]; then
      value=$next REPLY=2
    fi
  fi
  case $name in
    nn* | num-n* | num-m*) WF_LAUNCHER_NODES=$value ;;
    stand*) ;;
    node-* | machine-r* | master-* | main-process-* | rdzv-[ei]* | hostfile | H | no-ssh | deepspeed-multinode-l*) ;;
    rdzv-b*) WF_LAUNCHER_BACKEND=$value ;&
    *) WF_LAUNCHER_KEPT+=("${@:1:REPLY}") ;;
  esac
}
