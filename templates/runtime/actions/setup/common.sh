# shellcheck shell=bash
# requires: runtime/uses runtime/conda runtime/preamble

# Runs an action's function as a step is run, so that in a container it sets up the container.
wf_run_beside_steps() {
  local wf_function=$1
  mkdir -p "$WF_TEMP/.tools/$WF_STEP_COUNT"
  wf_print_tool_script "$wf_function" >"$WF_STEP_FILES.sh"
  wf_inside "$WF_STEP_FILES.sh"
  # It gets conda's functions from BASH_ENV, which a bash in POSIX mode would not read.
  wf_set_program "$WF_STEP_FILES.sh" env -u POSIXLY_CORRECT bash "$REPLY"
  set +e
  wf_launch
}

# The function can use every one named wf_tool_*, and WF_TOOL is a folder of its own. What a
# workflow may cache goes in WF_TOOL_CACHE, under a name that is the same in every job.
# A function that runs on the host beside a container is given the host's name for that folder.
wf_print_tool_script() {
  local function=$1 host_folder=${2-}
  wf_inside "$WF_TEMP/.tools/$WF_STEP_COUNT"
  WF_TOOL=${host_folder:-$REPLY}
  WF_TOOL_CACHE=${WF_TOOL%/_temp/*}/_tool
  wf_print_preamble
  declare -p WF_INPUTS WF_TOKEN WF_TOOL WF_TOOL_CACHE
  wf_inside "$WF_STEP_FILES"
  printf 'WF_STEP_FILES=%q\n' "$REPLY"
  # shellcheck disable=SC2046 # One word for each function.
  declare -f wf_{in,out,export,add_path,write_entry,say,warn,die} $(compgen -A function wf_tool_)
  echo "wf_tool_start; $function"
}

# The programs that it starts are the user's, so they get the user's locale.
wf_tool_start() {
  set -e -o pipefail
  if [[ ${WF_USER_VARIABLES[LC_ALL]+set} ]]; then
    export LC_ALL=${WF_USER_VARIABLES[LC_ALL]}
  fi
}

# wf_tool_create PREFIX PACKAGE...: a conda environment, made from the cache if there is no network.
wf_tool_create() {
  local command=create
  if [[ -d $1/conda-meta ]]; then # `create` would delete what is there.
    (($# > 1)) || return 0
    command=install
  fi
  wf_conda_call conda "$command" --quiet --yes --prefix "$@" ||
    wf_conda_call conda "$command" --offline --quiet --yes --prefix "$@"
}

# wf_tool_satisfies VERSION RANGE: RANGE is such as 3.11, 3.x, ^0.5, '>=3.9 <3.12' or '~=3.10'.
wf_tool_satisfies() {
  local range=$2 operator bound
  local clause='^[ ,]*(>=|<=|==|!=|~=|[<>=~^])? *v?([0-9]+(\.[0-9]+)*)(\.[xX*])*(.*)'
  if [[ $range == *'||'* ]]; then
    wf_tool_satisfies "$1" "${range%%||*}" || wf_tool_satisfies "$1" "${range#*||}"
    return
  fi
  [[ $range != *' - '* ]] || range=">=${range/ - / <=}"
  while [[ $range =~ $clause ]]; do
    operator=${BASH_REMATCH[1]} bound=${BASH_REMATCH[2]} range=${BASH_REMATCH[5]}
    wf_tool_meets "$1" "$operator" "$bound" || return
  done
  [[ ${range//[ x*]/} == '' ]]
}

# wf_tool_meets VERSION OPERATOR BOUND: compares as many numbers as BOUND has.
wf_tool_meets() {
  local have want same=0 order=0
  IFS=. read -ra have <<<"${1%%[^0-9.]*}"
  IFS=. read -ra want <<<"$3"
  while ((same < ${#want[@]})); do
    order=$((10#${have[same]:-0} - 10#${want[same]}))
    ((order == 0)) || break
    same=$((same + 1))
  done
  case $2 in
    '' | = | ==) ((order == 0)) ;;
    '!=') ((order != 0)) ;;
    '>') ((order > 0)) ;;
    '<') ((order < 0)) ;;
    '>=') ((order >= 0)) ;;
    '<=') ((order <= 0)) ;;
    '~=') ((order >= 0 && same >= ${#want[@]} - 1)) ;;
    '~') ((order == 0 || (order > 0 && same >= 2))) ;;
    '^') ((order == 0 || (order > 0 && same >= (want[0] == 0 ? 2 : 1)))) ;;
  esac
}

# wf_tool_setting FILE KEY: prints the value on a line `KEY = "value"`, `KEY: value` or `KEY value`.
wf_tool_setting() {
  local line pattern="^ *$2( *[=:] *| +)[\"']?([^\"'#"$'\r'"]*[^\"'# "$'\r'"])"
  [[ -f $1 ]] || return 0
  while IFS= read -r line || [[ $line ]]; do
    if [[ $line =~ $pattern ]]; then
      echo "${BASH_REMATCH[2]}"
      return
    fi
  done <"$1"
}

# wf_tool_toml_keys FILE: prints a line `TABLE.KEY VALUE` for each short string, and `TABLE. ` for each table.
wf_tool_toml_keys() {
  [[ -f $1 ]] || return 0
  LC_ALL=C awk '
    function name(text) { gsub(/[][ \t"\047]/, "", text); return text }
    { sub(/^\357\273\277/, ""); sub(/\r$/, "") }
    gsub(/"""|\047\047\047/, "&") % 2 { is_in_text = !is_in_text; next }
    is_in_text || /^[ \t]*#/ { next }
    /^[ \t]*\[[^,=]*\][ \t]*(#.*)?$/ { sub(/#.*/, ""); table = name($0) "."; print table, ""; next }
    match($0, /^[^=]*=[ \t]*["\047]/) {
      value = substr($0, RLENGTH + 1)
      print table name(substr($0, 1, index($0, "=") - 1)), substr(value, 1, index(value, substr($0, RLENGTH, 1)) - 1)
    }' <"$1"
}

# wf_tool_toml FILE TABLE.KEY
wf_tool_toml() { wf_tool_toml_keys "$1" | awk -v key="$2" '$1 == key { print substr($0, length(key) + 2) }'; }

# Fails the step if an input asks for another processor than this machine's.
wf_tool_check_architecture() {
  wf_in "$1" "$HOSTTYPE"
  case ${REPLY,,}:$HOSTTYPE in
    x64:x86_64 | amd64:x86_64 | arm64:aarch64 | "$HOSTTYPE:$HOSTTYPE") ;;
    *) wf_die "\`$1\` is $REPLY, but $HOSTNAME is $HOSTTYPE" ;;
  esac
}
