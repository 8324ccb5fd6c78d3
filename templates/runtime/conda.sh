# shellcheck shell=bash
# requires: runtime/core/foreign runtime/core/program runtime/core/verdict runtime/conda/commands
# requires: runtime/conda/guard runtime/core/about

wf_add_hook launch wf_offer_conda

# Makes sure that steps find the site's conda, and activates an environment for all of them, if named.
# shellcheck disable=SC2120 # Most jobs name none.
wf_conda() {
  local wf_environment=${1-}
  [[ -z ${WF_PULLING-} ]] || return 0
  if ! wf_conda_find conda; then
    wf_run_foreign wf_ask_conda_function
  fi
  if [[ $wf_environment ]] && ! wf_run_foreign wf_conda_call conda activate "$wf_environment"; then
    wf_fail_job "cannot activate the environment $wf_environment, which the config's \`conda\` names"
  fi
}

# Some sites offer conda only as a shell function.
wf_ask_conda_function() {
  builtin declare -F conda >/dev/null || return 0
  builtin export "CONDA_EXE=$(conda info --base)/bin/conda"
}

# Every bash under a step reads hook.sh, which defines `conda activate` but activates nothing.
wf_offer_conda() {
  local wf_folder=$WF_TEMP/.conda wf_script
  # sh would drop the inputs of a JavaScript action, which may also leave the container.
  [[ -z $WF_CONTAINER || -z ${WF_STEP[main]-} ]] || return 0
  [[ -e $wf_folder/hook.sh ]] || wf_write_conda_hook "$wf_folder"
  wf_script=$(cat "$WF_SCRIPT" 2>/dev/null) || wf_script=
  if [[ ${WF_ARGV[-1]} == *.sh && $wf_script == *activate* ]] && wf_ignores_bash_env "${WF_ARGV[0]}"; then
    wf_set_command "${WF_ARGV[@]:0:${#WF_ARGV[@]}-1}" -c '. "$WF_CONDA/hook.sh"; . "$0"' "${WF_ARGV[-1]}"
  fi

  # A step may load conda itself. One that asks whether it is there must get a true answer.
  local wf_expected='' wf_asks='(command +-[vV]|type|hash)[^[:cntrl:];|&]*(conda|mamba)'
  if [[ $wf_script =~ (conda|mamba)\  && ! $wf_script =~ $wf_asks ]]; then
    wf_expected=1
  fi

  if [[ $WF_CONTAINER ]]; then
    wf_inside "$wf_folder"
    wf_set_command sh "$REPLY/enter.sh" "$REPLY" "$wf_expected" "${WF_ARGV[@]}"
    return 0
  fi
  wf_conda_enter "$wf_folder" "$wf_expected"
  wf_keep_environments_apart "$wf_script"
  if [[ " ${WF_ARGV[*]} " =~ \ (-[a-z]*l[a-z]*|--login)\  ]]; then
    wf_conda_before_login
  fi
}

wf_ignores_bash_env() {
  case ${1##*/} in
    sh | dash) true ;;
    bash) [[ ${WF_USER_VARIABLES[POSIXLY_CORRECT]+set} ]] ;;
    *) false ;;
  esac
}

wf_write_conda_hook() {
  local folder=$1
  mkdir -p "$folder"/{condabin,envs}
  {
    declare -f wf_conda_{enter,own_settings}
    echo 'wf_conda_enter "$1" "$2"; shift 2; exec "$@"'
  } >"$folder/enter.sh"
  echo '. "$WF_CONDA/hook.sh"; wf_conda_source "$@"' >"$folder/condabin/activate"
  echo '. "$WF_CONDA/hook.sh"; wf_conda_call conda deactivate' >"$folder/condabin/deactivate"
  {
    declare -f wf_conda_{start,define,login,find,call,switch,source,program,run,own_settings,config,guard,name}
    echo '{ wf_flags=$-; set +ux; } 2>/dev/null; wf_conda_start'
    echo 'case $wf_flags in *u*) set -u ;; esac; case $wf_flags in *x*) set -x ;; esac'
  } >"$folder/hook.sh"
}
