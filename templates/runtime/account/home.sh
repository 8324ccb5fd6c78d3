# shellcheck shell=bash
# requires: runtime/core/state runtime/core/verdict

# Gives the steps a home that all jobs of this repository share, and that outlasts them.
wf_private_home() {
  local home=$WF_HOME/home
  mkdir -p "$home/.local/bin" || wf_fail_job "cannot make the private home $home"
  export WF2SLURM_USER_HOME=${HOME-} HOME=$home PATH=$home/.local/bin:$PATH
  # These would lead back to the user's own.
  unset XDG_{BIN,CACHE,CONFIG,DATA,STATE}_HOME GIT_CONFIG_GLOBAL PYTHONUSERBASE PIPX_{HOME,BIN_DIR} \
    UV_TOOL_{DIR,BIN_DIR} CARGO_{HOME,INSTALL_ROOT} GO{PATH,BIN} GEM_HOME
}

# pip turns to the home only if it cannot write to its Python.
wf_check_python_is_read_only() {
  local packages
  packages=$(python3 -c 'import sysconfig; print(sysconfig.get_path("purelib"))' 2>/dev/null)
  [[ ! -w $packages ]] ||
    wf_warn "\`pip install\` without --user changes $packages, as you can write there; use an environment"
}
