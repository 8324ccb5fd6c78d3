# shellcheck shell=bash
# requires: runtime/uses runtime/evaluator runtime/host-path

# Enters the checkout at $1, and sets WF_HEAD to its commit, or to the run's if there is none.
# A checkout is usually shallow, so history is read from the user's repository if that has it.
wf_changes_open() {
  wf_host_path "$1"
  cd "$REPLY" || exit
  WF_HEAD=$(git rev-parse -q --verify HEAD) || WF_HEAD=$WF_COMMIT
  WF_HISTORY=$WF_SOURCE
  git --git-dir="$WF_SOURCE" cat-file -e "$WF_HEAD" 2>/dev/null ||
    WF_HISTORY=$(git rev-parse --absolute-git-dir)
}

wf_history() {
  git --git-dir="$WF_HISTORY" "$@"
}

# Sets REPLY to the commit that a branch, tag or revision names, or fails.
wf_changes_commit() {
  local revision=$1 name
  wf_get github.sha
  if [[ $revision == "$REPLY" && $WF_HISTORY == "$WF_SOURCE" ]]; then
    revision=$WF_COMMIT
  elif [[ $revision =~ ^HEAD([~^].*)?$ ]]; then
    revision=$WF_HEAD${revision#HEAD}
  fi
  [[ -n $revision && $revision != -* ]] || return 1
  for name in "refs/remotes/origin/${revision#refs/heads/}" "$revision" "${revision#origin/}"; do
    REPLY=$(wf_history rev-parse -q --verify "$name^{commit}") && return
  done
  return 1
}

wf_changes_need_commit() {
  wf_changes_commit "$1" || wf_die "cannot list the changes: $WF_HISTORY has no commit '$1'"
}

wf_event() {
  wf_text "\${{ github.event.$1 }}"
}

wf_is_pull_request() {
  wf_event pull_request.base.ref
  [[ -n $REPLY ]]
}

# Sets REPLY to the tip of the branch that the pull request is for.
wf_changes_target() {
  wf_event pull_request.base.sha
  wf_changes_commit "$REPLY" && return
  wf_event pull_request.base.ref
  wf_changes_need_commit "$REPLY"
}

# wf_changes_fork_point A B: sets REPLY to their common ancestor, or to A if they have none.
wf_changes_fork_point() {
  REPLY=$(wf_history merge-base "$1" "$2") || REPLY=$1
}

# Sets REPLY to the parent of $1, or to the empty tree, against which every file is new.
wf_changes_parent() {
  wf_changes_commit "$1^" || REPLY=$(wf_history hash-object -t tree /dev/null)
}

# Runs a command that prints `--name-status -z`, and sets WF_PATHS and the letters WF_STATUSES.
wf_changes_read() {
  local letter path listing=$WF_TEMP/changes.$BASHPID
  "$@" >"$listing"
  WF_PATHS=() WF_STATUSES=()
  while IFS= read -rd '' letter && IFS= read -rd '' path; do
    [[ $letter != [RC]* ]] || IFS= read -rd '' path
    WF_PATHS+=("$path") WF_STATUSES+=("${letter:0:1}")
    # Anyone can name a file. A name that no shell would act on can be pasted as GitHub pastes it.
    [[ $path != *[!A-Za-z0-9_./+@=,-]* ]] || WF_ODD_NAMES=1
  done <"$listing"
  [[ -z ${WF_ODD_NAMES-} ]] || wf_untrusted
}

# wf_join SEPARATOR TEXT...
wf_join() {
  local separator=$1 item
  REPLY=${2-}
  for item in "${@:3}"; do
    REPLY+=$separator$item
  done
}

# Sets REPLY to its arguments as a JSON array.
wf_json_list() {
  local item items=''
  for item; do
    wf_json_string "$item"
    items+=,$REPLY
  done
  REPLY=[${items#,}]
}
