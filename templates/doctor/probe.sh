# shellcheck shell=bash
# shellcheck disable=SC2034,SC2317,SC2329 # The runtime's own functions come first, and use these.

# Answers `wf2slurm doctor` with the functions that a job would use. The arguments are a scratch
# folder, the state folder, the repository, and then pairs of KIND and SUBJECT. Each pair gets a
# line on stdout: `VERDICT DETAIL`. The verdict is `found`, `missing`, `download` for a tool that
# the job would fetch, or `unset` for a path with a variable that has no value.

wf_pull_once() { exit 1; }

expand_path() {
  if ! wf_expand_folder "$1"; then
    wf_verdict='unset'
    return 1
  fi
}

probe_conda() (
  wf_conda ''
  if ! wf_conda_find conda; then
    echo 'there is no conda, mamba or micromamba'
    return 1
  fi
  wf_conda_call conda activate "$1" &>/dev/null
)

probe_node() (
  local environment=$1
  wf_conda "$environment" &>/dev/null
  type -P node >/dev/null
)

probe_path() {
  expand_path "$1" || return
  [[ -r $REPLY ]] && return
  [[ ! -e $REPLY ]] || echo 'you may not read it'
  return 1
}

probe_mirror() {
  local folder=$1
  [[ ! -e $1/.git ]] || folder+=/.git
  git --git-dir="$folder" rev-parse --git-dir &>/dev/null
}

probe_cache() {
  WF_CONFIGURED_CACHE=$1
  expand_path "$1" || return
  until [[ -e $REPLY ]]; do
    REPLY=$(dirname "$REPLY")
  done
  [[ -d $REPLY && -w $REPLY ]]
}

# The subject is `ENGINE SOURCE`.
probe_pulled() (
  mkdir() { :; }
  WF_ENGINE=${1%% *}
  wf_cache_image "${1#* }"
)

probe_all() {
  local wf_status wf_verdict wf_detail
  WF_STATE=$1
  WF_TOP=$(realpath "$2")
  shift 2
  while (($#)); do
    wf_verdict=missing
    # Inside an `if`, the `set -e` of a `setup` would have no effect.
    "probe_$1" "$2" </dev/null &>"$WF_TEMP/said"
    wf_status=$?
    if ((wf_status == 0)); then
      wf_verdict=found
    fi
    wf_detail=$(awk 'NF { print; exit }' "$WF_TEMP/said")
    echo "$wf_verdict $wf_detail"
    shift 2
  done
}

WF_TEMP=$1
probe_all "${@:2}"
