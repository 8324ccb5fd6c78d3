# shellcheck shell=bash
# requires: store/leg store/tries

# Keeps its input as the code that `make shell` has the leg's script run. Sets REPLY to the file.
store_debug_code() {
  find_try "$1"
  REPLY+=.debug
  cat >"$REPLY"
}

# That code calls this, to take on the variables of the step that failed.
wf_thaw_variables() {
  # shellcheck source=/dev/null
  [[ ! -e $WF_TRY.variables ]] || source "$WF_TRY.variables"
}
