# shellcheck shell=bash
# requires: runtime/uses runtime/glob

# The caches of a repository are folders under `$WF_HOME/cache`, each of which arrives whole by a
# rename and never changes. In one are `about` (its branch, version, key and work folder, a line
# each) and a tar file per place searched. The folder's time is that of its last use. Needs tar.

# Sets `key`, `scope` and `version`: a cache serves only its own branch and list of paths.
# shellcheck disable=SC2034  # They are the caller's.
wf_cache_identify() {
  key=$1
  [[ -n $key && $key != *[,$'\n']* && ${#key} -le 512 ]] ||
    wf_die "a cache key is one line of 1 to 512 characters with no comma, unlike '$key'"
  wf_get github.head_ref
  scope=${REPLY:+pull/$REPLY}
  wf_get github.ref
  scope=${scope:-$REPLY}
  wf_in path
  version=$(sha256sum <<<"${REPLY//"$WF_WORK"//__w}")
}
