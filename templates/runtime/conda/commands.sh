# shellcheck shell=bash
# requires: runtime/conda/guard
# if-present: runtime/actions/setup/environment

# The functions here also run in the steps' own shells. So they keep to what dash can read, and
# leave REPLY alone.

# Runs where the step does, so that in a container it extends the image's PATH and BASH_ENV.
wf_conda_enter() {
  export WF_CONDA="$1" WF_CONDA_EXPECTED="$2" PATH="$1/condabin:$PATH"
  [ "${BASH_ENV-}" = '$WF_CONDA/hook.sh' ] || export WF_CONDA_BASH_ENV="${BASH_ENV-}"
  export BASH_ENV='$WF_CONDA/hook.sh'
  wf_conda_own_settings
}

wf_conda_start() {
  [ -z "$WF_CONDA_STARTED" ] || return 0
  WF_CONDA_STARTED=1
  if [ -n "$BASH_VERSION" ] && [ -n "$WF_CONDA_BASH_ENV" ]; then
    eval "[ ! -e \"$WF_CONDA_BASH_ENV\" ] || . \"$WF_CONDA_BASH_ENV\""
  fi
  wf_conda_define
  if [ -n "$BASH_VERSION" ] && shopt -q login_shell; then
    wf_conda_login
  fi
}

wf_conda_define() {
  local wf_name IFS=:
  if wf_conda_find conda || [ -n "$WF_CONDA_EXPECTED" ]; then
    for wf_name in conda mamba micromamba; do
      eval "$wf_name() { wf_conda_call $wf_name \"\$@\"; }"
    done
  fi

  # conda's own conda.sh replaces those, and calls the program by a path. That can be a function too.
  [ -n "$BASH_VERSION" ] && ! shopt -oq posix || return 0
  for wf_name in $WF_CONDA_PROGRAMS; do
    eval "function $wf_name { wf_conda_run $wf_name \"\$@\"; }"
  done
}

# A profile may reset PATH, or activate another environment than the job's.
wf_conda_before_login() { export WF_CONDA_PATH="$PATH" WF_CONDA_PREFIX="${CONDA_PREFIX-}"; }

wf_conda_login() {
  local wf_folder wf_lost='' IFS=:
  for wf_folder in $WF_CONDA_PATH; do
    case :$PATH: in
      *:"$wf_folder":*) ;;
      *) wf_lost=$wf_lost$wf_folder: ;;
    esac
  done
  PATH=$wf_lost$PATH
  unset IFS

  wf_folder=${WF_CONDA_LOGIN:-$WF_CONDA_PREFIX}
  unset WF_CONDA_PATH WF_CONDA_PREFIX
  [ -z "$wf_folder" ] || wf_conda_call conda activate "$wf_folder" || exit
}

# Sets WF_CONDA_FOUND to the site's program of this name, or else to one of its kin.
wf_conda_find() {
  local wf_name wf_known wf_rest
  for wf_name in "$1" conda micromamba mamba; do
    wf_known=${MAMBA_EXE-}
    [ "$wf_name" != conda ] || wf_known=${CONDA_EXE-}
    wf_rest=$PATH:${WF_CONDA-}/condabin:
    while [ -n "$wf_rest" ]; do
      WF_CONDA_FOUND=${wf_rest%%:*}/$wf_name
      wf_rest=${wf_rest#*:}
      if [ "$WF_CONDA_FOUND" = "${WF_CONDA-}/condabin/$wf_name" ]; then # That is our stand-in.
        WF_CONDA_FOUND=$wf_known
      fi
      if [ -f "$WF_CONDA_FOUND" ] && [ -x "$WF_CONDA_FOUND" ]; then
        return 0
      fi
    done
  done
  return 1
}

# wf_conda_call NAME ARGUMENT...: what `conda`, `mamba` and `micromamba` do in a step.
wf_conda_call() {
  local wf_program
  if ! wf_conda_find "$1"; then
    echo "wf2slurm: error: there is no conda, mamba or micromamba here; load one with \`modules\`" \
      "or \`setup\` in wf2slurm.toml, or use an image that has one" >&2
    return 127
  fi
  wf_program=$WF_CONDA_FOUND
  shift
  case ${1-} in
    activate | deactivate) wf_conda_switch "$wf_program" "$@" ;;
    install | update | upgrade | remove | uninstall)
      wf_conda_run "$wf_program" "$@" || return
      [ -z "${CONDA_PREFIX-}" ] || wf_conda_switch "$wf_program" reactivate
      ;;
    *) wf_conda_run "$wf_program" "$@" ;;
  esac
}

wf_conda_switch() {
  local wf_program="$1" wf_code wf_flags="$-"
  shift
  # Version 1 of mamba leaves activation to the conda beside it.
  if [ "${wf_program##*/}" = mamba ] && wf_conda_find conda; then
    wf_program=$WF_CONDA_FOUND
  fi
  case $wf_program in
    *mamba) wf_code=$(wf_conda_run "$wf_program" shell "$@" --shell bash) || return ;;
    *) wf_code=$(wf_conda_run "$wf_program" shell.posix "$@") || return ;;
  esac
  set +u # The environments' own scripts read unset variables.
  eval "$wf_code"
  case $wf_flags in *u*) set -u ;; esac
  hash -r
}

# `source activate ENV`. Without ENV conda's own would succeed, and leave the wrong Python active.
wf_conda_source() {
  if [ -n "${1-}" ]; then
    wf_conda_call conda activate "$@"
  elif [ -f ./activate ]; then
    # shellcheck source=/dev/null
    . ./activate
  else
    echo "wf2slurm: error: \`source activate\` got no name. If a variable holds it, export that" \
      "before \`make\`, or set it under \`env\` in wf2slurm.toml. In sh, write \`conda activate NAME\`" >&2
    return 1
  fi
}
