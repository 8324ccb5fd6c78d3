# shellcheck shell=bash
# shellcheck disable=SC2154  # These are the variables of wf_action_checkout.
# requires: runtime/actions/checkout/mirrors

# The input `submodules` of actions/checkout.
wf_checkout_submodules() {
  local mode
  wf_in submodules false
  mode=${REPLY,,}
  [[ $mode == true || $mode == recursive ]] || return 0
  wf_in ssh-key
  [[ -n $REPLY ]] || git+=(-c url.https://github.com/.insteadOf=git@github.com:)
  wf_checkout_each_submodule "$source"
}

# $1 is the git directory whose own submodules are tried before the network.
wf_checkout_each_submodule() {
  local entry name path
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
    wf_checkout_submodule "$name" "$path" "$1/modules/$name"
    if [[ $mode == recursive && -e $path/.git ]]; then
      (cd "./$path" && wf_checkout_each_submodule "$1/modules/$name")
    fi
  done
}

# wf_checkout_submodule NAME PATH COPY: from COPY if it has the commit, else a mirror, else its URL.
wf_checkout_submodule() {
  local url place=''
  local -a config=(-c protocol.version=2) shallow=()
  url=$(git config "submodule.$1.url")
  if git --git-dir="$3" cat-file -e "$(git rev-parse "HEAD:$2")" 2>/dev/null; then
    place=$3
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
  "${git[@]}" "${config[@]}" submodule --quiet update --force "${shallow[@]}" -- "$2" ||
    wf_die "cannot fetch the submodule $2 from ${place:-$url}; without internet, initialise it \
in your own repository, or name a mirror in the config's [repositories]"
}
