# shellcheck shell=bash
# requires: runtime/actions/cache/store

# actions/cache/restore.
wf_action_cache_restore() {
  local key scope version entry='' matched=''
  wf_in key
  wf_cache_identify "$REPLY"
  wf_out cache-primary-key "$key"
  wf_cache_find
  wf_in lookup-only false
  if [[ -n $entry && ${REPLY,,} != true ]] && ! wf_cache_unpack; then
    wf_warn "could not restore the cache '$matched'"
    entry=''
  fi

  if [[ -z $entry ]]; then
    wf_in fail-on-cache-miss false
    [[ ${REPLY,,} != true ]] || wf_die "there is no cache '$key'"
    wf_say "there is no cache '$key'"
    return
  fi
  wf_say "found the cache '$matched'"
  wf_save matched "$matched"
  wf_out cache-matched-key "$matched"
  if [[ $matched == "$key" ]]; then
    wf_out cache-hit true
  else
    wf_out cache-hit false
  fi
}

# Sets `entry` and `matched`. The run's own branch comes first, then its base, then the default.
wf_cache_find() {
  local branch prefix prefixes default
  default=$(git --git-dir="$WF_SOURCE" symbolic-ref -q refs/remotes/origin/HEAD) || default=''
  default=${default#refs/remotes/origin/}
  wf_in restore-keys
  prefixes=$key$'\n'$REPLY
  wf_get github.base_ref
  for branch in "$scope" refs/heads/{"$REPLY","${default:-main}","${default:-master}"}; do
    while read -r prefix; do
      [[ -z $prefix ]] || wf_cache_find_newest "$branch" "$prefix"
      [[ -z $entry ]] || return 0
    done <<<"$prefixes"
  done
}

# wf_cache_find_newest SCOPE PREFIX: the key that is PREFIX, else the newest that starts with it.
wf_cache_find_newest() {
  local file
  local -a about
  for file in "$WF_HOME"/cache/*/about; do
    mapfile -t about 2>/dev/null <"$file" || continue
    [[ ${about[0]} == "$1" && ${about[1]} == "$version" && ${about[2]} == "$2"* ]] || continue
    if [[ ${about[2]} == "$2" || -z $entry || $file -nt $entry/about ]]; then
      entry=${file%/*} matched=${about[2]}
    fi
    [[ $matched != "$2" ]] || return 0
  done
}

wf_cache_unpack() {
  local i folder existing listing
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
    wf_cache_move_venvs "${folder%/*}" "$listing"
  done
  # It was whole throughout, unless another job has evicted it.
  [[ -e $entry/about ]]
}

# A virtual environment names its own path. On GitHub that is the same in every job, but not here.
wf_cache_move_venvs() {
  local venv file text
  local -a about
  mapfile -t about <"$entry/about" || return 0
  while read -r venv; do
    venv=$1/${venv%pyvenv.cfg}
    for file in "$venv"{pyvenv.cfg,bin/*,lib/*/site-packages/{*.pth,*.egg-link,__editable__*.py}}; do
      [[ -f $file && ! -L $file ]] || continue
      # `read` succeeds only if it meets a NUL, which marks a binary file.
      if ! IFS= read -rd '' text <"$file" && [[ $text == *"${about[3]}"* ]]; then
        printf '%s' "${text//"${about[3]}"/"$WF_WORK"}" >"$file"
      fi
    done
  done < <(awk '/(^|\/)pyvenv\.cfg$/' <<<"$2")
}
