# shellcheck shell=bash
# shellcheck disable=SC2317,SC2329 # The runtime's own functions come first, and use these.

# Tells `wf2slurm doctor` and `report` where a run would be stored, with the functions that store it.
# The arguments are the repository's folder and the config's `state`.

wf_die() {
  printf '%s\n' "$1" >&2
  exit 1
}

# Prints the state folder, the folder of the runs and the user's private one, each with a NUL after it.
print_folders() {
  local top=$1 WF_CONFIGURED_STATE=$2
  if (wf_find_repository "$top") 2>/dev/null; then
    wf_find_repository "$top"
  else
    # `doctor` checks the state folder also before there is a repository.
    WF_TOP=$top WF_REPOSITORY=local
  fi
  wf_find_state
  printf '%s\0' "$WF_STATE" "$WF_RUNS" "$WF_HOME"
}

# As in a run, patterns count bytes.
LC_ALL=C
set -u
print_folders "$@"
