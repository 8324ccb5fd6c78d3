# shellcheck shell=bash
# requires: runtime/core/commands runtime/core/current runtime/core/workspace

# From here to the step's program, locals start with `wf_` so as not to hide the user's variables.

WF_RUN_STEPS=0 WF_RUN_STEP_ID=__run

# GitHub calls the steps that have no id __run, __run_2 and so on.
wf_count_run_step() { ((++WF_RUN_STEPS == 1)) || WF_RUN_STEP_ID=__run_$WF_RUN_STEPS; }

# In the step's own process: takes on its folder and its environment.
wf_enter_step() {
  WF_MACHINE_PATH=$PATH WF_RUNNER_PATH=$PATH WF_STEP_VARIABLES=() WF_ODD_VARIABLES=()
  if [[ ${WF_STEP[dir]-} || ! $WF_WORKSPACE -ef . ]]; then
    wf_enter_folder "${WF_STEP[dir]-}"
  fi
  if ((${#WF_ENV[@]} || ${#WF_STEP_ENV[@]})); then
    wf_export_env
  fi

  wf_inside "$WF_STEP_FILES"
  export GITHUB_ENV=$REPLY.env GITHUB_OUTPUT=$REPLY.output GITHUB_PATH=$REPLY.path \
    GITHUB_STATE=$REPLY.state GITHUB_STEP_SUMMARY=$REPLY.summary \
    GITHUB_ACTION=${WF_STEP[id]:-$WF_RUN_STEP_ID} WF2SLURM_LEG=$WF_LEG
  # only-for: wf_set_action
  if [[ $WF_ACTION_PATH ]]; then
    wf_export_variable GITHUB_ACTION_PATH "$WF_ACTION_PATH"
  fi
  if [[ -z $WF_CONTAINER ]]; then
    wf_extend_path
  # only-for: wf_set_container
  else
    WF_STEP_VARIABLES+=(CI "${!WF_RUNNER_VARIABLES[@]}" GITHUB_{ENV,OUTPUT,PATH,STATE,STEP_SUMMARY,ACTION})
    WF_STEP_VARIABLES+=(WF2SLURM_LEG)
  fi
}

# WF_RUNNER_PATH is what the step's PATH would be if no `env` had set it.
wf_extend_path() {
  local wf_added=${WF_PATH_ADDED:+$WF_PATH_ADDED:}
  WF_RUNNER_PATH=$WF_BIN:$wf_added$WF_MACHINE_PATH
  PATH=$wf_added$PATH
  if [[ $WF_BIN:$PATH == "$WF_RUNNER_PATH" ]] || wf_bin_is_needed; then
    PATH=$WF_BIN:$PATH
  fi
}

wf_enter_folder() {
  local wf_folder=$1
  if [[ $WF_CONTAINER ]]; then
    wf_folder=$WF_WORKSPACE # The step's own folder is entered inside.
  elif [[ $wf_folder != /* ]]; then
    wf_folder=$WF_WORKSPACE/$wf_folder
  fi
  [[ $wf_folder -ef . ]] || cd "$wf_folder" 2>/dev/null || wf_die "the working directory $wf_folder does not exist"
}

wf_export_env() {
  local wf_name wf_i
  for wf_name in "${!WF_ENV[@]}"; do
    wf_export_variable "$wf_name" "${WF_ENV[$wf_name]}"
  done
  # only-for: step-options
  for ((wf_i = 0; wf_i < ${#WF_STEP_ENV[@]}; wf_i += 3)); do
    wf_export_variable "${WF_STEP_ENV[wf_i]}" "${WF_STEP_ENV[wf_i + 1]}"
  done
}

# Bash cannot export some names. `env` sets those from a carrier, so no value is on a command line.
wf_export_variable() {
  local wf_name=$1 wf_value=$2 wf_quoted
  [[ -z ${WF_RUNNER_VARIABLES[$wf_name]-} ]] || return 0
  case $wf_name in
    [^A-Za-z_]* | *[^A-Za-z0-9_]* | UID | EUID | PPID | GROUPS | RANDOM | SECONDS | IFS | SHELLOPTS | BASHOPTS)
      wf_quoted=${wf_name//\\/\\\\}
      wf_name=WF_CARRIER_${#WF_ODD_VARIABLES[@]}
      WF_ODD_VARIABLES+=("'${wf_quoted//\'/\\\'}'=\${$wf_name}")
      ;;
  esac
  wf_export_for_user "$wf_name" "$wf_value"
  WF_STEP_VARIABLES+=("$wf_name")
}
