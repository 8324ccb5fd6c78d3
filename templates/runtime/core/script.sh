# shellcheck shell=bash
# requires: runtime/core/program runtime/core/step
# if-present: runtime/paste

# The last `shell` is remembered, as most steps have the same one.
WF_LAST_SHELL=

# A `run` step. Its script is the standard input.
wf_step() {
  local wf_script
  IFS= read -rN 100000000 wf_script
  [[ ${2-} == --id ]] || wf_count_run_step
  wf_begin_step "$@" || return 0
  wf_write_script "$wf_script" && wf_run_process wf_launch
  wf_end_step $?
}

wf_write_script() {
  local script=$1
  # only-for: step-options
  [[ ${WF_STEP[*]} != *'${{'* ]] || wf_paste_options dir shell || return
  wf_choose_shell "${WF_STEP[shell]-}" || return
  # only-for: expressions
  wf_note_sources "$script"
  # only-for: runtime/paste
  if [[ ${WF_STEP[quoting]-} ]]; then
    wf_paste_script "$script" "${WF_STEP[quoting]}" || return
    script=$REPLY
  fi
  printf %s "$script" >"$WF_SCRIPT"
}

wf_paste_options() {
  local option
  for option; do
    wf_text "${WF_STEP[$option]-}" || return
    wf_set_option "$option" "$REPLY"
  done
}

# A plain word has no character that a shell would act on.
wf_is_plain() { [[ $1 != *[^A-Za-z0-9_./:@%+=,-]* ]]; }

# Taints a step that can read outsiders' text by itself.
wf_note_sources() {
  local script=$1
  local sources='GITHUB_(HEAD_REF|REF|ACTOR|TRIGGERING|WORKFLOW_REF|EVENT_PATH)|git .*(log|show|diff|branch|ls-files)'
  if [[ $script == *[Gg][Ii][Tt]* && $script =~ $sources ]]; then
    wf_taint_step
  elif ! wf_is_plain "$GITHUB_REF$GITHUB_HEAD_REF"; then # Any program can read the branch's name.
    wf_taint_step
  elif [[ ${WF_ENV_TAINTS[*]} == *1* || ${WF_STEP_ENV[*]} ]] && wf_reads_tainted_env "$script"; then
    wf_taint_step
  fi
}

# A job's variable counts if the script names it, or if a program that reads it could pass shell
# syntax on. A secret needs no such mark, as it is known by its value.
wf_reads_tainted_env() {
  local script=$1 name i
  for name in "${!WF_ENV_TAINTS[@]}"; do
    ((${WF_ENV_TAINTS[$name]})) || continue
    if [[ $script == *"$name"* ]]; then
      return 0
    elif ! wf_is_plain "${WF_ENV[$name]}" && ! wf_is_secret "${WF_ENV[$name]}"; then
      return 0
    fi
  done
  for ((i = 2; i < ${#WF_STEP_ENV[@]}; i += 3)); do
    ((WF_STEP_ENV[i] == 0)) || return 0
  done
  return 1
}

# Names the step's script, and sets the command that runs it.
wf_choose_shell() {
  local shell=$1
  [[ $WF_CONTAINER:$shell == "$WF_LAST_SHELL" ]] || wf_split_shell "$shell" || return
  wf_inside "$WF_STEP_FILES.$WF_EXTENSION"
  wf_set_program "$WF_STEP_FILES.$WF_EXTENSION" "${WF_SHELL_WORDS[@]//'{0}'/$REPLY}"
}

# Sets WF_SHELL_WORDS and WF_EXTENSION. As on GitHub, only double quotes group a template's words.
wf_split_shell() {
  local shell=$1 rest word='^ *(([^" ]|"[^"]*")+)'
  case ${shell,,} in
    '') rest='bash -e {0}' ;;
    # rest-only-for: step-options
    bash) rest='bash --noprofile --norc -e -o pipefail {0}' ;;
    sh) rest='sh -e {0}' ;;
    python) rest='python {0}' ;;
    *'{0}'*) rest=$shell ;;
    *)
      wf_error "the shell '$shell' must be bash, sh, python, or a command with {0}"
      return 1
      ;;
  esac
  # only-for: wf_set_container
  if [[ -z $shell && $WF_CONTAINER ]]; then
    rest='sh -e {0}'
  fi
  WF_LAST_SHELL=$WF_CONTAINER:$shell WF_SHELL_WORDS=() WF_EXTENSION=sh
  while [[ $rest =~ $word ]]; do
    rest=${rest:${#BASH_REMATCH[0]}}
    WF_SHELL_WORDS+=("${BASH_REMATCH[1]//\"/}")
  done
  # only-for: step-options
  if [[ ${WF_SHELL_WORDS[0]} == python ]]; then
    WF_EXTENSION=py
  fi
}
