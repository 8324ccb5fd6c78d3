# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154  # These are the variables of wf_action_checkout.

# The input `ref` of actions/checkout: sets `ref` and `commit`.
wf_checkout_ref() {
  local wanted
  wf_in ref
  wanted=$REPLY
  if [[ $source == "$WF_SOURCE" ]] && wf_checkout_is_run_ref; then
    return
  fi
  [[ -n $wanted ]] || wanted=$(wf_checkout_default_branch)

  ref='' commit=''
  if [[ $wanted =~ ^[0-9a-fA-F]{40}$ ]]; then
    commit=$wanted
  else
    wf_checkout_find_ref
  fi
  if [[ -d $source ]]; then
    commit=$(git --git-dir="$source" rev-parse -q --verify "$commit^{commit}") ||
      wf_die "$source has no branch, tag or commit '$wanted'; fetch it there first"
  fi
  [[ -n $commit ]] || wf_die "$repository has no branch or tag '$wanted'"
}

# The run stands for a push of the user's commit, so every name for it gives that commit, even if
# it was never pushed or the branch has moved since.
wf_checkout_is_run_ref() {
  local sha branch pull
  wf_get github.sha && sha=$REPLY
  wf_get github.head_ref && branch=$REPLY
  pull=${ref%/merge}
  case $wanted in
    '' | "$ref" | "${ref#refs/*/}") ;;
    "$sha") ref='' ;;
    "$branch" | refs/heads/"$branch") ref=refs/heads/$branch ;;
    "$pull"/head | refs/pull//head | refs/pull//merge) ref=$wanted ;;
    *) return 1 ;;
  esac
}

wf_checkout_default_branch() {
  if [[ -d $source ]]; then
    git --git-dir="$source" symbolic-ref -q HEAD || git --git-dir="$source" rev-parse HEAD
  else
    "${git[@]}" ls-remote --symref "$source" HEAD | awk '$1 == "ref:" { print $2 }' ||
      wf_checkout_unreachable
  fi
}

# A branch comes before a tag of the same name, and a tracking ref before the local branch.
wf_checkout_find_ref() {
  local name object listing short=${wanted#refs/heads/}
  local -a names=("refs/remotes/origin/$short" "refs/heads/$short" "refs/tags/$wanted" "$wanted")
  local -A objects=()
  if [[ -d $source ]]; then
    listing=$(git --git-dir="$source" show-ref -- "${names[@]}") || true
  else
    listing=$("${git[@]}" ls-remote "$source" "${names[@]}") || wf_checkout_unreachable
  fi
  while read -r object name; do
    objects[${name:-none}]=$object
  done <<<"$listing"
  for name in "${names[@]}"; do
    if [[ -n ${objects[$name]-} ]]; then
      commit=${objects[$name]}
      ref=${name/#refs\/remotes\/origin\//refs/heads/}
      return
    fi
  done
}

wf_checkout_unreachable() {
  wf_die "cannot read $source; without internet, name a mirror in the config's [repositories]"
}
