# shellcheck shell=bash
# requires: runtime/conda/commands
# if-present: runtime/offline/environment

# Gives the leg a folder for its environments, and sends every call of conda through wf_conda_run.
wf_keep_environments_apart() {
  local wf_name wf_script=${1//$'\\\n'/}
  local wf_others=${CONDA_ENVS_PATH:-${CONDA_ENVS_DIRS-}}
  export WF_CONDA_ENVS=$WF_CONDA/envs WF_CONDA_PROGRAMS='' CONDA_REGISTER_ENVS=false
  export CONDA_ENVS_PATH=$WF_CONDA_ENVS${wf_others:+:$wf_others}
  unset CONDA_ENVS_DIRS

  # This covers a conda that the step finds by itself.
  local wf_creates="create[^[:cntrl:];|&]* (-n|--name)[ =]*[\"']?([A-Za-z0-9_][A-Za-z0-9_.-]*)(.*)"
  while [[ $wf_script =~ (conda|mamba)\ (env\ )?$wf_creates ]]; do
    mkdir -p "$WF_CONDA_ENVS/${BASH_REMATCH[4]}"
    wf_script=${BASH_REMATCH[5]}
  done

  for wf_name in conda mamba micromamba; do
    wf_conda_find "$wf_name" || return 0
    wf_stand_in_for_conda "$wf_name" "$WF_CONDA_FOUND"
  done
}

wf_stand_in_for_conda() {
  local name=$1 program=$2 real path stand_in=$WF_CONDA/condabin/$1
  real=$(realpath "$program")
  # The hook makes a function of each of these paths, if bash takes it for a name.
  for path in "$program" "${program/\/condabin\///bin/}" "$real"; do
    if [[ $path != *[^A-Za-z0-9_./+-]* ]]; then
      WF_CONDA_PROGRAMS+=$path:
    fi
  done
  [[ ! -e $stand_in ]] || return 0

  printf '#!/bin/sh\n. "${0%%/*}/../hook.sh"\nwf_conda_program %s "$@"\n' "$name" >"$stand_in"
  chmod +x "$stand_in"
  # Scripts take the folder two above `which conda` for the installation.
  for path in "${real%/*/*}"/{bin,etc,include,lib,pkgs,share}; do
    if [[ $name == conda && -e $path ]]; then
      ln -s "$path" "$WF_CONDA"
    fi
  done
}

# What the commands on PATH do. They serve make, Python and sh, which have no functions of ours.
wf_conda_program() {
  case ${2-} in
    activate | deactivate)
      echo "wf2slurm: error: \`$1 $2\` cannot change this shell; run the script with bash" >&2
      return 1
      ;;
    *) wf_conda_call "$@" ;;
  esac
}

# wf_conda_run PROGRAM ARGUMENT...
wf_conda_run() {
  case ${1##*/}:${2-} in
    *mamba:shell.*) return 0 ;; # It has no hook of that name, and the step needs none.
    *:init) return 0 ;;         # That would edit the user's own .bashrc.
  esac
  wf_conda_own_settings
  if [ "${2-}" = config ]; then
    wf_conda_config "$@"
  elif [ -z "${WF_CONDA_ENVS-}" ] || wf_conda_guard "$@"; then
    "${WF_CONDA_THROUGH:-command}" "$@"
  fi
}

wf_conda_own_settings() { [ ! -f "${WF_CONDA-}/condarc.yml" ] || export CONDARC="$WF_CONDA/condarc.yml"; }

# What would go to the user's .condarc goes to a copy, which conda reads from then on.
wf_conda_config() {
  local wf_word wf_writes='' wf_users="${CONDARC:-$HOME/.condarc}"
  for wf_word; do
    case ${wf_word%%=*} in
      --file | --system | --name | -n | --prefix | -p) wf_writes='' && break ;;
      --env) [ -z "${CONDA_PREFIX-}" ] || { wf_writes='' && break; } ;;
      --set | --add | --append | --prepend | --remove | --remove-key | --clear | --stdin) wf_writes=yes ;;
      set | append | prepend | remove | remove-key) wf_writes=yes ;;
    esac
  done
  if [ -n "$wf_writes" ]; then
    [ -f "$WF_CONDA/condarc.yml" ] || command cat "$wf_users" >"$WF_CONDA/condarc.yml" 2>/dev/null || true
    wf_conda_own_settings
    for wf_word; do
      shift
      [ "$wf_word" = --env ] || set -- "$@" "$wf_word"
    done
    set -- "$@" --file "$CONDARC"
  fi
  "${WF_CONDA_THROUGH:-command}" "$@"
}

# conda takes a name for the user's environment unless the leg has a folder of that name, and
# would then replace or remove the user's. Fails if the command is not to run.
wf_conda_guard() {
  local wf_name wf_folder
  shift
  wf_name=$(wf_conda_name "$@")
  wf_folder=$WF_CONDA_ENVS/$wf_name
  case $wf_name in '' | base | root | */*) return 0 ;; esac

  case "$* " in
    'create '* | 'env create '* | 'rename '*) command mkdir -p "$wf_folder" ;;
    'env remove '* | 'remove'*' --all '* | 'uninstall'*' --all '*)
      [ ! -d "$wf_folder/conda-meta" ] || return 0
      echo "wf2slurm: not removing the environment $wf_name, as this job did not create it" >&2
      return 1
      ;;
    *) command rmdir "$wf_folder" 2>/dev/null ;;
  esac
  return 0
}

# Prints the environment that a command line names, itself or in its file.
wf_conda_name() {
  local wf_name='' wf_word wf_last='' wf_file=''
  [ "${1-} ${2-}" != 'env create' ] || wf_file=environment.yml
  for wf_word; do
    case $wf_last:$wf_word in
      -n:* | -yn:* | -qn:* | -[qy][qy]n:* | --name:* | activate:[!-]*) wf_name=$wf_word ;;
      *:--name=*) wf_name=${wf_word#*=} ;;
      *:-n?*) wf_name=${wf_word#-n} wf_name=${wf_name#=} ;;
      -f:* | -yf:* | -qf:* | -[qy][qy]f:* | --file:*) wf_file=$wf_word ;;
      *:--file=* | *:-f=*) wf_file=${wf_word#*=} ;;
    esac
    wf_last=$wf_word
  done

  if [ -z "$wf_name" ] && [ -f "$wf_file" ]; then
    command awk 'sub(/^name *: */, "") { sub(/ +#.*/, ""); gsub(/["\047\r ]/, ""); print; exit }' <"$wf_file"
  else
    command printf %s "$wf_name"
  fi
}
