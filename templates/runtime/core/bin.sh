# shellcheck shell=bash
# requires: runtime/core/hooks runtime/core/shell

# WF_BIN is the folder of our own commands, which comes first on the steps' PATH.
WF_BIN_HAS_MOVED=

wf_set_bin() { WF_BIN=$1; }

# wf_add_commands NAME...: makes the standard input a command under each name.
wf_add_commands() {
  local text name files=()
  IFS= read -rN 100000000 text
  for name; do
    files+=("$WF_BIN/$name")
    printf %s "$text" >"$WF_BIN/$name"
  done
  chmod +x "${files[@]}"
  if [[ -s ${files[0]} && ! -x ${files[0]} && -z $WF_BIN_HAS_MOVED ]]; then
    wf_move_bin "$1"
  fi
}

# The wrappers of Slurm's commands are of no use on a PATH that lacks those commands.
wf_bin_is_needed() {
  local file
  for file in "$WF_BIN"/*; do
    case ${file##*/} in
      sbatch | salloc | srun) hash "${file##*/}" 2>/dev/null && return ;;
      *) [[ -e $file ]] && return ;;
    esac
  done
  return 1
}

# A shell passes over the commands in a folder that is mounted noexec, and says nothing.
wf_move_bin() {
  local sample=$1 parent folder parents=("${HOME-}")
  WF_BIN_HAS_MOVED=yes
  # Other nodes do not see this one's /tmp.
  ((${SLURM_JOB_NUM_NODES:-1} > 1)) || parents=("${TMPDIR:-/tmp}" "${HOME-}")
  for parent in "${parents[@]}"; do
    folder=$(mktemp -d "$parent/.wf2slurm-bin.XXXXXX" 2>/dev/null) || continue
    if cp "$WF_BIN"/* "$folder" && [[ -x $folder/$sample ]]; then
      WF_BIN=$folder
      wf_add_hook end wf_remove_bin
      return
    fi
    wf_remove "$folder"
  done
  wf_warn "no program can run from the state folder or from ${parents[*]}, so steps get srun, sbatch and \
sudo as they are, and no wf-each-node. Set WF2SLURM_STATE to a folder that is not mounted noexec."
}

wf_remove_bin() { wf_remove "$WF_BIN"; }
