# shellcheck shell=bash
# requires: runtime/actions/checkout/main runtime/actions/checkout/mirrors

# The input `submodules` of actions/checkout.
wf_checkout_submodules() {
  local mode
  wf_in submodules false
  mode=${REPLY,,}
  [[ $mode == true || $mode == recursive ]] || return 0
  wf_in ssh-key
  [[ -n $REPLY ]] || wf_checkout_configure url.https://github.com/.insteadOf=git@github.com:
  wf_checkout_each_submodule "$mode" "${WF_CHECKOUT[source]}"
}

# The source's own submodules are tried before the network.
wf_checkout_each_submodule() {
  local mode=$1 source=$2 entry name path
  local -a entries
  [[ -f .gitmodules ]] || return 0
  git submodule --quiet sync
  git submodule --quiet init
  mapfile -d '' entries < <(git config -z --file .gitmodules --get-regexp '^submodule\..*\.path$')
  for entry in "${entries[@]}"; do
    path=${entry#*$'\n'}
    name=${entry%%.path$'\n'*}
    name=${name#submodule.}
    # .gitmodules may still list a submodule that is gone.
    [[ $(git ls-tree HEAD -- "$path") == 160000* ]] || continue
    wf_checkout_submodule "$name" "$path" "$source/modules/$name"
    [[ -e $path/.git ]] || continue
    git -C "./$path" config --unset-all include.path || true
    (cd "./$path" && wf_checkout_keep_credentials)
    if [[ $mode == recursive ]]; then
      (cd "./$path" && wf_checkout_each_submodule "$mode" "$source/modules/$name")
    fi
  done
}

# Reads from the source's copy if that has the commit, else from a mirror, else from its URL.
wf_checkout_submodule() {
  local name=$1 path=$2 copy=$3 depth=${WF_CHECKOUT[depth]} url place=''
  local -a config=(-c protocol.version=2) shallow=()
  url=$(git config "submodule.$name.url")
  if git --git-dir="$copy" cat-file -e "$(git rev-parse "HEAD:$path")" 2>/dev/null; then
    place=$copy
  elif [[ ${url%.git} =~ [^/:]+/[^/]+$ ]]; then
    wf_mirror_of "${BASH_REMATCH[0]}"
    place=$REPLY
  fi
  if [[ -d $place ]]; then
    config+=(-c protocol.file.allow=always)
    place=file://$place
  fi
  [[ -z $place ]] || config+=(-c "url.$place.insteadOf=$url")
  ((depth == 0)) || shallow=(--depth="$depth")
  wf_checkout_git "${config[@]}" submodule --quiet update --force "${shallow[@]}" -- "$path" ||
    wf_die "cannot fetch the submodule $path from ${place:-$url}; without internet, initialise it \
in your own repository, or name a mirror in the config's [repositories]"
}
