# shellcheck shell=bash
# requires: runtime/actions/cache/store runtime/core/state

# actions/cache/save. As on GitHub, a cache that cannot be saved does not fail the job.
wf_action_cache_save() {
  wf_cache_in key
  wf_cache_save "$REPLY"
}

wf_cache_save() {
  local key=${1//$'\n'/ } entry staged='' limit=${WF2SLURM_CACHE_MB:-10240}
  wf_cache_identify
  entry=$(sha256sum <<<"$WF_CACHE_BRANCH $WF_CACHE_VERSION $key")
  entry=$WF_HOME/cache/${entry:0:32}
  wf_in path

  if ! wf_cache_is_key "$key"; then
    wf_warn "the cache '$key' is not saved: $WF_CACHE_KEY_RULE"
  elif [[ -e $entry ]]; then
    wf_say "the cache '$key' exists already"
  elif ! wf_glob "$REPLY" --follow --no-descendants; then
    wf_warn "the cache '$key' is not saved: its path is not valid. The job goes on."
  elif ((${#WF_MATCHES[@]} == 0)); then
    wf_warn "the cache '$key' is not saved: none of its paths exists"
  elif wf_cache_is_larger_than "$limit"; then
    wf_warn "the cache '$key' is not saved: it is over $limit MB. WF2SLURM_CACHE_MB sets the limit."
  elif ! staged=$(mktemp -d "$WF_TEMP/cache.XXXXXX") || ! wf_cache_pack "$key" "$staged"; then
    wf_warn "the cache '$key' is not saved: its files could not be copied"
  elif mkdir -p "$WF_HOME/cache" && mv -T "$staged" "$entry" 2>/dev/null; then
    wf_say "saved the cache '$key'"
    wf_cache_evict "$limit" "$entry" "$staged"
  elif [[ -e $entry ]]; then
    wf_say "another job has just saved the cache '$key'"
  else
    wf_warn "the cache '$key' is not saved: $WF_HOME/cache cannot be written"
  fi
  rm -rf "$staged"
}

wf_cache_is_larger_than() {
  local megabytes=$1 bytes
  bytes=$(printf '%s\0' "${WF_MATCHES[@]}" | du -bc --files0-from=- 2>/dev/null | tail -n 1 | cut -f 1)
  ((bytes > megabytes * 1048576))
}

wf_cache_pack() {
  local key=$1 staged=$2 i folder path
  local -a names
  for i in "${!WF_GLOB_ROOTS[@]}"; do
    folder=${WF_GLOB_ROOTS[i]} names=()
    for path in "${WF_MATCHES[@]}"; do
      [[ $path/ != "$folder"/* ]] || names+=("./${path#"${folder%/*}"/}")
    done
    ((${#names[@]} > 0)) || continue
    printf '%s\0' "${names[@]}" | tar -cf "$staged/$i.tar" -C "${folder%/*}/" --null -T - || return
  done
  printf '%s\n' "$WF_CACHE_BRANCH" "$WF_CACHE_VERSION" "$key" "$(wf_cache_list_work_paths)" >"$staged/about"
}

# Keeps the most recently used caches that fit in the limit together. The others are moved away
# first, so that no job finds half of one.
wf_cache_evict() {
  local limit=$1 newest=$2 away=$3 bytes path total=0
  while read -r _ bytes path; do
    total=$((total + bytes))
    if ((total > limit * 1048576)) && [[ $path != "$newest" ]]; then
      mv -T "$path" "$away" 2>/dev/null || continue
      rm -rf "$away" || true
    fi
  done < <(
    for path in "$WF_HOME"/cache/*; do
      bytes=$(du -bs "$path" 2>/dev/null) && echo "$(date -r "$path" +%s%N) $bytes"
    done | sort -rn
  )
}
