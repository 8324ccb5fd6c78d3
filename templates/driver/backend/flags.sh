# shellcheck shell=bash
# requires: driver/options driver/tree driver/backend/gpu-flags driver/backend/header store/run store/tries

# Whether a leg has GPUs, once the late flags in WF_LEG_FLAGS are added to its header.
has_gpus() {
  local place=$1 flag gpus=${WF_LEG_GPUS[${WF_SPEC_OF[$1]}]}
  for flag in "${WF_LEG_FLAGS[@]}"; do
    case $flag in
      --gres=none | --gres=*:0 | --gpus*[=:]0) gpus=0 ;;
      --gres=* | --gpus*) gpus=1 ;;
    esac
  done
  ((gpus > 0))
}

# find_more_flags PLACE [TEXT]: sets WF_MORE_FLAGS to what a leg asks for beyond its header: its late
# flags, then the user's, then those in the text.
find_more_flags() {
  local place=$1 text=${2-} given=${WF_MANIFEST[sbatch-flags]}
  read_late_flags "$place"
  ! has_gpus "$place" || given+=" ${WF_MANIFEST[sbatch-gpu-flags]}"
  split_words "$given $text"
  WF_MORE_FLAGS=("${WF_LEG_FLAGS[@]}" "${WF_WORDS[@]}")

  if [[ " ${WF_MORE_FLAGS[*]}" =~ \ (-G|--gpus|--gres) ]]; then
    find_script "${WF_SPEC_OF[$place]}"
    read_header "$REPLY"
    find_gpu_flags "${WF_HEADER[@]}" "${WF_MORE_FLAGS[@]}"
    WF_MORE_FLAGS+=("${WF_GPU_FLAGS[@]}")
  fi
}
