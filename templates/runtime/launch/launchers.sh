# shellcheck shell=bash

# wf_count_launcher_nodes AVAILABLE COMMAND...: a range such as 1:4 takes as many as there are.
wf_count_launcher_nodes() {
  local available=$1 launcher before kept after count backend
  wf_read_launcher "${@:2}"
  if [[ ! $count =~ ^([1-9][0-9]*)(:([1-9][0-9]*))?$ ]]; then
    REPLY=$available
  else
    REPLY=${BASH_REMATCH[3]:-${BASH_REMATCH[1]}}
    if ((REPLY > available)); then REPLY=$((available > BASH_REMATCH[1] ? available : BASH_REMATCH[1])); fi
  fi
}

# wf_replace_flags COMMAND...: sets WF_COMMAND. The step's shell expanded the flags once for all
# nodes, so those that place a node are replaced.
# shellcheck disable=SC2034 # The caller reads it.
wf_replace_flags() {
  local launcher before kept after count backend ours=()
  wf_read_launcher "$@"
  case $launcher in
    torchrun)
      ours=(--nnodes="$WF_NODES" --node_rank="$WF_NODE_RANK")
      ours+=(--master_addr="$PET_MASTER_ADDR" --master_port="$PET_MASTER_PORT")
      case $backend in
        static) ;;
        c10d) ours+=(--rdzv_endpoint="$PET_RDZV_ENDPOINT" --rdzv_id="$WF_JOB.$PET_MASTER_PORT") ;;
        *) WF_COMMAND=("$@") && return ;; # The nodes meet at a server of the user's.
      esac
      ;;
    accelerate)
      ours=(--num_machines="$WF_NODES" --machine_rank="$WF_NODE_RANK")
      ours+=(--main_process_ip="$PET_MASTER_ADDR" --main_process_port="$PET_MASTER_PORT")
      ours+=(--deepspeed_multinode_launcher=standard)
      ;;
    deepspeed)
      # Even without ssh, it counts the nodes and their GPUs from a file.
      local host hostfile=$WF_LAUNCHES/hosts.$PET_MASTER_PORT.$WF_NODE_RANK
      for host in $WF_HOSTS; do echo "$host slots=${SLURM_GPUS_ON_NODE:-1}"; done >"$hostfile"
      ours=(--no_ssh --hostfile="$hostfile" --num_nodes="$WF_NODES" --node_rank="$WF_NODE_RANK")
      ours+=(--master_addr="$PET_MASTER_ADDR" --master_port="$PET_MASTER_PORT")
      ;;
  esac
  WF_COMMAND=("${before[@]}" "${ours[@]}" "${kept[@]}" "${after[@]}")
}

# Splits a command into the words `before` the launcher's flags, the flags that are `kept`, and
# the program `after` them. Also sets `launcher`, its node `count` and its `backend`.
wf_read_launcher() {
  launcher='' before=() kept=() count=${PET_NNODES:-1} backend=${PET_RDZV_BACKEND:-static}
  while (($#)) && [[ ! $launcher ]]; do
    before+=("$1")
    case ${1##*/} in
      torchrun | *torch.distributed.run | *torch.distributed.launch) launcher=torchrun ;;
      launch | accelerate-launch | accelerate.commands.launch) launcher=accelerate ;;
      deepspeed) launcher=deepspeed ;;
    esac
    shift
  done
  while [[ ${1-} == -?* && $1 != -- ]]; do
    wf_read_launcher_flag "$@"
    shift "$REPLY"
  done
  after=("$@")
}

# Reads the first flag, and sets REPLY to the number of its words. A variable that was empty in the
# step's shell can have left a flag without its value, so the next word must look like one.
wf_read_launcher_flag() {
  local name=${1%%=*} value=${1#*=}
  local bare='^(m|q|module|no-py.*|run-p.*|stand.*|use-.*|virtual-local-rank|cpu|debug|tpu|multi-gpu|quiet'
  bare+='|same-network|no-local-rank|no-ssh.*|force-multi|save-pid|bind-cores-to-rank'
  bare+='|elastic-training|enable-cpu-affinity)$'
  name=${name#-} name=${name#-} name=${name//_/-} REPLY=1
  if [[ $1 == -[A-Za-z]?* ]]; then # A letter with its value, such as -r3.
    name=${1:1:1}
  elif [[ $1 != *=* ]]; then
    value=
    if (($# > 2)) && [[ ! $name =~ $bare && $2 != -* && $2 != *.py ]]; then value=$2 REPLY=2; fi
  fi
  case $name in
    nn* | num-n* | num-m*) count=$value ;;
    stand*) ;;
    node-* | machine-r* | master-* | main-process-* | rdzv-[ei]* | hostfile | H | no-ssh | deepspeed-multinode-l*) ;;
    rdzv-b*) backend=$value ;&
    *) kept+=("${@:1:REPLY}") ;;
  esac
}
