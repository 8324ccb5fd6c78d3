# shellcheck shell=bash
# requires: runtime/offline/pull/rules runtime/offline/installers
# if-present: runtime/offline/main

# Rehearses the call that wf_offline_read_uv has read.
wf_gate_uv() {
  local wf_call=("$1" "${WF_UV_WORDS[@]}")
  wf_gate_owns "${UV_PROJECT_ENVIRONMENT:-.}" || export UV_PROJECT_ENVIRONMENT=$WF_OFFLINE/project
  case ${WF_UV_ACTION[*]} in
    'pip install' | 'pip sync' | 'pip uninstall') wf_gate_uv_pip "$1" ;;
    run) wf_gate_uv_project wf_gate_uv_run "$1" ;;
    sync | lock | add | remove | export | build | init) wf_gate_uv_project wf_gate_install "${wf_call[@]}" ;;
    venv) wf_gate_within "${WF_UV_OPERANDS[@]:-.}" -- wf_gate_install "${wf_call[@]}" ;;
    'tool run')
      [[ " ${wf_call[*]}" == *' --from'* ]] || wf_call+=(--from "${WF_UV_COMMAND[0]-}")
      wf_gate_install "${wf_call[@]}" true
      ;;
    'tool install' | 'python install' | 'pip compile') wf_gate_install "${wf_call[@]}" ;;
    '' | 'pip '* | tree | version | 'cache dir' | *' list' | 'python find' | 'python pin') wf_gate_open "${wf_call[@]}" ;;
    *) wf_gate_skip other "${wf_call[@]}" ;;
  esac
}

wf_gate_uv_project() {
  local wf_paths=(. "$(wf_gate_uv_option --project)" "$(wf_gate_uv_option --directory)")
  [[ " ${WF_UV_WORDS[*]} " != *' --active '* ]] || wf_paths+=("${VIRTUAL_ENV-}")
  wf_gate_within "${wf_paths[@]}" -- "$@"
}

# Prints the value that the call gives one of these options.
wf_gate_uv_option() {
  local wf_word wf_last=''
  for wf_word in "${WF_UV_WORDS[@]}"; do
    if [[ " $* " == *" $wf_last "* ]]; then
      echo "$wf_word"
    elif [[ $wf_word == *=* && " $* " == *" ${wf_word%%=*} "* ]]; then
      echo "${wf_word#*=}"
    fi
    wf_last=$wf_word
  done
}

# uv makes the environment, and the gate takes the place of the command.
wf_gate_uv_run() {
  local wf_program=$1 wf_word wf_words=()
  for wf_word in "${WF_UV_WORDS[@]}"; do
    [[ $wf_word == @(-m|--module|-s|--script) ]] || wf_words+=("$wf_word")
  done
  if [[ -f ${WF_UV_COMMAND[0]-} ]] && grep -q '^# /// script' "${WF_UV_COMMAND[0]}"; then
    wf_gate_install "$wf_program" sync --script "${WF_UV_COMMAND[0]}"
  fi
  wf_gate_install "$wf_program" "${wf_words[@]}" "$WF_OFFLINE/commands/gate" "${WF_UV_COMMAND[@]}"
}

# Packages for a Python that is not the job's are put aside, where only this rehearsal finds them.
wf_gate_uv_pip() {
  local wf_call=("$1" "${WF_UV_WORDS[@]}") wf_find=("$1" python find --no-project) wf_given wf_prefix
  wf_given=$(wf_gate_uv_option --target --prefix -t)
  if [[ $wf_given ]]; then
    wf_gate_within "$wf_given" -- wf_gate_install "${wf_call[@]}"
    return
  fi
  if [[ " ${wf_call[*]} " == *' --system '* || ${UV_SYSTEM_PYTHON:-0} != @(0|false) ]]; then
    wf_find+=(--system)
  fi
  wf_given=$(wf_gate_uv_option --python -p)
  wf_prefix=$("$("${wf_find[@]}" ${wf_given:+"$wf_given"})" -c 'import sys; print(sys.prefix)')
  if [[ $wf_prefix ]] && wf_gate_owns "$wf_prefix"; then
    wf_gate_install "${wf_call[@]}"
  elif [[ ${WF_UV_ACTION[1]} == uninstall ]]; then
    wf_gate_skip outside "${wf_call[@]}"
  else
    wf_gate_install "${wf_call[@]}" --prefix "$WF_OFFLINE/aside$wf_prefix"
  fi
}
