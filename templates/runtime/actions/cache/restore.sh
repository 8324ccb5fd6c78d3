# shellcheck shell=bash
# requires: runtime/actions/cache/store runtime/core/state

# actions/cache/restore.
wf_action_cache_restore() {
  local key
  wf_cache_in key
  key=$REPLY
  wf_cache_identify "$key"
  wf_out cache-primary-key "$key"
  wf_cache_find "$key"
  wf_in lookup-only false
  if [[ -n $WF_CACHE_ENTRY && ${REPLY,,} != true ]] && ! wf_cache_unpack "$WF_CACHE_ENTRY"; then
    wf_warn "could not restore the cache '$WF_CACHE_KEY'"
    WF_CACHE_ENTRY=''
  fi

  if [[ -z $WF_CACHE_ENTRY ]]; then
    wf_in fail-on-cache-miss false
    [[ ${REPLY,,} != true ]] || wf_die "there is no cache '$key'"
    wf_say "there is no cache '$key'"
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

# Sets WF_CACHE_ENTRY and WF_CACHE_KEY to the cache that fits best, if any. The run's own branch
# comes first, then its base, then the default.
wf_cache_find() {
  local key=$1 branch prefix prefixes default
  WF_CACHE_ENTRY='' WF_CACHE_KEY=''
  default=$(git --git-dir="$WF_SOURCE" symbolic-ref -q refs/remotes/origin/HEAD) || default=''
  default=${default#refs/remotes/origin/}
  wf_cache_in restore-keys
  prefixes=$key$'\n'$REPLY
  wf_get github.base_ref
  for branch in "$WF_CACHE_BRANCH" refs/heads/{"$REPLY","${default:-main}","${default:-master}"}; do
    while read -r prefix; do
      [[ -z $prefix ]] || wf_cache_find_newest "$branch" "$prefix"
      [[ -z $WF_CACHE_ENTRY ]] || return 0
    done <<<"$prefixes"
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
  local entry=$1 i folder existing listing
  touch -c "$entry"
  wf_in path
  wf_glob "$REPLY" --follow --no-descendants || exit
  for i in "${!WF_GLOB_ROOTS[@]}"; do
    [[ -e $entry/$i.tar ]] || continue
    folder=${WF_GLOB_ROOTS[i]}
    # Outside the job's own folders are the user's files, and other jobs'. They stay as they are.
    existing=--skip-old-files
    [[ $folder != "$WF_LEG"/* && $folder != "$WF_WORK"/* ]] || existing=--no-overwrite-dir
    mkdir -p "${folder%/*}/" || return
    listing=$(tar -xvf "$entry/$i.tar" -C "${folder%/*}/" --no-same-owner "$existing" \
      --warning=no-existing-file --quoting-style=literal) || return
    wf_cache_move_venvs "$entry" "${folder%/*}" "$listing"
  done
  # It was whole throughout, unless another job has evicted it.
  [[ -e $entry/about ]]
}

# A virtual environment names its own path. On GitHub that is the same in every job, but not here.
wf_cache_move_venvs() {
  local entry=$1 folder=$2 listing=$3 venv file text
  local -a about
  mapfile -t about <"$entry/about" || return 0
  while read -r venv; do
    venv=$folder/${venv%pyvenv.cfg}
    for file in "$venv"{pyvenv.cfg,bin/*,lib/*/site-packages/{*.pth,*.egg-link,__editable__*.py}}; do
      [[ -f $file && ! -L $file ]] || continue
      # `read` succeeds only if it meets a NUL, which marks a binary file.
      if ! IFS= read -rd '' text <"$file" && [[ $text == *"${about[3]}"* || $text == *"${about[-1]}"* ]]; then
        text=${text//"${about[-1]}"/"${about[3]}"}
        printf '%s' "${text//"${about[3]}"/"$WF_WORK"}" >"$file"
      fi
    done
  done < <(awk '/(^|\/)pyvenv\.cfg$/' <<<"$listing")
}
