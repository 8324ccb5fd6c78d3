# shellcheck shell=bash
# shellcheck disable=SC2317,SC2329 # The checks are called by name, and the runtime's functions use the rest.

# The job of `wf2slurm doctor --probe`. The last lines, which wf2slurm adds, set WF_URL, WF_RUNTIME,
# WF_FLAGS and WF_PREPARATIONS, and call probe_node. A check that fails says why on its last line.

WF_STATUS_WITHOUT_REPORT=64

wf_warn() { :; }
wf_container_wants_root() { :; }

node_commands() {
  local name missing=()
  for name in sbatch squeue scancel scontrol srun; do
    type -P "$name" >/dev/null || missing+=("$name")
  done
  echo "not on PATH: ${missing[*]}"
  ((${#missing[@]} == 0))
}

node_submit() { timeout 30 sbatch --test-only "${WF_FLAGS[@]}" --wrap=true; }

# Every job needs git, which follows the site's proxy. That there is no repository is an answer too.
node_internet() {
  local said
  said=$(LC_ALL=C GIT_TERMINAL_PROMPT=0 GIT_ASKPASS=true \
    timeout 15 git -c credential.helper= ls-remote "$WF_URL" 2>&1)
  case $? in
    0) return 0 ;;
    124) said='no answer in 15 s' ;;
    128) [[ $said == *'unable to access'* ]] || return 0 ;;
  esac
  echo "$said"
  return 1
}

# A line must be in the log, masked, while the filter's input is still open.
node_log() {
  local log=$WF_TEMP/log
  WF_LOG_PATIENCE=20
  # shellcheck disable=SC2094 # The copy shows what the log held at that moment.
  (
    wf_start_log
    wf_mask sesame
    echo 'open sesame'
    wf_flush_log || echo "$WF_LOG_PROBLEM" >"$log.problem"
    cp "$log" "$log.live"
  ) >"$log" 2>&1
  [[ $(<"$log.live") != *'open ***'* || -e $log.problem ]] || return 0
  cat "$log.problem" "$log.live" 2>/dev/null
  return 1
}

node_gpu() {
  local cards
  if type -P nvidia-smi >/dev/null; then
    cards=$(timeout 30 nvidia-smi -L 2>&1)
    echo "nvidia-smi: ${cards%%$'\n'*}"
    [[ $cards == *'GPU '[0-9]* ]]
  else
    echo "there is no nvidia-smi, and no /dev/kfd of AMD's"
    [[ -r /dev/kfd ]]
  fi
}

node_engine() {
  local i
  for ((i = 0; i < ${#WF_PREPARATIONS[@]}; i += 2)); do
    "probe_${WF_PREPARATIONS[i]}" "${WF_PREPARATIONS[i + 1]}" || return
  done
  if ! probe_runtime "$WF_RUNTIME"; then
    echo 'it is not installed there'
    return 1
  fi
  if [[ $WF_RUNTIME == pyxis ]]; then
    enroot version
  else
    start_container "$(type -P "$WF_RUNTIME" || type -P singularity)"
  fi
}

# The image is this node's own sh with its libraries, so that nothing is pulled.
start_container() {
  local program=$1 root=$WF_TEMP/root libraries
  mapfile -t libraries < <(ldd /bin/sh | grep -o '/[^ ]*')
  mkdir -p "$root"/{dev,etc,proc,sys,tmp} "$WF_TEMP/.container"
  touch "$root"/etc/{group,hosts,passwd,resolv.conf}
  cp --parents --dereference /bin/sh "${libraries[@]}" "$root" || return
  wf_choose_identity "$program" --writable "$root"
}

# probe_node REPORT CHECK...: writes a line for each check, `passed` or `failed DETAIL`. Where the
# report is out of reach, only the exit status gets back, so it has a bit for each check that failed.
probe_node() {
  local report=$1 check lines=() failed=0 bit=1
  shift
  WF_TEMP=$(mktemp -d) || WF_TEMP=$(mktemp -d -p /tmp) || exit
  trap 'rm -rf "$WF_TEMP"' EXIT
  trap 'exit 1' TERM
  for check; do
    if ("node_$check") </dev/null &>"$WF_TEMP/said"; then
      lines+=(passed)
    else
      lines+=("failed $(grep . "$WF_TEMP/said" | tail -n 1)")
      ((failed += bit))
    fi
    ((bit *= 2))
  done
  if [[ -e $report ]] && printf '%s\n' "${lines[@]}" >"$report"; then
    exit 0
  fi
  exit $((WF_STATUS_WITHOUT_REPORT + failed))
}
