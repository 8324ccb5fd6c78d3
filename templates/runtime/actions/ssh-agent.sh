# shellcheck shell=bash
# requires: runtime/uses

# webfactory/ssh-agent. The agent does not detach, so that it ends with the job.
wf_action_ssh_agent() {
  local line rest key
  wf_in ssh-private-key
  rest=$REPLY
  [[ $rest == *-----BEGIN* ]] || wf_die 'ssh-private-key holds no key; was its secret given?'
  read -r line < <(exec ssh-agent -D -s) || wf_die 'cannot start ssh-agent'
  line=${line%%;*}
  export SSH_AUTH_SOCK=${line#*=}
  wf_export SSH_AUTH_SOCK "$SSH_AUTH_SOCK"
  wf_export SSH_AGENT_PID "$!"

  while [[ $rest == *-----BEGIN* ]]; do
    rest=${rest#*-----BEGIN}
    key=-----BEGIN${rest%%-----BEGIN*}
    printf '%s\n' "$key" | ssh-add -
  done
}
