# shellcheck shell=bash
# requires: runtime/actions/setup/common

wf_action_setup_uv() { wf_run_beside_steps wf_tool_setup_uv; }

wf_tool_setup_uv() {
  local wanted uv
  wf_tool_check_architecture python-arch
  wf_in working-directory .
  cd "$REPLY" || wf_die "the working-directory $REPLY does not exist"
  wf_in version
  wanted=${REPLY:-$(wf_tool_uv_version_file)}
  [[ $wanted != latest* ]] || wanted=
  uv=$(wf_tool_find_uv "$wanted" || { wf_tool_install_uv "$wanted" >&2 && wf_tool_find_uv "$wanted"; }) ||
    wf_die "found no uv ${wanted:+$wanted }on $HOSTNAME, and neither pip nor conda could install it; \
load one with \`modules\` or \`setup\` in wf2slurm.toml"

  # Only uv goes on PATH, not the Python that may lie beside it.
  mkdir -p "$WF_TOOL/bin"
  ln -s "$uv" "${uv}x" "$WF_TOOL/bin"
  wf_add_path "$WF_TOOL/bin"
  wf_out uv-path "$WF_TOOL/bin/uv"
  wf_out uvx-path "$WF_TOOL/bin/uvx"
  wf_out uv-version "$(wf_tool_uv_version "$uv")"
  wf_out cache-hit false
  wf_out python-cache-hit false

  wf_tool_set_up_uv_folders
  wf_in python-version
  wf_out python-version "$REPLY"
  if [[ $REPLY ]]; then
    export UV_PYTHON=$REPLY
    wf_export UV_PYTHON "$REPLY"
    wf_in activate-for-python
  fi
  wf_in activate-environment "$REPLY"
  [[ ${REPLY,,} != true ]] || wf_tool_activate_with_uv "$uv"
}

wf_tool_uv_version_file() {
  local found
  wf_in version-file
  [[ -z $REPLY || -f $REPLY ]] || wf_die "the version-file $REPLY does not exist"
  case $REPLY in
    '')
      found=$(wf_tool_toml uv.toml required-version)
      found=${found:-$(wf_tool_toml pyproject.toml tool.uv.required-version)}
      ;;
    *pyproject.toml) found=$(wf_tool_toml "$REPLY" tool.uv.required-version) ;;
    *.toml) found=$(wf_tool_toml "$REPLY" required-version) ;;
    *.lock) found=$(awk -F '"' 'ours { print $2; exit } { ours = /^name = "uv"/ }' <"$REPLY") ;;
    *) found=$(awk 'sub(/^uv/, "") && /^[ =<>~]/ { sub(/[#;\\\r].*/, ""); print; exit }' <"$REPLY") ;;
  esac
  [[ $found || -z $REPLY ]] || wf_die "the version-file $REPLY names no version of uv"
  echo "${found# }"
}

wf_tool_uv_version() { "$1" --version | awk '{ print $2 }'; }

wf_tool_find_uv() {
  local uv
  while IFS= read -r uv; do
    if [[ -x $uv ]] && wf_tool_satisfies "$(wf_tool_uv_version "$uv")" "$1"; then
      realpath "$uv"
      return
    fi
  done < <(type -aP uv || true; printf '%s/bin/uv\n' "$WF_TOOL/uv" "$HOME"/.{local,cargo})
  return 1
}

wf_tool_install_uv() {
  local range=${1#v}
  range=${range%.[x*]}
  # pip and conda join the parts of a range with commas, and have no ^ or ~.
  case $range in
    [0-9]*) range="==$range.*" ;;
    [~^][0-9]*.*.*) range="~=${range:1}" ;;
    [~^][0-9]*) range="==${range:1}.*" ;;
  esac
  range=${range//, /,} range=${range// </,<}
  python3 -m pip install --quiet --retries 1 --target "$WF_TOOL/uv" "uv$range" ||
    { wf_conda_find conda && wf_tool_create "$WF_TOOL/uv" "uv$range"; }
}

# Tools are the job's own. The cache is the user's, which lasts without being saved.
wf_tool_set_up_uv_folders() {
  wf_in tool-dir "$WF_TOOL_CACHE/uv-tools"
  wf_tool_announce_uv_folder UV_TOOL_DIR "$REPLY"
  wf_in tool-bin-dir "$WF_TOOL_CACHE/uv-tools-bin"
  wf_tool_announce_uv_folder UV_TOOL_BIN_DIR "$REPLY"
  wf_add_path "$(wf_tool_uv_folder "$REPLY")"
  wf_export UV_PYTHON_BIN_DIR "$WF_TOOL/bin"
  wf_in cache-local-path
  [[ -z $REPLY ]] || wf_tool_announce_uv_folder UV_CACHE_DIR "$REPLY"
}

wf_tool_announce_uv_folder() {
  local variable=$1 folder
  folder=$(wf_tool_uv_folder "$2")
  mkdir -p "$folder" || true # uv says so itself, if it comes to need the folder.
  wf_export "$variable" "$folder"
}

wf_tool_uv_folder() { realpath -m "${1/#\~/$HOME}"; }

wf_tool_activate_with_uv() {
  local venv options=()
  wf_in venv-path .venv
  venv=$(wf_tool_uv_folder "$REPLY")
  wf_in no-project
  [[ ${REPLY,,} != true ]] || options+=(--no-project)
  UV_VENV_CLEAR=1 "$1" venv "${options[@]}" "$venv"
  wf_add_path "$venv/bin"
  wf_export VIRTUAL_ENV "$venv"
  wf_out venv "$venv"
}
