# shellcheck shell=bash
# requires: runtime/uses runtime/actions/checkout/state

# The input `token` of actions/checkout, which defaults to the run's, if that has one. Git reads it
# from a file, so that it is on no command line.
wf_checkout_token() {
  local basic
  wf_get github.token
  wf_in token "$REPLY"
  [[ -n $REPLY ]] || return 0
  basic=$(printf 'x-access-token:%s' "$REPLY" | base64 -w 0)
  wf_mask "$basic"
  wf_checkout_make_credentials
  printf '[http "%s/"]\n  extraheader = AUTHORIZATION: basic %s\n' "${WF_CHECKOUT[server]}" "$basic" \
    >>"$WF_CREDENTIALS/config"
}

wf_checkout_make_credentials() {
  [[ -z ${WF_CREDENTIALS-} ]] || return 0
  WF_CREDENTIALS=$(mktemp -d "$WF_TEMP/checkout.XXXXXX")
  wf_checkout_configure "include.path=$WF_CREDENTIALS/config"
}

# Leaves the credentials in the repository that we are in, for later steps. The path is relative, so
# it holds in a container too.
wf_checkout_keep_credentials() {
  wf_in persist-credentials true
  [[ ${WF_CREDENTIALS-} && ${REPLY,,} == true ]] || return 0
  REPLY=$(git rev-parse --git-dir)
  git config include.path "$(realpath --relative-to="$REPLY" "$WF_CREDENTIALS/config")"
}
