# shellcheck shell=bash
# requires: runtime/actions/run

# pytorch/test-infra's setup-nvidia, less the driver, which the node has.
wf_action_setup_nvidia() {
  local found=false
  if [[ $(wf_action_run sh 'nvidia-smi -L' 2>/dev/null) == *'GPU '[0-9]* ]]; then
    found=true
    wf_export GPU_FLAG '--gpus all -e NVIDIA_DRIVER_CAPABILITIES=all'
  fi
  wf_export HAS_NVIDIA_GPU "$found"
  wf_out has-nvidia "$found"
}
