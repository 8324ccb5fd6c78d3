# shellcheck shell=bash
# requires: runtime/actions/setup/python runtime/container/step

# GitHub puts a Python into an image that has none. Here the host lends one, in a folder that both see.
wf_lend_pythons() {
  local wf_tool=$WF_TEMP/.tools/$WF_STEP_COUNT wf_script=$WF_STEP_FILES.lend.sh
  (wf_run_beside_steps wf_tool_note_missing_pythons) || return
  [[ -s $wf_tool/missing ]] || return 0
  wf_print_tool_script wf_tool_lend_pythons "$wf_tool" >"$wf_script"
  (
    wf_restore_host_environment
    wf_exec_as_user env -u POSIXLY_CORRECT bash -c "$(declare -f wf_conda_find); . \"\$0\"" "$wf_script"
  )
}

# Runs in the container.
wf_tool_note_missing_pythons() {
  local wanted versions
  ! type -P uv >/dev/null && ! wf_conda_find conda || return 0
  wf_in python-version
  versions=${REPLY:-$(wf_tool_python_version_file)}
  while read -r wanted; do
    wf_tool_find_python "$wanted" 'import ensurepip' >/dev/null || echo "$wanted"
  done <<<"$versions" >"$WF_TOOL/missing"
}

# Runs on the host. A Python of uv or conda needs only glibc; any other may need more than the image has.
wf_tool_lend_pythons() {
  local wanted request python prefix
  while read -r wanted; do
    request=$(wf_tool_python_request "$wanted")
    prefix=$WF_TOOL_CACHE/lent-${request//[^A-Za-z0-9.-]/_}
    [[ ! -e $prefix ]] || continue
    wf_say "the image has no Python $wanted, so the host lends it one"
    if python=$(wf_tool_find_python "$wanted" 'import os, sys; os.stat(sys.base_prefix + "/conda-meta")'); then
      wf_tool_copy_python "$python" "$prefix"
    elif python=$(UV_PYTHON_PREFERENCE=only-managed wf_tool_python_from_uv "$request"); then
      wf_tool_copy_python "$python" "$prefix"
    elif wf_conda_find conda && "$WF_CONDA_FOUND" create --quiet --yes --prefix "$prefix" "python=$request" pip; then
      continue
    elif python=$(wf_tool_find_python "$wanted" 'import ensurepip'); then
      wf_tool_copy_python "$python" "$prefix"
    fi </dev/null
  done <"$WF_TOOL/missing"
}

# wf_tool_find_python RANGE TEST: prints the newest Python in the range that can run the code TEST.
wf_tool_find_python() {
  local range=$1 test=$2 version python
  while read -r version python; do
    if wf_tool_is_python "$version" "$range" && "$python" -Ec "$test" &>/dev/null </dev/null; then
      echo "$python"
      return 0
    fi
  done < <(wf_tool_list_pythons "$range")
  return 1
}

# Copies the interpreter with its standard library, its headers and the libraries of its own folder.
wf_tool_copy_python() {
  local python=$1 prefix=$2 home program stdlib headers
  home=$("$python" -Ic 'import sys; print(sys.base_prefix)')
  stdlib=$("$python" -Ic 'import os; print(os.path.dirname(os.__file__))')
  program=$(readlink -f "$python")
  headers=include/${stdlib##*/}
  [[ -d $home/$headers ]] || headers=

  mkdir -p "$prefix"/{bin,lib}
  tar -C "$home" --exclude={'*-packages','config-*',test,__pycache__} -chf - "${stdlib#"$home"/}" ${headers:+"$headers"} |
    tar -C "$prefix" -xf -
  cp "$program" "$prefix/bin/${stdlib##*/}"
  ln -s "${stdlib##*/}" "$prefix/bin/python3"
  [[ ! -e $program-config ]] || cp "$program-config" "$prefix/bin/${stdlib##*/}-config"
  find "$program" "$stdlib/lib-dynload" -type f -exec ldd {} + 2>/dev/null |
    awk -v home="$home/" 'index($3, home) == 1 && !seen[$1]++ { print $3 }' |
    xargs -rd '\n' cp -t "$prefix/lib" || true
}
