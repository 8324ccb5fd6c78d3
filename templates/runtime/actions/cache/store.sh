# shellcheck shell=bash
# requires: runtime/uses runtime/glob runtime/actions/cache/move

# The caches of a repository are folders under `$WF_HOME/cache`, each of which arrives whole by a
# rename and never changes. In one are `about` (its branch, version, key and the paths of its work
# folder, a line each) and a tar file per place searched. The folder's time is that of its last use.
# Needs tar.

WF_CACHE_KEY_RULE='a key has 1 to 512 characters, with no comma'

wf_cache_is_key() { [[ -n $1 && $1 != *,* && ${#1} -le 512 ]]; }

# Sets WF_CACHE_BRANCH and WF_CACHE_VERSION: a cache serves only its own branch and list of paths.
wf_cache_identify() {
  wf_get github.head_ref
  WF_CACHE_BRANCH=${REPLY:+pull/$REPLY}
  wf_get github.ref
  WF_CACHE_BRANCH=${WF_CACHE_BRANCH:-$REPLY}
  wf_cache_in path
  REPLY=$(sed -E 's/^\s+|\s+$//g; /^$/d' <<<"$REPLY")
  WF_CACHE_VERSION=$(sha256sum <<<"$REPLY")
}

# Sets REPLY to an input, with one name for the work folder of every job, as on GitHub.
wf_cache_in() {
  wf_in "$1"
  REPLY=${REPLY//"$WF_WORK"//__w}
  REPLY=${REPLY//"$WF_SHORT_WORK"//__w}
}
