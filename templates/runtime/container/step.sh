# shellcheck shell=bash
# requires: runtime/container/engine runtime/container/request runtime/core/program runtime/core/setup
# if-present: runtime/container/each-node runtime/container/node

# These run with the step's variables exported, so locals start with `wf_` so as not to hide any.
declare -A WF_HOST_ENV=()

wf_launch_in_container() {
  wf_write_step_entry >"$WF_STEP_FILES.enter" || wf_die "cannot write to $WF_TEMP"
  if [[ ${WF_STEP[main]-} ]] && ! wf_find_node_in_container; then
    wf_launch_node_on_host
  fi
  wf_restore_host_environment
  if declare -F wf_enter_with_nodes >/dev/null; then
    wf_enter_with_nodes "$WF_STEP_FILES.enter" "${WF_ARGV[@]}"
  else
    wf_enter_container "$WF_STEP_FILES.enter" "${WF_ARGV[@]}"
  fi
}

# Prints sh that gives a fresh container the step's variables and its folder.
wf_write_step_entry() {
  local wf_name wf_folder=${WF_STEP[dir]-}
  # Only root's own id is mapped, and that cannot always be hidden from tar.
  echo 'unset PS1 PROMPT_COMMAND; export TAR_OPTIONS="${TAR_OPTIONS---no-same-owner}"'
  for wf_name in "${WF_HOST_VARIABLES[@]}" "${WF_SITE_VARIABLES[@]}"; do
    [[ -z ${WF_HOST_ENV[$wf_name]+set} ]] || wf_print_export "$wf_name" "${WF_HOST_ENV[$wf_name]}"
  done
  for wf_name in "${!WF_CONTAINER_ENV[@]}"; do
    wf_print_export "$wf_name" "${WF_CONTAINER_ENV[$wf_name]}"
  done
  wf_print_export HOME /github/home
  wf_print_export HOSTNAME "$HOSTNAME"
  for wf_name in "${WF_STEP_VARIABLES[@]}"; do
    wf_print_export "$wf_name" "${WF_USER_VARIABLES[$wf_name]-${!wf_name-}}"
  done

  wf_sh_quote "/__w/_temp/.container/bin${WF_PATH_ADDED:+:$WF_PATH_ADDED}"
  echo "export PATH=$REPLY:\"\$PATH\""
  # Apptainer finds the GPU driver through this variable, which a workflow may have replaced.
  echo '[ ! -e /.singularity.d/libs/libcuda.so.1 ] || export LD_LIBRARY_PATH="$LD_LIBRARY_PATH:/.singularity.d/libs"'

  [[ $wf_folder == /* ]] || wf_folder=$GITHUB_WORKSPACE/$wf_folder
  wf_sh_quote "$wf_folder"
  echo "cd $REPLY 2>/dev/null || { echo wf2slurm: error: the working directory $REPLY does not exist; exit 1; }"
}

wf_print_export() {
  local name=$1 value=$2
  if [[ $name == [A-Za-z_]* && $name != *[^A-Za-z0-9_]* ]]; then
    wf_sh_quote "$value"
    printf 'command export %s=%s\n' "$name" "$REPLY"
  else
    wf_warn "the container's variable '$name' is left out, as sh cannot set it; put it in the job's \`env\`"
  fi
}

wf_sh_quote() { REPLY=\'${1//\'/\'\\\'\'}\'; }

wf_note_host_environment() {
  local wf_entry
  while IFS= read -rd '' wf_entry; do
    WF_HOST_ENV[${wf_entry%%=*}]=${wf_entry#*=}
  done < <(wf_exec_as_user env -0)
}

# The workflow's PATH or TMPDIR is meant for the image, and would mislead the engine.
wf_restore_host_environment() {
  local wf_name
  for wf_name in "${WF_STEP_VARIABLES[@]}"; do
    if [[ $wf_name == @(WF2SLURM_LEG|PET_*|GLOO_SOCKET_IFNAME) || ${WF_USER_VARIABLES[$wf_name]+aside} ]]; then
      continue
    elif [[ ${WF_HOST_ENV[$wf_name]+set} ]]; then
      export "$wf_name=${WF_HOST_ENV[$wf_name]}"
    else
      unset "$wf_name"
    fi
  done
  PATH=$WF_MACHINE_PATH
}
