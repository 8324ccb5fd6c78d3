# shellcheck shell=bash

# Contexts are one flat table, keyed by a version of the context and a path in lower case.
# WF_RECORDS has the same values in order, for the evaluator.
# A value is tainted if it is a secret, or text that outsiders can write.
declare -A WF_VALUES=() WF_TYPES=() WF_TAINTS=() WF_RECORDS=() WF_VERSION=()
declare -A WF_ENV=() WF_ENV_TAINTS=()
WF_STEP_ENV=() # name, value, taint, name, ...
WF_SECRETS=()
WF_VERSIONS=0
WF_STATUS=success
WF_ACTION_STATUS=

# wf_set PARENT KEY VALUE [TAINT] [string|boolean|number|json]
wf_set() {
  local root=${1%%.*} taint=${4:-0} type=${5:-string} kind=json
  [[ $root != - ]] || root=$2
  local version=${WF_VERSION[$root]-} path=${1,,}.${2,,}
  if [[ $type != json ]]; then
    WF_VALUES[$version$path]=$3
    WF_TYPES[$version$path]=$type
    WF_TAINTS[$version$path]=$taint
  fi
  [[ $type != string ]] || kind=string
  [[ $path != github.event && $path != github.event.* ]] || root=event
  WF_RECORDS[$version$root]+="$kind ${#3} $taint $1 $2"$'\n'"$3"$'\n'
}

# Starts a context afresh. Its earlier version stays, for whoever returns to it.
wf_new_context() {
  WF_VERSION[$1]=$((++WF_VERSIONS)):
  wf_set - "$1" '{}' 0 json
}

wf_set_secret() {
  WF_SECRETS+=("$2")
  wf_set secrets "$1" "$2" 1
  [[ ${1^^} != GITHUB_TOKEN ]] || wf_set github token "$2" 1
}

# Sets REPLY, WF_TYPE and WF_TAINT to a plain path's value, and fails if there is none.
wf_look_up() {
  local path=${1,,} i
  REPLY='' WF_TYPE=null WF_TAINT=0
  if [[ $path == env.* ]]; then
    for ((i = ${#WF_STEP_ENV[@]} - 3; i >= 0; i -= 3)); do
      [[ ${WF_STEP_ENV[i]} == "${1:4}" ]] || continue
      REPLY=${WF_STEP_ENV[i + 1]} WF_TYPE=string WF_TAINT=${WF_STEP_ENV[i + 2]}
      return 0
    done
    path=${1:4}
    [[ ${WF_ENV[$path]+set} ]] || return 0
    REPLY=${WF_ENV[$path]} WF_TYPE=string WF_TAINT=${WF_ENV_TAINTS[$path]}
  else
    path=${WF_VERSION[${path%%.*}]-}$path
    [[ ${WF_VALUES[$path]+set} ]] || return 1
    REPLY=${WF_VALUES[$path]} WF_TYPE=${WF_TYPES[$path]} WF_TAINT=${WF_TAINTS[$path]}
  fi
}

wf_get() { wf_look_up "$1" || true; }

# Inside a composite action, success() and failure() follow the action's own steps.
wf_status_is() {
  case $1 in
    cancelled) [[ $WF_STATUS == cancelled ]] ;;
    success) [[ $WF_STATUS != cancelled && ${WF_ACTION_STATUS:-$WF_STATUS} == success ]] ;;
    failure) [[ ${WF_ACTION_STATUS:-$WF_STATUS} == failure ]] ;;
  esac
}

# wf_evaluate text|test EXPRESSION: sets REPLY, WF_TYPE and WF_TAINT, or logs an error and fails.
wf_evaluate() {
  local expression=${2,,} path='^[a-z_][a-z0-9_-]*(\.[a-z_][a-z0-9_-]*)+$'
  REPLY=false WF_TYPE=boolean WF_TAINT=0
  case $expression in
    true | 'always()') REPLY=true ;;
    false) ;;
    'success()' | 'failure()' | 'cancelled()') ! wf_status_is "${expression%()}" || REPLY=true ;;
    '!cancelled()') wf_status_is cancelled || REPLY=true ;;
    *)
      if ! { [[ $expression =~ $path ]] && wf_look_up "$2"; } && [[ ${WF_EVALUATOR-} ]]; then
        wf_ask_evaluator "$1" "$2"
        return
      fi
      [[ $expression =~ $path ]] || wf_die "this script has no evaluator for: $2"
      [[ $1 == test ]] || return 0
      case $WF_TYPE:$REPLY in
        null: | string: | boolean:false | number:0) REPLY=false ;;
        *) REPLY=true ;;
      esac
      ;;
  esac
  return 0
}

# Splits a template into WF_PIECES: text, expression, text, ..., text.
wf_split() {
  local rest=$1 text expression="^ *(([^'} ]|'[^']*'| +[^'} ]| +'[^']*')*) *\}\}"
  WF_PIECES=()
  while [[ $rest == *'${{'* ]]; do
    text=${rest%%'${{'*}
    [[ ${rest:${#text}+3} =~ $expression ]] || break
    WF_PIECES+=("$text" "${BASH_REMATCH[1]}")
    rest=${rest:${#text}+3+${#BASH_REMATCH[0]}}
  done
  WF_PIECES+=("$rest")
}

# Pastes a template's expressions in one pass. A lone expression keeps its WF_TYPE.
wf_text() {
  REPLY=$1 WF_TYPE=text WF_TAINT=0
  [[ $1 == *'${{'* ]] || return 0
  wf_split "$1"
  local pieces=("${WF_PIECES[@]}") text=${WF_PIECES[0]} taint=0 i
  for ((i = 1; i < ${#pieces[@]}; i += 2)); do
    wf_evaluate text "${pieces[i]}" || return
    text+=$REPLY${pieces[i + 1]}
    taint=$((taint | WF_TAINT))
  done
  [[ $i == 3 && -z ${pieces[0]}${pieces[2]} ]] || WF_TYPE=string
  REPLY=$text WF_TAINT=$taint
}
