# shellcheck shell=bash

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
  local root pid machine
  for root in "$1"/wf2slurm-container.*; do
    [[ -O $root && ! -L $root ]] || continue
    read -r pid machine 2>/dev/null <"$root/owner" || continue
    [[ $machine != "$2" || -e /proc/$pid ]] || wf_remove_scratch "$root"
  done
}

# The owner goes last, in case this is cut short too.
wf_remove_scratch() {
  wf_remove "$1"/{root,overlay}
  wf_remove "$1"
}
