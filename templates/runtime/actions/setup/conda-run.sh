# shellcheck shell=bash
# requires: runtime/actions/setup/environment

# pytorch/test-infra's setup-miniconda: an environment that steps enter through $CONDA_RUN.
wf_action_setup_conda_run() { wf_run_beside_steps wf_tool_setup_conda_run; }

wf_tool_setup_conda_run() {
  local program prefix=$WF_TOOL/environment packages run
  wf_tool_require_conda conda
  program=$REPLY
  wf_tool_start_condarc

  # An empty list of packages is not the default one.
  read -ra packages <<<"${WF_INPUTS['default-packages']-cmake=3.22 ninja=1.10 pkg-config=0.29 wheel=0.37}"
  if wf_tool_input_file environment-file; then packages+=(--file "$REPLY"); fi
  wf_in python-version 3.9
  wf_tool_create "$prefix" "python=$REPLY" "${packages[@]}"
  if wf_tool_input_file pip-requirements-file; then "$prefix/bin/python" -m pip install -r "$REPLY"; fi

  run="$program run -p $prefix"
  [[ $program == *mamba ]] || run+=' --no-capture-output'
  wf_export CONDA_ENV "$prefix"
  wf_export CONDA_PREFIX "$prefix"
  wf_export CONDA_RUN "$run"
  wf_export CONDA_INSTALL "$program install --yes --quiet -p $prefix"
}

# Succeeds if an input names a file. The original goes on without one that is missing.
wf_tool_input_file() {
  wf_in "$1"
  [[ -z $REPLY || -f $REPLY ]] || wf_warn "the $1 $REPLY does not exist"
  [[ -f $REPLY ]]
}
