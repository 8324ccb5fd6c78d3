# shellcheck shell=bash
# requires: runtime/actions/setup/environment

wf_action_setup_miniconda() { wf_run_beside_steps wf_tool_setup_miniconda; }

wf_tool_setup_miniconda() {
  local program name=${WF_INPUTS['activate-environment']-test} prefix python file
  wf_tool_check_architecture architecture
  wf_tool_require_conda conda
  program=$REPLY
  wf_tool_find_by_name
  wf_tool_start_condarc
  wf_tool_configure_conda
  # On the host, that folder has links to the installation's and holds the job's environments.
  prefix=$WF_CONDA
  [[ ${WF_CONDA_ENVS-} ]] || prefix=$(dirname "$(dirname "$(realpath "$program")")")
  wf_export CONDA "$prefix"

  prefix=$(wf_tool_prefix_of "$name")
  wf_in python-version
  python=$REPLY
  wf_in environment-file
  file=$REPLY
  if [[ $file ]]; then
    wf_tool_create_with_python "$prefix" "$file" "$python"
  else
    wf_tool_create "$prefix" ${python:+"$(wf_tool_python_package "$python")"}
  fi
  wf_in conda-build-version
  [[ -z $REPLY ]] || wf_conda_call conda install --quiet --prefix "$prefix" "conda-build=$REPLY"

  wf_in auto-activate true
  wf_in auto-activate-base "$REPLY"
  [[ -z $name && ${REPLY,,} == false ]] || wf_tool_activate_at_login "$prefix"
}

wf_tool_configure_conda() {
  local key variable channels
  for key in add-pip-as-python-dependency allow-softlinks channel-alias channel-priority pkgs-dirs; do
    wf_in "$key"
    variable=CONDA_${key//-/_}
    [[ $REPLY ]] || continue
    export "${variable^^}=$REPLY"
    wf_export "${variable^^}" "$REPLY"
  done

  # Miniforge comes with conda-forge as its channel.
  wf_in channels
  channels=${REPLY// /}
  if [[ ${WF_INPUTS['miniforge-version']-}${WF_INPUTS['miniforge-variant']-} && ,$channels, != *,conda-forge,* ]]; then
    channels=${channels:+$channels,}conda-forge
  fi
  if [[ $channels ]]; then
    export CONDA_CHANNELS=$channels
    wf_export CONDA_CHANNELS "$channels"
  fi
}

wf_tool_python_package() {
  [[ $1 != [0-9]* ]] || set -- "=${1%.x}"
  echo "python$1"
}

# wf_tool_create_with_python PREFIX FILE PYTHON: `python-version` replaces the file's own Python.
wf_tool_create_with_python() {
  local file=$2 patched=false status=0
  if [[ $3 && -f $2 && $2 == *.y*ml ]]; then
    # It lies beside the original, whose pip section may name other files.
    file=$(dirname "$2")/wf2slurm-patched-${2##*/} patched=true
    awk -v package="$(wf_tool_python_package "$3")" '
      listed && /^ *-/ { print substr($0, 1, index($0, "-")) " " package; listed = 0 }
      /^dependencies:/ { listed = 1 }
      !/^ *- *["\047]?python([^-_.a-z0-9]|$)/
    ' <"$2" >"$file"
  fi
  wf_tool_create_from_file conda "$1" "$file" || status=$?
  wf_out environment-file "$(realpath "$2")"
  wf_out environment-file-content "$(<"$file")"
  wf_out environment-file-was-patched "$patched"
  [[ $patched == false ]] || rm "$file"
  ((status == 0)) || return "$status"

  local version
  version=$("$1/bin/python" --version 2>&1) || version='no Python'
  [[ -z $3 ]] || wf_tool_satisfies "${version#Python }" "$3" ||
    wf_die "python-version is $3, but $2 gives $version"
}
