# shellcheck shell=bash

# What the next wf_call hands over: name, value, taint, type, ...
WF_CALL_INPUTS=()
WF_CALL_SECRETS=()

wf_with() {
  [[ -z $WF_NOT_ALONE ]] || return 0
  if ! wf_text "$3"; then
    wf_fail_job "cannot evaluate the input \`$1\` of the called workflow"
  elif [[ $2 != string && $WF_TYPE != "$2" && $WF_TYPE != text ]]; then
    wf_fail_job "the input \`$1\` of the called workflow must be a $2, not the $WF_TYPE '$REPLY'"
  else
    WF_CALL_INPUTS+=("$1" "$REPLY" "$WF_TAINT" "$2")
  fi
}

wf_secret() {
  wf_text "$2" || wf_fail_job "cannot evaluate the secret \`$1\` of the called workflow"
  WF_CALL_SECRETS+=("$1" "$REPLY" 1 string)
}

# From here on, `inputs` and `secrets` are those of the called workflow.
wf_call() {
  wf_replace_context inputs "${WF_CALL_INPUTS[@]}"
  WF_CALL_INPUTS=()
  [[ ${2-} == --inherit-secrets ]] || wf_pass_secrets
}

wf_pass_secrets() {
  wf_get github.token
  wf_replace_context secrets GITHUB_TOKEN "$REPLY" 1 string "${WF_CALL_SECRETS[@]}"
  WF_CALL_SECRETS=()
}

wf_replace_context() {
  local root=$1
  shift
  wf_new_context "$root"
  while (($#)); do
    wf_set "$root" "${@:1:4}"
    shift 4
  done
}
