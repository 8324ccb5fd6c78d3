# shellcheck shell=bash

# What the job's `container` asks for.
declare -A WF_CONTAINER_ENV=() WF_CONTAINER_OPTIONS=()
WF_IMAGE=
WF_VOLUMES=() # As Docker writes them.

# All that a container takes from the host: its share of the node, and the way out to the network.
WF_DEVICE_VARIABLES='CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ASCEND_RT_VISIBLE_DEVICES'
WF_DEVICE_VARIABLES+=' GPU_DEVICE_ORDINAL ZE_AFFINITY_MASK'
# shellcheck disable=SC2206 # One word for each name.
WF_HOST_VARIABLES=($WF_DEVICE_VARIABLES PET_MASTER_PORT {http,https,no}_proxy {HTTP,HTTPS,NO}_PROXY)

wf_ask_for_image() { WF_IMAGE=${1#docker://}; }
wf_ask_for_volume() { WF_VOLUMES+=("$1"); }
wf_ask_for_host_variable() { WF_HOST_VARIABLES+=("$1"); }
wf_ask_for_variable() { WF_CONTAINER_ENV["$1"]=$2; }
wf_ask_for_option() { WF_CONTAINER_OPTIONS["$1"]=$2; }

# Any user but root becomes the one who submitted the job.
wf_container_wants_root() {
  local user=${WF_CONTAINER_OPTIONS[user]:-root}
  [[ ${user%%:*} == root || ${user%%:*} == 0 ]]
}

wf_container_has_gpus() {
  if [[ ${SLURM_JOB_ID-} ]]; then
    [[ ${SLURM_JOB_GPUS-}${SLURM_GPUS_ON_NODE-} ]]
  else
    [[ -e /dev/nvidiactl || -e /dev/kfd ]]
  fi
}
