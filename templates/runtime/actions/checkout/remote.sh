# shellcheck shell=bash
# requires: runtime/actions/checkout/mirrors runtime/actions/checkout/ref

WF_GITHUB_HOST_KEY='github.com ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl'

# The inputs `repository`, `github-server-url`, `token` and `ssh-key` of actions/checkout.
wf_checkout_remote() {
  local own_url=${WF_CHECKOUT[url]} repository=${WF_CHECKOUT[repository]} server host
  wf_in github-server-url "${own_url%/"$repository"}"
  server=${REPLY%/}
  wf_in repository "$repository"
  [[ $REPLY == "$repository" || $REPLY =~ ^[^/]+/[^/]+$ ]] ||
    wf_die "the repository '$REPLY' is not of the form OWNER/NAME"
  repository=$REPLY
  local web_url=$server/$repository
  wf_checkout_set repository "$repository"
  wf_checkout_set url "$web_url"

  WF_CREDENTIALS=$(mktemp -d "$WF_TEMP/checkout.XXXXXX")
  wf_checkout_token "$server"
  wf_in ssh-key
  if [[ -n $REPLY ]]; then
    wf_checkout_ssh_key "$REPLY"
    wf_in ssh-user git
    host=${server#*://}
    wf_checkout_set url "$REPLY@${host%%[:/]*}:$repository.git"
  fi
  wf_checkout_configure "include.path=$WF_CREDENTIALS/token"
  wf_checkout_configure "include.path=$WF_CREDENTIALS/ssh"

  if [[ ${web_url,,} != "${own_url,,}" ]]; then
    wf_mirror_of "$repository"
    wf_checkout_set source "${REPLY:-${WF_CHECKOUT[url]}}"
  fi
}

# Git reads the token from a file, so that it is on no command line.
wf_checkout_token() {
  local server=$1 basic
  wf_get github.token
  wf_in token "$REPLY"
  [[ -n $REPLY ]] || return 0
  basic=$(printf 'x-access-token:%s' "$REPLY" | base64 -w 0)
  wf_mask "$basic"
  printf '[http "%s/"]\n  extraheader = AUTHORIZATION: basic %s\n' "$server" "$basic" \
    >"$WF_CREDENTIALS/token"
}

wf_checkout_ssh_key() {
  local key=$1
  (umask 077 && printf '%s\n' "$key" >"$WF_CREDENTIALS/key")
  wf_in ssh-known-hosts
  {
    cat ~/.ssh/known_hosts 2>/dev/null || true
    printf '\n%s\n' "$REPLY" "$WF_GITHUB_HOST_KEY"
  } >"$WF_CREDENTIALS/known_hosts"
  wf_checkout_ssh_command "$WF_CREDENTIALS"
}

# Takes the folder of credentials as ssh will see it.
wf_checkout_ssh_command() {
  local folder=$1 command
  printf -v command 'ssh -i %q -o %q -o BatchMode=yes' \
    "$folder/key" "UserKnownHostsFile=\"$folder/known_hosts\""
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
