# shellcheck shell=bash
# requires: runtime/core/settings

# Runs the site's or the user's code in this very shell, so that its variables and limits last.
wf_run_foreign() {
  local wf_status=0
  if [[ -o privileged ]]; then
    wf_leave_privileged_mode
  fi
  set +u # Such code reads unset variables.
  wf_restore_shell
  "$@" || wf_status=$?
  wf_make_shell_plain
  trap - DEBUG ERR RETURN
  set -u
  return "$wf_status"
}

# `bash -p` has read neither the exported functions nor BASH_ENV, from which `module` comes.
wf_leave_privileged_mode() {
  set +p
  wf_run_foreign eval "$(BASH_ENV='' "$BASH" -c 'builtin declare -f')"
  wf_run_foreign wf_read_bash_env
}

# Bash expands the variables in this one's value.
wf_read_bash_env() { builtin eval "[[ ! -e \"$BASH_ENV\" ]] || builtin source \"$BASH_ENV\""; }
