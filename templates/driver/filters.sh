# shellcheck shell=bash
# requires: driver/workflow driver/patterns driver/changes

# Whether an event starts a workflow, by the filters under `on`. WF_FILTERS has a line for each pattern.
# Each of these fails, with the reason in REPLY, if GitHub would not start the workflow that is loaded.
event_starts_workflow() {
  if ! workflow_has_event "$WF_EVENT"; then
    REPLY="it has no \`$WF_EVENT\`"
    return 1
  fi
  case $WF_EVENT in
    push) push_passes ;;
    schedule) schedule_passes ;;
    pull_request | pull_request_target)
      field_passes types github.event.action $'opened\nsynchronize\nreopened\n' &&
        field_passes branches github.base_ref &&
        paths_pass
      ;;
    workflow_run)
      field_passes types github.event.action &&
        field_passes workflows github.event.workflow_run.name &&
        field_passes branches github.event.workflow_run.head_branch
      ;;
    merge_group)
      field_passes types github.event.action &&
        field_passes branches github.event.merge_group.base_ref
      ;;
    *) field_passes types github.event.action ;;
  esac
}

has_filter() {
  local filter=$1
  [[ ${WF_FILTERS[$WF_EVENT $filter]-}${WF_FILTERS[$WF_EVENT $filter-ignore]-} ]]
}

# Compiles a filter in whichever of its two forms the workflow has, and sets REPLY to its name.
compile_filter() {
  local filter=$1 default=${2-}
  local patterns=${WF_FILTERS[$WF_EVENT $filter]-$default}
  if [[ $patterns ]]; then
    compile_patterns "$patterns" 1
    REPLY=$filter
  else
    compile_patterns "${WF_FILTERS[$WF_EVENT $filter-ignore]}" 0
    REPLY=$filter-ignore
  fi
}

# A filter on only branches, or only tags, shuts the other kind out. Paths do not apply to tags.
push_passes() {
  local kind=branches other=tags
  wf_get github.ref_type
  if [[ $REPLY == tag ]]; then
    kind=tags other=branches
  fi
  if has_filter "$other" && ! has_filter "$kind"; then
    REPLY="it is only for $other"
    return 1
  fi
  field_passes "$kind" github.ref_name || return
  [[ $kind == tags ]] || paths_pass
}

schedule_passes() {
  wf_evaluate text github.event.schedule
  if [[ $REPLY && $'\n'${WF_FILTERS[schedule cron]} != *$'\n'"$REPLY"$'\n'* ]]; then
    REPLY='it has another schedule'
    return 1
  fi
}

# The default patterns, if any, stand in for a filter that the workflow lacks.
field_passes() {
  local filter=$1 expression=$2 default=${3-} value name
  has_filter "$filter" || [[ $default ]] || return 0
  wf_evaluate text "$expression"
  value=${REPLY#refs/heads/}
  compile_filter "$filter" "$default"
  name=$REPLY
  if is_let_through "$value"; then
    return 0
  elif [[ $value ]]; then
    REPLY="\`$name\` shuts out '$value'"
  else
    REPLY="\`$name\` needs $expression, which a PAYLOAD gives"
  fi
  return 1
}

paths_pass() {
  local file name
  has_filter paths || return 0
  [[ -z $WF_CHANGES_PROBLEM ]] || wf_die "$WF_WORKFLOW filters on paths, but $WF_CHANGES_PROBLEM"
  compile_filter paths
  name=$REPLY
  for file in "${WF_CHANGED_FILES[@]}"; do
    if is_let_through "$file"; then
      return 0
    fi
  done
  REPLY="\`$name\` shuts out every changed file"
  return 1
}
