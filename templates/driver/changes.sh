# shellcheck shell=bash
# requires: runtime/core/git runtime/core/event runtime/evaluator

# The files that an event changes, for the filters on paths.
WF_CHANGED_FILES=()
WF_CHANGES_PROBLEM= # It is an error only for a workflow that has such a filter.

# A push is compared with what was there before, and a pull request with the point where it left its
# base. If a commit is given, that is compared with instead.
list_changed_files() {
  local base=$1 dots=..
  if [[ -z $base && $WF_EVENT == push ]]; then
    wf_evaluate text github.event.before
    base=$REPLY
    if [[ $base != *[^0]* ]]; then
      list_files_of_new_branch
      return
    fi
  elif [[ -z $base ]]; then
    wf_evaluate text github.event.pull_request.base.sha
    base=$REPLY dots=...
  fi

  local range=$base$dots$WF_COMMIT
  if [[ -z $base || $base == -* ]] || ! wf_git diff --no-patch "$range" -- 2>/dev/null; then
    note_missing_history "'$base'"
    return
  fi
  mapfile -td '' WF_CHANGED_FILES < <(wf_git diff -z --name-only --no-renames "$range" --)
}

# Without a commit in common with the default branch, every file is new.
list_files_of_new_branch() {
  local base list=(ls-tree -r -z --name-only "$WF_COMMIT")
  wf_default_branch
  base=$(wf_git merge-base "refs/remotes/origin/$REPLY" "$WF_COMMIT" 2>/dev/null ||
    wf_git merge-base "refs/heads/$REPLY" "$WF_COMMIT" 2>/dev/null)
  if [[ $base && $WF_PARENT ]]; then
    list=(diff -z --name-only --no-renames "$base" "$WF_COMMIT" --)
  elif [[ -s $WF_SOURCE/shallow ]]; then
    note_missing_history 'the commit before this push'
  fi
  mapfile -td '' WF_CHANGED_FILES < <(wf_git "${list[@]}")
}

note_missing_history() {
  local what='this repository'
  [[ ! -s $WF_SOURCE/shallow ]] || what='this shallow clone'
  WF_CHANGES_PROBLEM="$what lacks the history back to $1; fetch it, or check out with \`fetch-depth: 0\`"
}
