# shellcheck shell=bash

# Slurm has several flags for GPUs, and refuses or ignores a second one. Here the last one counts.
WF_GPU_FLAGS=()
declare -A WF_GPUS_ASKED=() # The last value of each flag that bears on GPUs, by its long name.

# find_gpu_flags FLAG...: given all of a job's flags, its header's first, sets WF_GPU_FLAGS to those
# that must follow them for only the last request to hold.
find_gpu_flags() {
  local last name value card count nodes
  read_gpu_flags "$@"
  last=${WF_GPUS_ASKED[last]-} nodes=${WF_GPUS_ASKED[nodes]-1}
  WF_GPU_FLAGS=()
  [[ $last ]] || return 0
  value=${WF_GPUS_ASKED[$last]} count=${WF_GPUS_ASKED[$last]##*:}
  card=${value%"$count"}

  # Nothing takes --gpus-per-node back so far that Slurm 26.05 would accept --gres=gpu beside it.
  if [[ $last == gres && ${WF_GPUS_ASKED[gpus-per-node]-} ]]; then
    last='gpus-per-node'
  fi
  if [[ $last != gres && ${WF_GPUS_ASKED[gres]-} ]]; then
    WF_GPU_FLAGS+=("--gres=${WF_GPUS_ASKED[other-gres]:-none}")
  fi
  for name in gpus gpus-per-node gpus-per-socket gpus-per-task; do
    if [[ $name == "$last" ]]; then
      WF_GPU_FLAGS+=("--$name=$value")
    elif [[ ${WF_GPUS_ASKED[$name]-} ]]; then
      WF_GPU_FLAGS+=("--$name=${card}0")
    fi
  done

  if [[ $last == gpus-per-task && -z ${WF_GPUS_ASKED[tasks]-} ]]; then
    WF_GPU_FLAGS+=(--ntasks-per-node=1)
  elif [[ $last == gpus && "$count $nodes" =~ ^[1-9][0-9]*\ [1-9][0-9]*$ ]] && ((nodes > 1 && count % nodes == 0)); then
    # Slurm would spread them unevenly, and launchers start as many workers on each node.
    WF_GPU_FLAGS+=("--gpus-per-node=$card$((count / nodes))")
  fi
}

read_gpu_flags() {
  local name value
  WF_GPUS_ASKED=()
  while (($#)); do
    case $1 in
      --*=*) name=${1%%=*} value=${1#*=} ;;
      -[GNn]?*) name=${1:0:2} value=${1:2} ;;
      *) name=$1 value=${2-} ;;
    esac
    shift
    case $name in
      -N | --nodes) WF_GPUS_ASKED[nodes]=$value ;;
      -n | --ntasks | --ntasks-per-node) WF_GPUS_ASKED[tasks]=$value ;;
      -G) WF_GPUS_ASKED[gpus]=$value WF_GPUS_ASKED[last]=gpus ;;
      --gpus | --gpus-per-node | --gpus-per-socket | --gpus-per-task)
        WF_GPUS_ASKED[${name#--}]=$value WF_GPUS_ASKED[last]=${name#--}
        ;;
      --gres) read_gres "$value" ;;
    esac
  done
}

# A --gres without GPUs replaces only an earlier --gres.
read_gres() {
  local gres=$1 items item others=''
  IFS=, read -ra items <<<"$gres"
  WF_GPUS_ASKED[gres]=''
  [[ ${WF_GPUS_ASKED[last]-} != gres ]] || WF_GPUS_ASKED[last]=''
  for item in "${items[@]}"; do
    if [[ $item == gpu || $item == gpu:* ]]; then
      [[ $item =~ :[0-9]+$ ]] || item+=:1
      WF_GPUS_ASKED[gres]=${item#gpu:} WF_GPUS_ASKED[last]=gres
    else
      others+=,$item
    fi
  done
  WF_GPUS_ASKED[other-gres]=${others#,}
}
