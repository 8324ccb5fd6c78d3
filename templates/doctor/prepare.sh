# shellcheck shell=bash
# shellcheck disable=SC2317,SC2329 # These are called by name, or by the runtime's own functions.

# What a job does before its steps, for `wf2slurm doctor` on this machine and on a node.

wf_error() { echo "$1"; }
wf_die() { exit 1; }
wf_say() { :; }
wf_run_foreign() { "$@"; }

probe_module() {
  if ! wf_find_module_command; then
    echo "there is no \`module\` command"
    return 1
  fi
  wf_load_module "$1"
}

probe_variable() { export "${1?}"; }

probe_setup() {
  cd "$WF_TEMP" && printf '%s\n' "$1" >setup.sh || return
  # shellcheck source=/dev/null
  source ./setup.sh
  local status=$?
  set +eu
  return "$status"
}

probe_runtime() {
  case $1 in
    pyxis) [[ $(srun --help) == *--container-image* ]] ;;
    apptainer) type -P apptainer || type -P singularity ;;
    *) type -P "$1" ;;
  esac >/dev/null
}
