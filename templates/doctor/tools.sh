# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154,SC2317,SC2329 # The actions' own functions come first, and use these.

# Looks for what a setup action needs, with the action's own functions. It installs nothing.

declare -A WF_INPUTS=()
WF_WOULD_DOWNLOAD=3 # A status.

wf_in() { REPLY=${WF_INPUTS[${1,,}]:-${2-}}; }
wf_out() { :; }
wf_export() { :; }
wf_warn() { :; }
wf_action_run() { sh -c "$2"; }

# The subject is quoted words: ACTION CONDA_ENVIRONMENT [INPUT=VALUE]...
probe_tool() {
  local status
  eval "set -- $1"
  (look_for_tool "$@")
  status=$?
  if ((status == WF_WOULD_DOWNLOAD)); then
    wf_verdict=download
  fi
  return "$status"
}

look_for_tool() {
  local action=$1 environment=$2 input
  for input in "${@:3}"; do
    WF_INPUTS[${input%%=*}]=${input#*=}
  done
  # What follows the semicolon is advice, and `doctor` has its own.
  wf_die() { echo "${1%%;*}" && exit 1; }
  wf_conda "$environment" &>/dev/null
  cd "$WF_TOP" || return
  case $action in
    setup_python) look_for_pythons ;;
    setup_uv) look_for_uv ;;
    *conda* | *mamba) wf_conda_find conda || wf_die 'there is no conda, mamba or micromamba' ;;
    *) "wf_action_$action" ;;
  esac
}

look_for_pythons() {
  local wanted versions
  wf_in python-version
  # A step may yet write the file.
  versions=${REPLY:-$(wf_tool_python_version_file)} || versions=
  while read -r wanted; do
    has_python "$wanted" && continue
    local lack="there is no Python ${wanted:+$wanted }with its venv module"
    if [[ ${WF_INPUTS[follows-uv]-} ]] || type -P uv >/dev/null || wf_conda_find conda; then
      would_download "$lack"
    fi
    wf_die "$lack, and no uv or conda to install it"
  done <<<"$versions"
}

has_python() {
  local wanted=$1 version python
  while read -r version python; do
    if wf_tool_is_python "$version" "$wanted" && "$python" -Ic 'import ensurepip, venv' &>/dev/null; then
      return 0
    fi
  done < <(wf_tool_list_pythons "$wanted")
  return 1
}

look_for_uv() {
  local wanted
  wf_in version
  wanted=${REPLY:-$(wf_tool_uv_version_file)} || wanted=
  [[ $wanted != latest* ]] || wanted=
  wf_tool_find_uv "$wanted" >/dev/null && return
  local lack="there is no uv${wanted:+ $wanted}"
  if python3 -m pip --version &>/dev/null || wf_conda_find conda; then
    would_download "$lack"
  fi
  wf_die "$lack, and no pip or conda to install it"
}

would_download() {
  echo "$1, so each job would download it, which fails on a node without internet"
  exit "$WF_WOULD_DOWNLOAD"
}
