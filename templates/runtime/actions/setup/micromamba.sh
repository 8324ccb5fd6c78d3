# shellcheck shell=bash
# requires: runtime/actions/setup/environment

wf_action_setup_micromamba() { wf_run_beside_steps wf_tool_setup_micromamba; }

wf_tool_setup_micromamba() {
  local program name file prefix arguments
  wf_tool_require_conda micromamba
  program=$REPLY
  wf_tool_find_by_name
  wf_tool_start_condarc
  wf_in condarc
  echo "$REPLY" >>"$CONDARC"
  [[ $(<"$CONDARC") ]] || echo 'channels: [conda-forge]' >"$CONDARC"
  wf_tool_write_micromamba_shell

  wf_in environment-file
  file=$REPLY
  wf_in environment-name "$(wf_tool_setting "$file" name)"
  name=$REPLY
  [[ $name$file ]] || return 0
  [[ $name ]] || wf_die "$file has no name, so the step needs an environment-name"
  prefix=$(wf_tool_prefix_of "$name")
  wf_in create-args
  read -ra arguments <<<"${REPLY//$'\n'/ }"

  if [[ $program == *micromamba && ! -e $prefix ]]; then
    arguments=(create --quiet --prefix "$prefix" ${file:+--file "$file"} "${arguments[@]}")
    wf_conda_call micromamba "${arguments[@]}" || wf_conda_call micromamba "${arguments[@]}" --offline
  elif [[ $file ]]; then
    wf_tool_create_from_file conda "$prefix" "$file"
    ((${#arguments[@]} == 0)) || wf_conda_call conda install --quiet --prefix "$prefix" "${arguments[@]}"
  else
    wf_tool_create "$prefix" "${arguments[@]}"
  fi

  wf_out environment-path "$prefix"
  wf_export WF_MICROMAMBA_SHELL "$prefix"
  wf_in init-shell bash
  [[ $REPLY != *bash* ]] || wf_tool_activate_at_login "$prefix"
}

# For `shell: micromamba-shell {0}`.
wf_tool_write_micromamba_shell() {
  mkdir -p "$WF_TOOL/bin"
  printf '%s\n' '#!/bin/bash -e' 'micromamba activate "$WF_MICROMAMBA_SHELL"' \
    'exec bash -e -o pipefail "$@"' >"$WF_TOOL/bin/micromamba-shell"
  chmod +x "$WF_TOOL/bin/micromamba-shell"
  wf_add_path "$WF_TOOL/bin"
}
