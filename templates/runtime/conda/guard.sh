# shellcheck shell=bash

# Gives the leg a folder for its environments, and sends every call of conda through wf_conda_run.
wf_keep_environments_apart() {
  local wf_program wf_name wf_text=${1//$'\\\n'/}
  local wf_others=${CONDA_ENVS_PATH:-${CONDA_ENVS_DIRS-}}
  export WF_CONDA_ENVS=$WF_CONDA/envs WF_CONDA_PROGRAMS='' CONDA_REGISTER_ENVS=false
  export CONDA_ENVS_PATH=$WF_CONDA_ENVS${wf_others:+:$wf_others}
  unset CONDA_ENVS_DIRS

  # This covers a conda that the step finds by itself.
  local wf_creates="create[^[:cntrl:];|&]* (-n|--name)[ =]*[\"']?([A-Za-z0-9_][A-Za-z0-9_.-]*)(.*)"
  while [[ $wf_text =~ (conda|mamba)\ (env\ )?$wf_creates ]]; do
    mkdir -p "$WF_CONDA_ENVS/${BASH_REMATCH[4]}"
    wf_text=${BASH_REMATCH[5]}
  done

  for wf_name in conda mamba micromamba; do
    wf_conda_find "$wf_name" || return 0
    wf_stand_in_for_conda "$wf_name" "$wf_program"
  done
}

# wf_stand_in_for_conda NAME PROGRAM
wf_stand_in_for_conda() {
  local wf_real wf_path wf_command=$WF_CONDA/condabin/$1
  wf_real=$(realpath "$2")
  for wf_path in "$2" "${2/\/condabin\///bin/}" "$wf_real"; do
    [[ $wf_path == *[^A-Za-z0-9_./+-]* ]] || WF_CONDA_PROGRAMS+=$wf_path:
  done
  [[ ! -e $wf_command ]] || return 0

  printf '#!/bin/sh\n. "${0%%/*}/../hook.sh"\nwf_conda_program %s "$@"\n' "$1" >"$wf_command"
  chmod +x "$wf_command"
  # Scripts take the folder two above `which conda` for the installation.
  for wf_path in "${wf_real%/*/*}"/{bin,etc,include,lib,pkgs,share}; do
    [[ $1 != conda || ! -e $wf_path ]] || ln -s "$wf_path" "$WF_CONDA"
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
  if [ -z "${WF_CONDA_ENVS-}" ] || wf_conda_guard "$@"; then
    command "$@"
  fi
}

# conda takes a name for the user's environment unless the leg has a folder of that name, and
# would then replace or remove the user's. Fails if the command is not to run.
wf_conda_guard() {
  local wf_name wf_folder
  shift
  wf_conda_name "$@"
  wf_folder=$WF_CONDA_ENVS/$wf_name
  case $wf_name in '' | base | root | */*) return 0 ;; esac

  case "$* " in
    'create '* | 'env create '* | 'rename '*) mkdir -p "$wf_folder" ;;
    'env remove '* | 'remove'*' --all '* | 'uninstall'*' --all '*)
      [ ! -d "$wf_folder/conda-meta" ] || return 0
      echo "wf2slurm: not removing the environment $wf_name, as this job did not create it" >&2
      return 1
      ;;
    *) rmdir "$wf_folder" 2>/dev/null ;;
  esac
  return 0
}

# Sets wf_name to the environment that a command line names, itself or in its file.
wf_conda_name() {
  local wf_word wf_last='' wf_file='' wf_line
  wf_name=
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

  [ -z "$wf_name" ] && [ -f "$wf_file" ] || return 0
  wf_line='sub(/^name *: */, "") { sub(/ +#.*/, ""); gsub(/["\047\r ]/, ""); print; exit }'
  wf_name=$(awk "$wf_line" <"$wf_file")
}
