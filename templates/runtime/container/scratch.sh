# shellcheck shell=bash
# requires: runtime/container/config store/leg

# Sets WF_SCRATCH to a folder for the writable root. Several nodes need it on the shared disk.
wf_make_scratch() {
  local folder=$WF_LEG machine
  if ((${SLURM_JOB_NUM_NODES:-1} == 1)); then
    wf_expand_folder "${WF_CONFIGURED_SCRATCH:-${TMPDIR:-/tmp}}" || return
    folder=$REPLY
  fi
  if ! mkdir -p "$folder" || ! WF_SCRATCH=$(mktemp -d "$folder/wf2slurm-container.XXXXXX"); then
    wf_error "cannot write to $folder; set \`scratch\` under [container] in the config"
    return 1
  fi
  machine=$HOSTNAME/$(readlink /proc/self/ns/pid)
  echo "$$ $machine" >"$WF_SCRATCH/owner"
  wf_remove_abandoned_roots "$folder" "$machine"
}

# A job that Slurm kills has no time to delete gigabytes, so the next one on that node does it.
wf_remove_abandoned_roots() {
  local folder=$1 this_machine=$2 root pid machine
  for root in "$folder"/wf2slurm-container.*; do
    [[ -O $root && ! -L $root ]] || continue
    read -r pid machine 2>/dev/null <"$root/owner" || continue
    if [[ $machine == "$this_machine" && ! -e /proc/$pid ]]; then
      wf_remove_scratch "$root"
    fi
  done
}

# The owner goes last, in case this is cut short too.
wf_remove_scratch() {
  wf_remove "$1"/{root,overlay}
  wf_remove "$1"
}
