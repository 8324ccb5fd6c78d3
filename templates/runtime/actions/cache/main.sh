# shellcheck shell=bash
# requires: runtime/actions/cache/restore runtime/actions/cache/save

# actions/cache: restores now, and saves when the job has succeeded.
wf_action_cache() {
  # A key with hashFiles may have changed by the end of the job.
  wf_cache_in key
  wf_save key "$REPLY"
  wf_action_cache_restore
}

wf_action_cache_post() {
  local matched
  wf_saved matched
  matched=$REPLY
  wf_saved key
  [[ $matched == "$REPLY" ]] || wf_cache_save "$REPLY"
}
