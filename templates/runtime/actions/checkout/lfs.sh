# shellcheck shell=bash
# requires: runtime/actions/checkout/main

# The input `lfs` of actions/checkout. The server is asked only for files that the source lacks.
wf_checkout_lfs() {
  local source=${WF_CHECKOUT[source]}
  wf_in lfs false
  [[ ${REPLY,,} == true ]] || return 0
  git lfs version >/dev/null 2>&1 ||
    wf_die "'lfs: true' needs git-lfs. Add its module to 'modules' in wf2slurm.toml."
  unset GIT_LFS_SKIP_SMUDGE
  git lfs install --local >/dev/null
  if [[ -d $source ]]; then
    git -c "lfs.url=file://$source" lfs pull 2>/dev/null || wf_checkout_git lfs pull
  else
    wf_checkout_git -c "remote.origin.url=$source" lfs pull
  fi
}
