# shellcheck shell=bash
# requires: runtime/uses

# The part of pytorch/test-infra's setup-linux that scripts rely on: three folders, and the secrets
# that `secrets` lists (`*` for all) as SECRET_NAME.
wf_action_setup_linux() {
  local folder name key prefix=${WF_VERSION[secrets]-}secrets.
  local -a secret_names
  for folder in ARTIFACT:artifacts TEST_RESULTS:test-results DOCS:docs; do
    mkdir -p "$WF_TEMP/${folder#*:}"
    wf_inside "$WF_TEMP/${folder#*:}"
    wf_export "RUNNER_${folder%:*}_DIR" "$REPLY"
  done

  wf_in secrets
  read -ra secret_names <<<"${REPLY//$'\n'/ }"
  if [[ $REPLY == '*' ]]; then
    secret_names=()
    for key in "${!WF_VALUES[@]}"; do
      [[ $key != "$prefix"* ]] || secret_names+=("${key#"$prefix"}")
    done
  fi
  for name in "${secret_names[@]}"; do
    wf_get "secrets.$name"
    name=${name//-/_}
    if [[ -n $REPLY ]]; then
      wf_untrusted
      wf_export "SECRET_${name^^}" "$REPLY"
    fi
  done
}
