# shellcheck shell=bash
# requires: runtime/core/state

# The packages that `make pull` has stored for this repository's offline jobs.

show_pulled_size() {
  local store=$WF_HOME/offline size
  [[ -d $store ]] || return 0
  read -r size _ < <(du -sh "$store" 2>/dev/null)
  echo "Pulled packages take $size in $store; \`make clean PULLED=1\` removes them."
}

# The rename keeps a removal that is interrupted from leaving half a store.
remove_pulled() {
  local store=$WF_HOME/offline
  [[ ! -d $store ]] || mv "$store" "$store.removed.$$" || exit
  wf_remove "$store".removed.*
  echo 'Pulled packages removed.'
}
