# shellcheck shell=bash
# requires: runtime/actions/setup/common

# What setup-miniconda and setup-micromamba have in common. Neither downloads an installer.

# Sets REPLY to the site's program of this name, or to one of its kin.
wf_tool_require_conda() {
  wf_conda_find "$1" || wf_die "there is no conda, mamba or micromamba on $HOSTNAME; load one with \
\`modules\` or \`setup\` in wf2slurm.toml, or use an image that has one"
  REPLY=$WF_CONDA_FOUND
  wf_say "using $REPLY"
}

# Starts a .condarc that is this job's alone, from the `condarc-file` input if there is one.
wf_tool_start_condarc() {
  export CONDARC=$WF_CONDA/condarc.yml CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true
  wf_in condarc-file /dev/null
  { cat "$REPLY" && echo; } >"$CONDARC" || wf_die "the condarc-file $REPLY does not exist"
  wf_export CONDARC "$CONDARC"
  wf_export CONDA_ALWAYS_YES true
  wf_export MAMBA_ALWAYS_YES true
}

# Prints where the environment of this name or path goes. `base` gets one of the job's own too.
wf_tool_prefix_of() {
  case $1 in
    */*) realpath -m "${1/#\~/$HOME}" ;;
    '' | base | root) echo "$WF_CONDA/envs/job-base" ;;
    *) echo "$WF_CONDA/envs/$1" ;;
  esac
}

# As on GitHub, the environment is active in login shells: `shell: bash -el {0}`.
wf_tool_activate_at_login() {
  wf_export WF_CONDA_LOGIN "$1"
}

# On the host the runtime sees to this. In a container, only a job that uses these actions needs it.
wf_tool_find_by_name() {
  [[ ${CONDA_ENVS_PATH-} == "$WF_CONDA/envs"* ]] && return
  export CONDA_ENVS_PATH=$WF_CONDA/envs
  wf_export CONDA_ENVS_PATH "$CONDA_ENVS_PATH"
}

# wf_tool_create_from_file PROGRAM PREFIX FILE
wf_tool_create_from_file() {
  local command=(create)
  [[ -f $3 ]] || wf_die "the environment-file $3 does not exist"
  [[ $3 != *.y*ml ]] || command=(env create)
  if [[ -d $2/conda-meta ]]; then
    command=(install)
    [[ $3 != *.y*ml ]] || command=(env update)
  fi
  command+=(--quiet --prefix "$2" --file "$3")
  wf_conda_call "$1" "${command[@]}" || CONDA_OFFLINE=true MAMBA_OFFLINE=true wf_conda_call "$1" "${command[@]}"
}
