# shellcheck shell=bash
# requires: runtime/actions/checkout/mirrors runtime/actions/checkout/ref

WF_GITHUB_HOST_KEY='github.com ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl'

# The inputs `repository`, `github-server-url` and `ssh-key` of actions/checkout.
wf_checkout_remote() {
  local own_url=${WF_CHECKOUT[url]} repository=${WF_CHECKOUT[repository]} server host
  wf_in github-server-url "${WF_CHECKOUT[server]}"
  server=${REPLY%/}
  wf_checkout_set server "$server"
  wf_in repository "$repository"
  [[ $REPLY == "$repository" || $REPLY =~ ^[^/]+/[^/]+$ ]] ||
    wf_die "the repository '$REPLY' is not of the form OWNER/NAME"
  repository=$REPLY
  local web_url=$server/$repository
  wf_checkout_set repository "$repository"
  wf_checkout_set url "$web_url"

  wf_in ssh-key
  if [[ -n $REPLY ]]; then
    wf_checkout_ssh_key "$REPLY"
    wf_in ssh-user git
    host=${server#*://}
    wf_checkout_set url "$REPLY@${host%%[:/]*}:$repository.git"
  fi

  if [[ ${web_url,,} != "${own_url,,}" ]]; then
    wf_mirror_of "$repository"
    wf_checkout_set source "${REPLY:-${WF_CHECKOUT[url]}}"
  fi
}

wf_checkout_ssh_key() {
  local key=$1
  wf_checkout_make_credentials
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
  git config --file "$WF_CREDENTIALS/config" core.sshCommand "$command"
}

# Later steps may run in a container, where the key has another path.
wf_checkout_ssh_for_steps() {
  wf_in ssh-key
  [[ -n $REPLY ]] || return 0
  wf_inside "$WF_CREDENTIALS"
  wf_checkout_ssh_command "$REPLY"
}
