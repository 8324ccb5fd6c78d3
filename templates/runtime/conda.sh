# shellcheck shell=bash
# requires: runtime/core/script runtime/conda/commands runtime/conda/guard

WF_STEP_HOOKS+=(wf_offer_conda)

# wf_conda [ENV]: makes sure that steps find the site's conda, and activates ENV for all of them.
wf_conda() {
  if ! wf_conda_find conda && declare -F conda >/dev/null; then
    CONDA_EXE=$(set +u && conda info --base)/bin/conda
    export CONDA_EXE
  fi
  if [[ ${1-} ]] && ! wf_conda_call conda activate "$1"; then
    wf_fail_job "cannot activate the environment $1, which the config's \`conda\` names"
  fi
}

# Every bash under a step reads hook.sh, which defines `conda activate` but activates nothing.
wf_offer_conda() {
  local wf_folder=$WF_TEMP/.conda wf_text
  [[ -e $wf_folder/hook.sh ]] || wf_write_conda_hook "$wf_folder"
  wf_text=$(cat "${WF_SCRIPT-}" 2>/dev/null) || wf_text=
  if [[ ${WF_ARGV[0]} =~ (^|/)(da)?sh$ && ${WF_ARGV[-1]} == *.sh && $wf_text == *activate* ]]; then
    WF_ARGV=("${WF_ARGV[@]:0:${#WF_ARGV[@]}-1}" -c '. "$WF_CONDA/hook.sh"; . "$0"' "${WF_ARGV[-1]}")
  fi

  # A step may load conda itself. One that asks whether it is there must get a true answer.
  local wf_expected='' wf_asks='(command +-[vV]|type|hash)[^[:cntrl:];|&]*(conda|mamba)'
  [[ ! $wf_text =~ (conda|mamba)\  || $wf_text =~ $wf_asks ]] || wf_expected=1

  if [[ $WF_CONTAINER ]]; then
    wf_inside "$wf_folder"
    WF_ARGV=(sh "$REPLY/enter.sh" "$REPLY" "$wf_expected" "${WF_ARGV[@]}")
    return 0
  fi
  wf_conda_enter "$wf_folder" "$wf_expected"
  wf_keep_environments_apart "$wf_text"
  if [[ " ${WF_ARGV[*]} " =~ \ (-[a-z]*l[a-z]*|--login)\  ]]; then
    export WF_CONDA_PATH=$PATH WF_CONDA_PREFIX=${CONDA_PREFIX-}
  fi
}

# Runs where the step does, so that in a container it extends the image's PATH and BASH_ENV.
wf_conda_enter() {
  export WF_CONDA="$1" WF_CONDA_EXPECTED="$2" PATH="$1/condabin:$PATH"
  [ "${BASH_ENV-}" = '$WF_CONDA/hook.sh' ] || export WF_CONDA_BASH_ENV="${BASH_ENV-}"
  export BASH_ENV='$WF_CONDA/hook.sh'
}

wf_write_conda_hook() {
  mkdir -p "$1"/{condabin,envs}
  {
    declare -f wf_conda_enter
    echo 'wf_conda_enter "$1" "$2"; shift 2; exec "$@"'
  } >"$1/enter.sh"
  echo '. "$WF_CONDA/hook.sh"; wf_conda_source "$@"' >"$1/condabin/activate"
  echo '. "$WF_CONDA/hook.sh"; wf_conda_call conda deactivate' >"$1/condabin/deactivate"
  {
    declare -f wf_conda_{start,define,login,find,call,switch,source,program,run,guard,name}
    echo '{ wf_flags=$-; set +ux; } 2>/dev/null; wf_conda_start'
    echo 'case $wf_flags in *u*) set -u ;; esac; case $wf_flags in *x*) set -x ;; esac'
  } >"$1/hook.sh"
}
