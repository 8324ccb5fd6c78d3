# shellcheck shell=bash
# requires: driver/options driver/tree store/tries

# Whether a leg has GPUs, once the late flags in WF_LEG_FLAGS are added to its header.
has_gpus() {
  local place=$1 flag gpus=${WF_LEG_GPUS[${WF_SPEC_OF[$1]}]}
  for flag in "${WF_LEG_FLAGS[@]}"; do
    case $flag in
      --gres=none | --gres=*:0) gpus=0 ;;
      --gres=* | --gpus*) gpus=1 ;;
    esac
  done
  ((gpus > 0))
}

# Sets WF_MORE_FLAGS to what a leg asks for beyond its header: its late flags, then the user's.
find_more_flags() {
  local place=$1 given=${WF_MANIFEST[sbatch-flags]}
  read_late_flags "$place"
  ! has_gpus "$place" || given+=" ${WF_MANIFEST[sbatch-gpu-flags]}"
  split_words "$given"
  WF_MORE_FLAGS=("${WF_LEG_FLAGS[@]}" "${WF_WORDS[@]}")
}
