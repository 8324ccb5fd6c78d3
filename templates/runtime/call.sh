# shellcheck shell=bash
# requires: runtime/core/about runtime/core/expression runtime/core/verdict

# What the next wf_call hands over: name, value, taint, type, ...
WF_CALL_INPUTS=()
WF_CALL_SECRETS=()

wf_with() {
  local name=$1 type=$2 template=$3
  [[ -z $WF_NOT_ALONE ]] || return 0
  if ! wf_text "$template"; then
    wf_fail_job "cannot evaluate the input \`$name\` of the called workflow: $WF_LAST_ERROR"
  elif [[ $type != string && $WF_TYPE != "$type" && $WF_TYPE != text ]]; then
    wf_fail_job "the input \`$name\` of the called workflow must be a $type, not the $WF_TYPE '$REPLY'"
  else
    WF_CALL_INPUTS+=("$name" "$REPLY" "$WF_TAINT" "$type")
  fi
}

wf_secret() {
  local name=$1 template=$2
  wf_text "$template" || wf_fail_job "cannot evaluate the secret \`$name\` of the called workflow"
  WF_CALL_SECRETS+=("$name" "$REPLY" 1 string)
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
