# shellcheck shell=bash
# requires: runtime/core/git driver/options

# Sets REPLY to HEAD, or with DIRTY=1 to a commit of the working tree that no branch holds.
choose_commit() {
  if option_is_on DIRTY; then
    commit_working_tree
    return
  fi
  GIT_OPTIONAL_LOCKS=0 wf_git diff --quiet HEAD -- 2>/dev/null
  if (($? == 1)); then
    wf_say 'testing HEAD, without your uncommitted changes; DIRTY=1 includes them'
  fi
  REPLY=HEAD
}

# It works on a copy of the index, so that the user's stays as it is.
commit_working_tree() {
  local folder tree
  wf_read_commit HEAD
  folder=$(mktemp -d) || exit 1
  (cd "$WF_TOP" && cp -p "$(git rev-parse --git-path index)" "$folder/index") 2>/dev/null
  tree=$(export GIT_INDEX_FILE=$folder/index && wf_git add --all && wf_git write-tree)
  rm -rf "$folder"
  REPLY=$(wf_git -c user.name=wf2slurm -c user.email=wf2slurm@invalid -c commit.gpgSign=false \
    commit-tree -p HEAD -m "$WF_MESSAGE" "$tree") ||
    wf_die 'cannot take a snapshot of the working tree'
}
