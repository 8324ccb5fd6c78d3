# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154  # These are the variables of wf_action_checkout.
# requires: runtime/actions/checkout/mirrors runtime/actions/checkout/ref

WF_GITHUB_HOST_KEY='github.com ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl'

# The inputs `repository`, `github-server-url`, `token` and `ssh-key` of actions/checkout.
wf_checkout_remote() {
  local own_url=$url server host
  wf_in github-server-url "${url%/"$repository"}"
  server=${REPLY%/}
  wf_in repository "$repository"
  [[ $REPLY == "$repository" || $REPLY =~ ^[^/]+/[^/]+$ ]] ||
    wf_die "the repository '$REPLY' is not of the form OWNER/NAME"
  repository=$REPLY
  url=$server/$repository
  [[ ${url,,} == "${own_url,,}" ]] || source=''

  WF_CREDENTIALS=$(mktemp -d "$WF_TEMP/checkout.XXXXXX")
  wf_checkout_token
  wf_in ssh-key
  if [[ -n $REPLY ]]; then
    wf_checkout_ssh_key
    wf_in ssh-user git
    host=${server#*://}
    url=$REPLY@${host%%[:/]*}:$repository.git
  fi
  git+=(-c "include.path=$WF_CREDENTIALS/token" -c "include.path=$WF_CREDENTIALS/ssh")

  if [[ -z $source ]]; then
    wf_mirror_of "$repository"
    source=${REPLY:-$url}
  fi
}

# Git reads the token from a file, so that it is on no command line.
wf_checkout_token() {
  local basic
  wf_get github.token
  wf_in token "$REPLY"
  [[ -n $REPLY ]] || return 0
  basic=$(printf 'x-access-token:%s' "$REPLY" | base64 -w 0)
  wf_mask "$basic"
  printf '[http "%s/"]\n  extraheader = AUTHORIZATION: basic %s\n' "$server" "$basic" \
    >"$WF_CREDENTIALS/token"
}

wf_checkout_ssh_key() {
  (umask 077 && printf '%s\n' "$REPLY" >"$WF_CREDENTIALS/key")
  wf_in ssh-known-hosts
  {
    cat ~/.ssh/known_hosts 2>/dev/null || true
    printf '\n%s\n' "$REPLY" "$WF_GITHUB_HOST_KEY"
  } >"$WF_CREDENTIALS/known_hosts"
  wf_checkout_ssh_command "$WF_CREDENTIALS"
}

# $1 is the folder of credentials as ssh will see it.
wf_checkout_ssh_command() {
  local command
  printf -v command 'ssh -i %q -o %q -o BatchMode=yes' \
    "$1/key" "UserKnownHostsFile=\"$1/known_hosts\""
  wf_in ssh-strict true
  [[ ${REPLY,,} != true ]] || command+=' -o StrictHostKeyChecking=yes -o CheckHostIP=no'
  git config --file "$WF_CREDENTIALS/ssh" core.sshCommand "$command"
}

# Leaves the credentials for later steps. The paths are relative, so they hold in a container too.
wf_checkout_credentials() {
  local file
  wf_in persist-credentials true
  if [[ ${REPLY,,} != true ]]; then
    rm -rf "$WF_CREDENTIALS"
    return
  fi
  if [[ -f $WF_CREDENTIALS/ssh ]]; then
    wf_inside "$WF_CREDENTIALS"
    wf_checkout_ssh_command "$REPLY"
  fi
  for file in "$WF_CREDENTIALS"/{token,ssh}; do
    [[ ! -f $file ]] || git config --add include.path "$(realpath --relative-to=.git "$file")"
  done
}
