# shellcheck shell=bash
# requires: runtime/actions/cache/store runtime/core/state
# if-present: runtime/container/scratch

# actions/cache/restore.
wf_action_cache_restore() {
  local key
  wf_cache_in key
  wf_out cache-primary-key "$REPLY"
  key=${REPLY//$'\n'/ }
  wf_in path
  [[ -n $REPLY ]] || wf_die "the input \`path\` is empty"
  wf_cache_identify
  wf_cache_read_keys "$key"
  wf_cache_find
  wf_in lookup-only false
  if [[ -n $WF_CACHE_ENTRY && ${REPLY,,} != true ]] && ! wf_cache_unpack "$WF_CACHE_ENTRY"; then
    wf_warn "could not restore the cache '$WF_CACHE_KEY'"
    WF_CACHE_ENTRY=''
  fi

  if [[ -z $WF_CACHE_ENTRY ]]; then
    wf_in fail-on-cache-miss false
    [[ ${REPLY,,} != true ]] || wf_die "there is no cache '$key'"
    wf_say "there is no cache '$key'"
    wf_in hit-on-miss
    [[ -z $REPLY ]] || wf_out cache-hit "$REPLY"
    return
  fi
  wf_say "found the cache '$WF_CACHE_KEY'"
  wf_save matched "$WF_CACHE_KEY"
  wf_out cache-matched-key "$WF_CACHE_KEY"
  if [[ $WF_CACHE_KEY == "$key" ]]; then
    wf_out cache-hit true
  else
    wf_out cache-hit false
  fi
}

# Sets WF_CACHE_PREFIXES to the key and the `restore-keys`.
wf_cache_read_keys() {
  local key=$1
  WF_CACHE_PREFIXES=("$key")
  wf_cache_in restore-keys
  while read -r key; do
    [[ -z $key ]] || WF_CACHE_PREFIXES+=("$key")
  done <<<"$REPLY"
  ((${#WF_CACHE_PREFIXES[@]} <= 10)) || wf_die "a cache may have at most 9 \`restore-keys\`"
  for key in "${WF_CACHE_PREFIXES[@]}"; do
    wf_cache_is_key "$key" || wf_die "$WF_CACHE_KEY_RULE, unlike '$key'"
  done
}

# Sets WF_CACHE_ENTRY and WF_CACHE_KEY to the cache that fits best, if any. The run's own branch
# comes first, then its base, then the default.
wf_cache_find() {
  local branch prefix default
  WF_CACHE_ENTRY='' WF_CACHE_KEY=''
  default=$(git --git-dir="$WF_SOURCE" symbolic-ref -q refs/remotes/origin/HEAD) || default=''
  default=${default#refs/remotes/origin/}
  wf_get github.base_ref
  for branch in "$WF_CACHE_BRANCH" refs/heads/{"$REPLY","${default:-main}","${default:-master}"}; do
    for prefix in "${WF_CACHE_PREFIXES[@]}"; do
      wf_cache_find_newest "$branch" "$prefix"
      [[ -z $WF_CACHE_ENTRY ]] || return 0
    done
  done
}

# Takes the key that is the prefix itself, else the newest that starts with it.
wf_cache_find_newest() {
  local branch=$1 prefix=$2 file about
  for file in "$WF_HOME"/cache/*/about; do
    mapfile -t about 2>/dev/null <"$file" || continue
    [[ ${about[0]} == "$branch" && ${about[1]} == "$WF_CACHE_VERSION" && ${about[2]} == "$prefix"* ]] || continue
    if [[ ${about[2]} == "$prefix" || -z $WF_CACHE_ENTRY || $file -nt $WF_CACHE_ENTRY/about ]]; then
      WF_CACHE_ENTRY=${file%/*} WF_CACHE_KEY=${about[2]}
    fi
    [[ $WF_CACHE_KEY != "$prefix" ]] || return 0
  done
}

wf_cache_unpack() {
  local entry=$1 i
  local -a about
  touch -c "$entry"
  mapfile -t about <"$entry/about" || return
  wf_in path
  wf_glob "$REPLY" --follow --no-descendants || return
  for i in "${!WF_GLOB_ROOTS[@]}"; do
    [[ ! -e $entry/$i.tar ]] || wf_cache_extract "$entry/$i.tar" "${WF_GLOB_ROOTS[i]}" "${about[@]:3}" || return
  done
  # It was whole throughout, unless another job has evicted it.
  [[ -e $entry/about ]]
}

wf_cache_extract() {
  local archive=$1 place=$2 old_paths=("${@:3}") folder=${2%/*} old listing options=(--no-overwrite-dir)
  if ! wf_cache_may_overwrite "$place"; then
    options=(--skip-old-files --warning=no-existing-file)
    [[ ! -e $place ]] || wf_cache_warn_of_kept_files "$archive" "$folder"
  fi
  for old in "${old_paths[@]}"; do
    wf_cache_substitution "$old" "$WF_WORK"
    options+=(--transform="${REPLY}RH") # Only in the targets of links.
  done
  mkdir -p "$folder/" || return
  listing=$(tar -xvf "$archive" -C "$folder/" --no-same-owner --quoting-style=literal "${options[@]}") || return
  for old in "${old_paths[@]}"; do
    [[ $old == "$WF_WORK" ]] || wf_cache_move_files "$old" "$folder" "$listing" || return
  done
}

# The job's folders are ours, and so are a container's root, home and named volumes. Elsewhere are
# the user's files, and other jobs'.
wf_cache_may_overwrite() {
  local place=$1 own
  for own in "$WF_LEG" "$WF_WORK" "$WF_HOME" "${WF_SCRATCH:-$WF_WORK}"; do
    [[ $place/ != "$own"/* ]] || return 0
  done
  return 1
}

wf_cache_warn_of_kept_files() {
  local archive=$1 folder=$2 name
  name=$(LC_ALL=C tar -df "$archive" -C "$folder/" 2>/dev/null |
    awk 'sub(/: (Size differs|Contents differ)$/, "") && !seen++') || true
  [[ -z $name ]] || wf_warn "files outside the job's own folders are not overwritten, so \
$folder/${name#./} differs from the cache's. A path in the workspace would be restored whole."
}
