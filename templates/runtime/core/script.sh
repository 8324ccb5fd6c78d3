# shellcheck shell=bash

# From wf_step to the step's process, locals start with `wf_` so as not to hide the user's variables.
WF_STEP_HOOKS=()
WF_RUN_STEPS=0 WF_RUN_STEP_ID=__run
WF_LAUNCH=wf_launch_on_host
WF_DEFAULT_SHELL='bash -e {0}'
WF_LAST_SHELL=$WF_DEFAULT_SHELL WF_SHELL_WORDS=(bash -e '{0}')

wf_step() {
  IFS= read -rN 100000000 WF_STEP_TEXT
  # GitHub calls the steps that have no id __run, __run_2 and so on.
  if [[ ${2-} != --id ]] && ((++WF_RUN_STEPS > 1)); then WF_RUN_STEP_ID=__run_$WF_RUN_STEPS; fi
  wf_begin_step "$@" || return 0
  wf_write_script && wf_run_process wf_launch
  wf_end_step $?
}

wf_write_script() {
  [[ ${WF_STEP[*]} != *'${{'* ]] || wf_paste_option dir shell || return
  wf_choose_shell "${WF_STEP[shell]:-$WF_DEFAULT_SHELL}" || return

  # What a step makes of outsiders' text is outsiders' text too.
  local sources='GITHUB_(HEAD_REF|REF|ACTOR|TRIGGERING|WORKFLOW_REF|EVENT_PATH)|git .*(log|show|diff|branch|ls-files)'
  [[ $WF_STEP_TEXT != *[Gg][Ii][Tt]* || ! $WF_STEP_TEXT =~ $sources ]] || WF_STEP_TAINT=1
  # Any script that a step calls can read the branch's name, too.
  wf_is_plain "$GITHUB_REF$GITHUB_HEAD_REF" || WF_STEP_TAINT=1
  [[ ${WF_ENV_TAINTS[*]} != *1* && -z ${WF_STEP_ENV[*]} ]] || wf_note_tainted_env
  [[ -z ${WF_STEP[quoting]-} ]] || wf_paste_script || return
  printf %s "$WF_STEP_TEXT" >"$WF_SCRIPT"
}

wf_is_plain() { [[ $1 != *[^A-Za-z0-9_./:@%+=,-]* ]]; }

wf_paste_option() {
  local option
  for option; do
    wf_text "${WF_STEP[$option]-}" || return
    WF_STEP["$option"]=$REPLY
  done
}

# A job's variable counts if the step names it, or if a program that reads it could pass shell
# syntax on. A secret needs no such mark, as it is known by its value.
wf_note_tainted_env() {
  local i
  for i in "${!WF_ENV_TAINTS[@]}"; do
    ((${WF_ENV_TAINTS[$i]})) || continue
    if [[ $WF_STEP_TEXT == *"$i"* ]] || ! { wf_is_plain "${WF_ENV[$i]}" || wf_is_secret "${WF_ENV[$i]}"; }; then
      WF_STEP_TAINT=1
    fi
  done
  for ((i = 2; i < ${#WF_STEP_ENV[@]}; i += 3)); do
    WF_STEP_TAINT=$((WF_STEP_TAINT | WF_STEP_ENV[i]))
  done
}

# Sets WF_SCRIPT and WF_ARGV.
wf_choose_shell() {
  [[ $1 == "$WF_LAST_SHELL" ]] || wf_split_shell "$1" || return
  WF_SCRIPT=$WF_STEP_FILES.sh
  [[ ${WF_SHELL_WORDS[0]} != python ]] || WF_SCRIPT=$WF_STEP_FILES.py
  wf_inside "$WF_SCRIPT"
  WF_ARGV=("${WF_SHELL_WORDS[@]//'{0}'/$REPLY}")
}

# Sets WF_SHELL_WORDS. As on GitHub, only double quotes group the words of a template.
wf_split_shell() {
  local template=$1 word='^ *(([^" ]|"[^"]*")+)'
  case ${template,,} in
    bash) template='bash --noprofile --norc -e -o pipefail {0}' ;;
    sh) template='sh -e {0}' ;;
    python) template='python {0}' ;;
    *'{0}'*) ;;
    *)
      wf_error "the shell '$template' must be bash, sh, python, or a command with {0}"
      return 1
      ;;
  esac
  WF_LAST_SHELL=$1 WF_SHELL_WORDS=()
  while [[ $template =~ $word ]]; do
    template=${template:${#BASH_REMATCH[0]}}
    WF_SHELL_WORDS+=("${BASH_REMATCH[1]//\"/}")
  done
}

# In the step's own process: takes on its folder and its environment.
wf_enter_step() {
  WF_MACHINE_PATH=$PATH WF_EACH_NODE=${WF_STEP[each-node]-} WF_STEP_VARIABLES=() WF_ODD_VARIABLES=()
  [[ -z ${WF_STEP[dir]-} && $WF_WORKSPACE -ef . ]] || wf_enter_folder "${WF_STEP[dir]-}"
  wf_restore_locale
  ((${#WF_ENV[@]} + ${#WF_STEP_ENV[@]} == 0)) || wf_export_env

  wf_inside "$WF_STEP_FILES"
  export GITHUB_ENV=$REPLY.env GITHUB_OUTPUT=$REPLY.output GITHUB_PATH=$REPLY.path \
    GITHUB_STATE=$REPLY.state GITHUB_STEP_SUMMARY=$REPLY.summary \
    GITHUB_ACTION=${WF_STEP[id]:-$WF_RUN_STEP_ID} WF2SLURM_LEG=$WF_LEG
  [[ -z $WF_ACTION_PATH ]] || wf_export_variable GITHUB_ACTION_PATH "$WF_ACTION_PATH"
  if [[ $WF_CONTAINER ]]; then
    WF_STEP_VARIABLES+=(CI "${!WF_RUNNER_VARIABLES[@]}" GITHUB_{ENV,OUTPUT,PATH,STATE,STEP_SUMMARY,ACTION})
    WF_STEP_VARIABLES+=(WF2SLURM_LEG)
  else
    PATH=$WF_BIN:${WF_PATH_ADDED:+$WF_PATH_ADDED:}$PATH
  fi
}

wf_enter_folder() {
  local wf_folder=$1
  [[ -z $WF_CONTAINER ]] || wf_folder='' # That folder is entered inside.
  [[ $wf_folder == /* ]] || wf_folder=$WF_WORKSPACE/$wf_folder
  [[ $wf_folder -ef . ]] || cd "$wf_folder" 2>/dev/null || wf_die "the working directory $wf_folder does not exist"
}

wf_export_env() {
  local wf_name wf_i
  for wf_name in "${!WF_ENV[@]}"; do
    wf_export_variable "$wf_name" "${WF_ENV[$wf_name]}"
  done
  for ((wf_i = 0; wf_i < ${#WF_STEP_ENV[@]}; wf_i += 3)); do
    wf_export_variable "${WF_STEP_ENV[wf_i]}" "${WF_STEP_ENV[wf_i + 1]}"
  done
}

# Bash cannot export some names. `env` sets those from a carrier, so no value is on a command line.
wf_export_variable() {
  [[ -z ${WF_RUNNER_VARIABLES[$1]-} ]] || return 0
  if [[ $1 != [A-Za-z_]* || $1 == *[^A-Za-z0-9_]* || $1 =~ ^(E?UID|PPID|GROUPS|RANDOM|SECONDS|IFS|SHELLOPTS)$ ]]; then
    local wf_name=${1//\\/\\\\} wf_carrier=WF_CARRIER_${#WF_ODD_VARIABLES[@]}
    WF_ODD_VARIABLES+=("'${wf_name//\'/\\\'}'=\${$wf_carrier}")
    set -- "$wf_carrier" "$2"
  fi
  export "$1=$2"
  WF_STEP_VARIABLES+=("$1")
}

wf_launch() {
  local wf_hook
  for wf_hook in "${WF_STEP_HOOKS[@]}"; do
    "$wf_hook"
  done
  if ((${#WF_ODD_VARIABLES[@]})); then
    WF_ARGV=(env -S "-- ${WF_ODD_VARIABLES[*]}" "${WF_ARGV[@]}")
  fi
  "$WF_LAUNCH"
}

wf_launch_on_host() {
  ((${#WF_HIDDEN[@]} == 0)) || WF_ARGV=(env "${WF_HIDDEN[@]}" "${WF_ARGV[@]}")
  # A workflow that sets PATH may have left the shell out of it.
  if ! hash "${WF_ARGV[0]}" 2>/dev/null; then
    REPLY=$(PATH=$WF_MACHINE_PATH type -P "${WF_ARGV[0]}") || wf_die "${WF_ARGV[0]}: command not found"
    WF_ARGV[0]=$REPLY
  fi
  exec "${WF_ARGV[@]}"
}
