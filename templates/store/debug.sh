# shellcheck shell=bash
# requires: store/leg store/tries

# Keeps its input as the code that `make shell` has the leg's script run. Sets REPLY to the file.
store_debug_code() {
  find_try "$1"
  REPLY+=.debug
  cat >"$REPLY"
}

# That code calls the next two. It has the try's workspace, and leaves the try's records alone.
wf_reopen_try() { wf_open_try "$@" .debug; }

wf_thaw_variables() {
  local file=${WF_TRY%.debug}.variables
  # shellcheck source=/dev/null
  [[ ! -e $file ]] || source "$file"
}
