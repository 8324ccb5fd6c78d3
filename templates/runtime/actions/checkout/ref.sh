# shellcheck shell=bash
# requires: runtime/actions/checkout/main

# The input `ref` of actions/checkout, which decides the `ref` and the `commit`.
wf_checkout_ref() {
  local source=${WF_CHECKOUT[source]} wanted commit
  wf_in ref
  wanted=$REPLY
  if [[ $source == "$WF_SOURCE" ]] && wf_checkout_take_run_ref "$wanted"; then
    return
  fi
  [[ -n $wanted ]] || wanted=$(wf_checkout_default_branch)

  wf_checkout_set ref ''
  if [[ $wanted =~ ^[0-9a-fA-F]{40}$ ]]; then
    commit=$wanted
  else
    wf_checkout_find_ref "$wanted"
    commit=$REPLY
  fi
  if [[ -d $source ]]; then
    commit=$(git --git-dir="$source" rev-parse -q --verify "$commit^{commit}") ||
      wf_die "$source has no branch, tag or commit '$wanted'; fetch it there first"
  fi
  [[ -n $commit ]] || wf_die "${WF_CHECKOUT[repository]} has no branch or tag '$wanted'"
  wf_checkout_set commit "$commit"
}

# The run stands for a push of the user's commit, so every name for it gives that commit, even if
# it was never pushed or the branch has moved since. Fails for any other name.
wf_checkout_take_run_ref() {
  local wanted=$1 ref=${WF_CHECKOUT[ref]} sha branch
  wf_get github.sha && sha=$REPLY
  wf_get github.head_ref && branch=$REPLY
  case $wanted in
    '' | "$ref" | "${ref#refs/*/}") ;;
    "$sha") wf_checkout_set ref '' ;;
    "$branch" | refs/heads/"$branch") wf_checkout_take_head "refs/heads/$branch" ;;
    "${ref%/merge}"/head | refs/pull//head | refs/pull//merge) wf_checkout_take_head "$wanted" ;;
    *) return 1 ;;
  esac
}

# Where the run tests the merge commit that GitHub made, the pull request's head is its second parent.
wf_checkout_take_head() {
  local ref=$1 commit=${WF_CHECKOUT[commit]} head
  wf_checkout_set ref "$ref"
  head=$(git --git-dir="$WF_SOURCE" rev-parse -q --verify "$commit^2") || return 0
  if [[ $(git --git-dir="$WF_SOURCE" cat-file commit "$commit") == *$'\n\n'"Merge $head into "* ]]; then
    wf_checkout_set commit "$head"
  fi
}

wf_checkout_default_branch() {
  local source=${WF_CHECKOUT[source]}
  if [[ -d $source ]]; then
    git --git-dir="$source" symbolic-ref -q HEAD || git --git-dir="$source" rev-parse HEAD
  else
    wf_checkout_git ls-remote --symref "$source" HEAD | awk '$1 == "ref:" { print $2 }' ||
      wf_checkout_unreachable
  fi
}

# Sets the `ref` that a name stands for, and REPLY to its object, if there is one. A branch comes
# before a tag of the same name, and a tracking ref before the local branch.
wf_checkout_find_ref() {
  local wanted=$1 short=${1#refs/heads/} source=${WF_CHECKOUT[source]} name object listing
  local -a names=("refs/remotes/origin/$short" "refs/heads/$short" "refs/tags/$wanted" "$wanted")
  local -A objects=()
  if [[ -d $source ]]; then
    listing=$(git --git-dir="$source" show-ref -- "${names[@]}") || true
  else
    listing=$(wf_checkout_git ls-remote "$source" "${names[@]}") || wf_checkout_unreachable
  fi
  while read -r object name; do
    objects[${name:-none}]=$object
  done <<<"$listing"
  for name in "${names[@]}"; do
    REPLY=${objects[$name]-}
    if [[ -n $REPLY ]]; then
      wf_checkout_set ref "${name/#refs\/remotes\/origin\//refs/heads/}"
      return
    fi
  done
}

wf_checkout_unreachable() {
  wf_die "cannot read ${WF_CHECKOUT[source]}; without internet, name a mirror in the config's [repositories]"
}
