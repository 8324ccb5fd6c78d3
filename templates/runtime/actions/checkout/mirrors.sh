# shellcheck shell=bash
# requires: runtime/core/shell

declare -gA WF_MIRRORS=()

# wf_mirror OWNER/NAME PLACE: reads a repository from a path or URL of the site's, not from GitHub.
wf_mirror() {
  WF_MIRRORS[${1,,}]=$2
}

# Sets REPLY to the git directory or URL of a repository's mirror, or to nothing.
wf_mirror_of() {
  REPLY=${WF_MIRRORS[${1,,}]-}
  if [[ -n $REPLY && $REPLY != *:* ]]; then
    [[ ! -e $REPLY/.git ]] || REPLY+=/.git
    REPLY=$(git --git-dir="$REPLY" rev-parse --absolute-git-dir) ||
      wf_die "the mirror of $1, ${WF_MIRRORS[${1,,}]}, is not a git repository on this node"
  fi
}
