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
WF_ACTION_STATUS= # Empty outside a composite action.

# Sets PARENT.KEY, or with the parent `-` a whole context. A type is string, boolean, number or json.
wf_set() {
  local parent=$1 key=$2 value=$3 taint=${4:-0} type=${5:-string}
  local root=${parent%%.*} path=${parent,,}.${key,,} kind=string
  if [[ $parent == - ]]; then
    root=$key
  fi
  local version=${WF_VERSION[$root]-}
  if [[ $type != json ]]; then
    WF_VALUES[$version$path]=$value
    WF_TYPES[$version$path]=$type
    WF_TAINTS[$version$path]=$taint
  fi
  # rest-only-for: runtime/evaluator

  [[ $type == string ]] || kind=json
  # The payload is large, so it is kept apart from the rest of `github`.
  case $path in
    github.event) root=event WF_RECORDS[event]='' ;;
    github.event.*) root=event ;;
  esac
  WF_RECORDS[$version$root]+="$kind ${#value} $taint $parent $key"$'\n'"$value"$'\n'
}

# Starts a context afresh. Its earlier version stays, for whoever returns to it.
wf_new_context() {
  local root=$1
  wf_use_version "$root" "$((++WF_VERSIONS)):"
  wf_set - "$root" '{}' 0 json
}

wf_use_version() { WF_VERSION[$1]=$2; }

wf_set_secret() {
  local name=$1 value=$2
  WF_SECRETS+=("$value")
  # rest-only-for: expressions
  wf_set secrets "$name" "$value" 1
  if [[ ${name^^} == GITHUB_TOKEN ]]; then
    wf_set github token "$value" 1
  fi
}

wf_set_env() {
  local name=$1 value=$2 taint=$3
  WF_ENV[$name]=$value
  WF_ENV_TAINTS[$name]=$taint
}

# Both take NAME VALUE TAINT, any number of times.
wf_set_step_env() { WF_STEP_ENV=("$@"); }
wf_add_step_env() { WF_STEP_ENV+=("$@"); }

# A cancelled job stays cancelled.
wf_set_status() {
  [[ $WF_STATUS != cancelled ]] || return 0
  WF_STATUS=$1
  wf_set job status "$WF_STATUS"
}

wf_set_action_status() { WF_ACTION_STATUS=$1; }

# Inside a composite action, success() and failure() follow the action's own steps.
wf_status_is() {
  case $1 in
    cancelled) [[ $WF_STATUS == cancelled ]] ;;
    success) [[ $WF_STATUS != cancelled && ${WF_ACTION_STATUS:-$WF_STATUS} == success ]] ;;
    failure) [[ ${WF_ACTION_STATUS:-$WF_STATUS} == failure ]] ;;
  esac
}

# How every lookup and evaluation returns its result.
wf_answer() { REPLY=$1 WF_TYPE=$2 WF_TAINT=$3; }

# Answers with the value of a path in the table, which is null if there is none.
wf_get() {
  local path=${1,,}
  local entry=${WF_VERSION[${path%%.*}]-}$path
  if [[ $path == env.* ]]; then
    wf_get_env "${1:4}"
  else
    wf_answer "${WF_VALUES[$entry]-}" "${WF_TYPES[$entry]-null}" "${WF_TAINTS[$entry]-0}"
  fi
}

# Only these names mind letter case. A step's own variables hide the job's.
wf_get_env() {
  local name=$1 i
  # only-for: step-options
  for ((i = ${#WF_STEP_ENV[@]} - 3; i >= 0; i -= 3)); do
    if [[ ${WF_STEP_ENV[i]} == "$name" ]]; then
      wf_answer "${WF_STEP_ENV[i + 1]}" string "${WF_STEP_ENV[i + 2]}"
      return
    fi
  done
  if [[ ${WF_ENV[$name]+set} ]]; then
    wf_answer "${WF_ENV[$name]}" string "${WF_ENV_TAINTS[$name]}"
  else
    wf_answer '' null 0
  fi
}

# Whether an expression is a path that the table alone can answer.
wf_is_in_table() {
  local path=${1,,}
  local dots=${path//[a-z0-9_-]/}
  case $dots:$path in
    .:github.event) return 1 ;;
    .:env.?* | .:github.?* | .:inputs.?* | .:runner.?* | .:secrets.?* | .:strategy.?* | .:vars.?*) ;;
    .:job.status | ..:steps.*.outcome | ..:steps.*.conclusion | ..:needs.*.result | ..:jobs.*.result) ;;
    ...:steps.*.outputs.?* | ...:needs.*.outputs.?* | ...:jobs.*.outputs.?*) ;;
    *) return 1 ;;
  esac
}
