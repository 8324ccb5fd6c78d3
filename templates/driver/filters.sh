# shellcheck shell=bash

# Whether an event starts a workflow, by the filters under `on`. WF_FILTERS has a line for each pattern.
WF_CHANGED_FILES=()
WF_CHANGES_PROBLEM=

# Fails, with the reason in REPLY, if GitHub would not start the workflow whose table is loaded.
event_starts_workflow() {
  REPLY="it has no \`$WF_EVENT\`"
  [[ " ${WF_EVENTS[*]} " == *" $WF_EVENT "* ]] || return 1
  case $WF_EVENT in
    push) push_passes ;;
    pull_request | pull_request_target)
      has_filter types || WF_FILTERS["$WF_EVENT types"]=$'opened\nsynchronize\nreopened\n'
      field_passes types github.event.action && field_passes branches github.base_ref && paths_pass
      ;;
    workflow_run)
      field_passes types github.event.action && field_passes workflows github.event.workflow_run.name &&
        field_passes branches github.event.workflow_run.head_branch
      ;;
    merge_group)
      field_passes types github.event.action && field_passes branches github.event.merge_group.base_ref
      ;;
    schedule)
      wf_evaluate text github.event.schedule
      [[ -z $REPLY || $'\n'${WF_FILTERS[schedule cron]} == *$'\n'"$REPLY"$'\n'* ]] && return
      REPLY='it has another schedule'
      return 1
      ;;
    *) field_passes types github.event.action ;;
  esac
}

has_filter() { [[ ${WF_FILTERS[$WF_EVENT $1]-}${WF_FILTERS[$WF_EVENT $1-ignore]-} ]]; }

# A filter on only branches, or only tags, shuts the other kind out. Paths do not apply to tags.
push_passes() {
  local kind=branches other=tags
  wf_get github.ref_type
  [[ $REPLY == branch ]] || kind=tags other=branches
  if has_filter "$other" && ! has_filter "$kind"; then
    REPLY="it is only for $other"
    return 1
  fi
  field_passes "$kind" github.ref_name && { [[ $kind == tags ]] || paths_pass; }
}

# field_passes FILTER EXPRESSION
field_passes() {
  has_filter "$1" || return 0
  wf_evaluate text "$2"
  local value=${REPLY#refs/heads/}
  compile_filter "$1"
  is_let_through "$value" && return
  REPLY="\`$WF_FILTER_NAME\` shuts out '$value'"
  [[ $value ]] || REPLY="\`$WF_FILTER_NAME\` needs $2, which a PAYLOAD gives"
  return 1
}

paths_pass() {
  local file
  has_filter paths || return 0
  [[ -z $WF_CHANGES_PROBLEM ]] || wf_die "$WF_WORKFLOW filters on paths, but $WF_CHANGES_PROBLEM"
  compile_filter paths
  for file in "${WF_CHANGED_FILES[@]}"; do
    ! is_let_through "$file" || return 0
  done
  REPLY="\`$WF_FILTER_NAME\` shuts out every changed file"
  return 1
}

# Sets WF_RULES to regular expressions, each after its verdict. The last one that matches decides.
compile_filter() {
  local patterns=${WF_FILTERS[$WF_EVENT $1]-} pattern on_match=1 verdict
  WF_RULES=('0.*') WF_FILTER_NAME=$1
  if [[ -z $patterns ]]; then
    patterns=${WF_FILTERS[$WF_EVENT $1-ignore]} on_match=0 WF_RULES=('1.*') WF_FILTER_NAME=$1-ignore
  fi
  while IFS= read -r pattern; do
    verdict=$on_match
    [[ $pattern != '!'* ]] || pattern=${pattern:1} verdict=$((!on_match))
    regex_of_pattern "$pattern"
    WF_RULES+=("$verdict^$REPLY\$")
  done <<<"${patterns%$'\n'}"
}

is_let_through() {
  local rule verdict
  for rule in "${WF_RULES[@]}"; do
    [[ ! $1 =~ ${rule:1} ]] || verdict=${rule:0:1}
  done
  ((verdict))
}

# In GitHub's patterns `?` and `+` repeat the character before them, as in a regular expression.
regex_of_pattern() {
  local rest=$1 piece used
  REPLY=
  while [[ $rest ]]; do
    piece=${rest:0:1} used=1
    case $rest in
      '**/'*) piece='(.*/)?' used=3 ;;
      '**'*) piece='.*' used=2 ;;
      '*'*) piece='[^/]*' ;;
      '['?*']'*) piece=${rest%%]*}] used=${#piece} ;;
      \\[^[:alnum:]]*) piece=${rest:0:2} used=2 ;;
      [?+]*) [[ $REPLY ]] || piece=\\$piece ;;
      [.^\$\|\(\)\{\[\\]*) piece=\\$piece ;;
    esac
    REPLY+=$piece rest=${rest:used}
  done
}

# list_changed_files [SINCE]: a push is compared with what was there before, a pull request with
# the point where it left its base.
list_changed_files() {
  local base=$1 range
  if [[ $base ]]; then
    range=$base..$WF_COMMIT
  elif [[ $WF_EVENT == push ]]; then
    wf_evaluate text github.event.before
    base=$REPLY range=$REPLY..$WF_COMMIT
    if [[ $base != *[^0]* ]]; then
      list_files_of_new_branch
      return
    fi
  else
    wf_evaluate text github.event.pull_request.base.sha
    base=$REPLY range=$REPLY...$WF_COMMIT
  fi
  if [[ -z $base || $base == -* ]] || ! wf_git diff --no-patch "$range" -- 2>/dev/null; then
    WF_CHANGES_PROBLEM="this repository lacks the history back to '$base'; check out with \`fetch-depth: 0\`"
    return
  fi
  mapfile -td '' WF_CHANGED_FILES < <(wf_git diff -z --name-only --no-renames "$range" --)
}

list_files_of_new_branch() {
  local base list=(ls-tree -r -z --name-only "$WF_COMMIT")
  wf_default_branch
  base=$(wf_git merge-base "refs/remotes/origin/$REPLY" "$WF_COMMIT" 2>/dev/null ||
    wf_git merge-base "refs/heads/$REPLY" "$WF_COMMIT" 2>/dev/null)
  if [[ $base && $WF_PARENT ]]; then
    list=(diff -z --name-only --no-renames "$base" "$WF_COMMIT" --)
  fi
  mapfile -td '' WF_CHANGED_FILES < <(wf_git "${list[@]}")
}
