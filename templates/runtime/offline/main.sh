# shellcheck shell=bash
# requires: runtime/core/network runtime/core/step runtime/core/script runtime/conda
# requires: runtime/offline/store runtime/offline/environment runtime/offline/installers runtime/offline/git
# requires: runtime/offline/pull/main
# if-present: runtime/container/request
# embed: WF_PYTHON_START runtime/offline/python/sitecustomize.py
# embed: WF_PYTHON_PIP runtime/offline/python/wf2slurm_pip.py
# embed: WF_PYTHON_UV runtime/offline/python/wf2slurm_uv.py

WF_OFFLINE_VARIABLES=(WF_REHEARSING WF_OFFLINE{,_STORE,_LEG,_PULL,_MODELS,_COMMAND})
WF_NOT_PULLED='network was disabled|connectivity is disabled|set to offline mode|Git fetches are not allowed'
WF_NOT_PULLED+='|OfflineError|LocalEntryNotFoundError|OfflineModeIsEnabled|find them in the cached files'

# wf_offline [--models]: steps install from what `make pull` has stored. With --models, Hugging
# Face's cache is in the store too.
# shellcheck disable=SC2120 # Most jobs give no flag.
wf_offline() {
  WF_OFFLINE=$WF_TEMP/.offline WF_OFFLINE_MODELS=${1-}
  WF_OFFLINE_COMMAND="make -C slurm/$WF_WORKFLOW/$WF_FOLDER pull"
  wf_open_store
  if [[ $WF_REHEARSING ]]; then
    wf_prepare_rehearsal
  else
    wf_find_last_pull "$WF_OFFLINE/nothing"
    wf_set_network_advice "$WF_NOT_PULLED" "the step needs something that has not been pulled. On the login node, \
run: $WF_OFFLINE_COMMAND. What that skips or cannot see goes under \`pull\` in the config."
  fi
  export "${WF_OFFLINE_VARIABLES[@]?}"
  wf_write_offline_files || wf_fail_job "cannot write to $WF_TEMP; is the state folder full?"
  if declare -F wf_ask_for_volume >/dev/null; then
    wf_ask_for_volume "$WF_OFFLINE_STORE:$WF_OFFLINE_STORE"
  fi
  # actions/checkout launches no program, and runs outside any container.
  wf_offline_route_git
  wf_add_hook launch wf_launch_offline
}

# The functions named wf_offline_* and wf_gate_* also run under the steps, from these files.
wf_write_offline_files() {
  mkdir -p "$WF_OFFLINE"/{bin,python,commands} "$WF_OFFLINE_PULL" || return
  printf %s "$WF_PYTHON_START" >"$WF_OFFLINE/python/sitecustomize.py"
  printf %s "$WF_PYTHON_PIP" >"$WF_OFFLINE/python/wf2slurm_pip.py"
  printf %s "$WF_PYTHON_UV" >"$WF_OFFLINE/python/wf2slurm_uv.py"
  {
    wf_print_offline_variables
    declare -f wf_offline_{enter,set_variables,load_hook,list_aside,route_git}
    echo 'wf_offline_enter; exec "$@"'
  } >"$WF_OFFLINE/enter.sh"
  {
    wf_print_offline_variables
    # shellcheck disable=SC2046 # One word for each function.
    declare -f wf_say wf_conda_{enter,name,own_settings} $(compgen -A function wf_offline_; compgen -A function wf_gate_)
  } >"$WF_OFFLINE/functions.sh"

  wf_write_offline_command uv wf_offline_uv uv
  wf_write_offline_command uvx wf_offline_uv uvx
  wf_write_offline_command conda wf_offline_conda
  wf_write_offline_command git-remote wf_offline_serve_git
  wf_write_offline_command gate wf_gate_run

  wf_write_conda_hook "$WF_TEMP/.conda"
  echo '[ -z "$BASH_VERSION" ] || { . "$WF_OFFLINE/functions.sh"; wf_offline_start_bash; }' \
    >>"$WF_TEMP/.conda/hook.sh"
}

wf_print_offline_variables() {
  local name
  for name in "${WF_OFFLINE_VARIABLES[@]}"; do
    printf "export %s='%s'\n" "$name" "${!name//\'/\'\\\'\'}"
  done
}

# Makes a program of a function. With -p, bash reads no BASH_ENV.
wf_write_offline_command() {
  local file=$WF_OFFLINE/commands/$1 call=${*:2}
  printf '#!/bin/sh\nexec bash -pc '\''. "$0"; %s "$@"'\'' %q "$@"\n' "$call" "$WF_OFFLINE/functions.sh" >"$file"
  chmod +x "$file"
}

wf_launch_offline() {
  if [[ $WF_REHEARSING ]]; then
    wf_launch_rehearsed
  fi
  if [[ -z $WF_CONTAINER ]]; then
    wf_offline_enter
  elif [[ -z ${WF_STEP[main]-} ]]; then # sh would drop the inputs of a JavaScript action.
    wf_set_command sh "$WF_OFFLINE/enter.sh" "${WF_ARGV[@]}"
  fi
}
