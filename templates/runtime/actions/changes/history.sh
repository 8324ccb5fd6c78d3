# shellcheck shell=bash
# requires: runtime/uses runtime/evaluator runtime/host-path

# The real actions fetch the history that a checkout lacks. Here it is read from the user's clone.
#   WF_HEAD          the commit of the checkout, or of the run if there is no checkout
#   WF_CHECKOUT_GIT  the checkout's git directory, if any, which has the commits and refs that steps made
#   WF_HISTORY       the git directory of the user's clone, or of the checkout if that is another repository
wf_changes_open() {
  wf_host_path "$1"
  cd "$REPLY" || exit
  # A partial clone would ask its server for each commit that it does not have.
  export GIT_NO_LAZY_FETCH=1 GIT_TERMINAL_PROMPT=0
  WF_HEAD=$WF_COMMIT WF_CHECKOUT_GIT='' WF_HISTORY=$WF_SOURCE
  # The workspace itself may lie in a repository, such as a home folder.
  REPLY=$(GIT_CEILING_DIRECTORIES=${WF_WORKSPACE%/*} git rev-parse -q --verify HEAD 2>/dev/null) || return 0
  WF_HEAD=$REPLY
  if ! git cat-file -e "$WF_COMMIT" 2>/dev/null && ! wf_history cat-file -e "$WF_HEAD" 2>/dev/null; then
    WF_HISTORY=$(git rev-parse --absolute-git-dir)
  fi
  WF_CHECKOUT_GIT=$(git rev-parse --absolute-git-dir)
}

wf_changes_use_clone() { WF_HISTORY=$WF_SOURCE WF_CHECKOUT_GIT=''; }

wf_history() {
  GIT_ALTERNATE_OBJECT_DIRECTORIES=${WF_CHECKOUT_GIT:+\"$WF_CHECKOUT_GIT/objects\"} \
    git --git-dir="$WF_HISTORY" "$@"
}

wf_event() {
  wf_text "\${{ github.event.$1 }}"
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
    [[ $WF_CHECKOUT_GIT ]] && REPLY=$(git rev-parse -q --verify "$name^{commit}") && return
    REPLY=$(wf_history rev-parse -q --verify "$name^{commit}") && return
  done
  return 1
}

wf_changes_need_commit() {
  wf_changes_commit "$1" && return
  wf_changes_refuse_shallow "'$1'"
  wf_die "cannot list the changes: $WF_HISTORY has no commit '$1'; fetch it there first"
}

# For when something was not found. In a shallow clone, that does not show that it does not exist.
wf_changes_refuse_shallow() {
  local missing=$1 remedy="run \`git fetch --unshallow\` there"
  [[ -s $WF_HISTORY/shallow ]] || return 0
  [[ $WF_HISTORY == "$WF_SOURCE" ]] || remedy="check it out with \`fetch-depth: 0\`"
  wf_die "cannot list the changes: $WF_HISTORY is a shallow clone, which lacks $missing; $remedy"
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
  REPLY=$(wf_history merge-base "$1" "$2") && return
  wf_changes_refuse_shallow "the commit where ${2:0:12} left ${1:0:12}"
  REPLY=$1
}

# Sets REPLY to the parent of $1, or to nothing if that is the first commit.
wf_changes_parent() {
  wf_changes_commit "$1^" && return
  wf_changes_refuse_shallow "the commit before ${1:0:12}"
  REPLY=
}
