# shellcheck shell=bash
# requires: runtime/offline/pull/rules
# if-present: runtime/offline/main

# A job often builds a wheel and then installs it. A rehearsal builds none, so it asks the project
# what the build and the wheel will need.

# wf_gate_build PYTHON ARGUMENT...: stands for `python -m build`.
wf_gate_build() {
  local wf_python=$1 wf_word wf_last='' wf_project=. wf_is_isolated=yes
  for wf_word in "${@:2}"; do
    [[ $wf_word != @(-n|--no-isolation|-[swx]n|-n[swx]) ]] || wf_is_isolated=
    if [[ $wf_last != @(-o|--outdir) ]] && wf_gate_is_project "$wf_word"; then
      wf_project=$wf_word
    fi
    wf_last=$wf_word
  done
  wf_gate_skip other "$wf_python" -m build "${@:2}"
  wf_gate_is_project "$wf_project" || return 0
  wf_project=$(builtin command realpath -- "$wf_project")
  echo "$wf_project" >"$WF_OFFLINE/built"
  [[ -z $wf_is_isolated ]] ||
    wf_gate_install "$wf_python" -m pip download --no-deps --use-pep517 --dest "$WF_OFFLINE/tmp" "$wf_project"
}

# wf_gate_install_unbuilt COMMAND...: a project takes the place of each package file that is missing.
wf_gate_install_unbuilt() {
  local wf_word wf_file wf_project wf_words=()
  for wf_word; do
    wf_file=$wf_word
    [[ ! $wf_word =~ ^(.*\.(whl|gz))\[[^/]*\]$ ]] || wf_file=${BASH_REMATCH[1]}
    if [[ $wf_file != @(-*|*://*) && $wf_file == @(*.whl|*.tar.gz|*/\*) && ! -e $wf_file ]]; then
      if ! wf_project=$(wf_gate_find_project "$wf_file"); then
        wf_gate_note unbuilt "$wf_file: nothing, as no project was found"
        continue
      fi
      wf_gate_note unbuilt "$wf_file: what the project in ${wf_project#"${GITHUB_WORKSPACE%/*}/"} needs"
      wf_word=$wf_project${wf_word#"$wf_file"}
    fi
    wf_words+=("$wf_word")
  done
  # An installer refuses a call that names no package.
  ((${#wf_words[@]} == $#)) || wf_words+=(-r /dev/null)
  wf_gate_install "${wf_words[@]}"
}

# Prints the nearest project above a file. The last that the job would have built comes first, if it
# lies within that one or there is none.
wf_gate_find_project() {
  local wf_folder wf_built
  wf_built=$(builtin command cat "$WF_OFFLINE/built" 2>/dev/null)
  wf_folder=$(builtin command realpath -m -- "$1")
  while [[ $wf_folder ]] && ! wf_gate_is_project "$wf_folder"; do
    wf_folder=${wf_folder%/*}
  done
  [[ $wf_built != "$wf_folder"/* ]] || wf_folder=$wf_built
  [[ $wf_folder ]] && echo "$wf_folder"
}

wf_gate_is_project() { [[ -f $1/pyproject.toml || -f $1/setup.py ]] && wf_gate_owns "$1"; }
