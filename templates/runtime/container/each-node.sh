# shellcheck shell=bash
# requires: runtime/container/step runtime/launch/each-node

# An image has no Slurm commands. So srun starts outside, and each of its tasks enters the container.

# wf_enter_with_nodes ENTRY COMMAND...: runs a step, and meanwhile the launches that it hands over.
wf_enter_with_nodes() {
  local wf_entry=$1 wf_requests=$WF_STEP_FILES.requests wf_server wf_status
  shift
  [[ -e $WF_BIN/wf-in-container ]] || wf_write_node_commands
  export WF_NODE_RUNNER=$WF_BIN/wf-in-container
  export WF_ENGINE WF_ROOT_KIND WF_WORK WF_TEMP WF_STEP_COUNT WF_DEVICE_VARIABLES
  if [[ ${WF_STEP[each-node]-} ]]; then
    wf_launch_on_nodes "$wf_entry" --step "$@"
  fi

  mkfifo "$wf_requests" || wf_die "cannot make a named pipe in $WF_TEMP"
  wf_print_export WF_REQUESTS "/__w${wf_requests#"$WF_WORK"}" >>"$wf_entry"
  echo 'export WF_LOG_1="$(readlink /proc/$$/fd/1)" WF_LOG_2="$(readlink /proc/$$/fd/2)"' >>"$wf_entry"
  # Open before the step starts, and for writing too, so that it neither blocks nor ends.
  exec {WF_REQUESTS}<>"$wf_requests"
  wf_serve_requests &
  wf_server=$!
  trap : TERM
  (wf_enter_container "$wf_entry" "$@") {WF_REQUESTS}<&-
  wf_status=$?
  rm -f "$wf_requests"
  echo >&"$WF_REQUESTS"
  wait "$wf_server"
  exit "$wf_status"
}

# These two wait with mapfile, as a TMOUT that the site has made read-only would cut a `read` short.
wf_serve_requests() {
  local request
  while mapfile -t -n 1 -u "$WF_REQUESTS" request && [[ ${request[0]-} ]]; do
    wf_serve_request "$WF_FILES/${request[0]##*/}" {WF_REQUESTS}<&- &
  done
}

wf_serve_request() {
  local folder=$1 arguments variables caller launch
  mapfile -td '' arguments <"$folder/arguments"
  mapfile -td '' variables <"$folder/variables"
  ((${#variables[@]} == 0)) || export "${variables[@]}"
  [[ ! -p $folder/1 ]] || exec >"$folder/1"
  [[ ! -p $folder/2 ]] || exec 2>"$folder/2"
  exec {caller}<"$folder/caller"

  set -m
  wf_launch_on_nodes "$folder/entry" "${arguments[@]}" &
  launch=$!
  set +m
  # The launch ends with its caller, however that ends.
  trap '' TERM
  {
    mapfile -u "$caller"
    [[ -e $folder/ended ]] || wf_signal_group TERM "$launch"
  } &>/dev/null &
  wait "$launch" 2>/dev/null
  echo $? >"$folder/ended"
  echo 1<>"$folder/done"
}

# wf_launch_on_nodes ENTRY ARGUMENT...: replaces this process with wf-each-node.
wf_launch_on_nodes() {
  export WF_ENTRY=$1 WF_HIDDEN_LAUNCHER=''
  shift
  if [[ $1 == --* ]]; then # A step or a string, in which the launcher is not in sight.
    WF_HIDDEN_LAUNCHER=1
  fi
  "wf_${WF_ENGINE}_share"
  exec "$WF_BIN/wf-each-node" "$@"
}

# wf-in-container COMMAND...: one node's task, with that node's variables over the step's.
wf_run_in_container() {
  local name variables=()
  wf_load_engine_command
  for name in HOSTNAME WF_JOB WF_LAUNCHES SLURM_GPUS_ON_NODE ${WF_NODE_VARIABLES-} $WF_DEVICE_VARIABLES; do
    if [[ ${!name+set} ]]; then
      variables+=("$name=${!name}")
    fi
  done
  if [[ $WF_HIDDEN_LAUNCHER ]]; then
    variables+=(PYTHON_EXEC=/__w/_temp/.bin/wf-worker 'BASH_FUNC_torchrun%%=() { wf-each-node torchrun "$@"; }')
  fi
  wf_enter_container "$WF_ENTRY" env "${variables[@]}" "$@"
}

wf_write_node_commands() {
  local stand_in=$WF_TEMP/.container/bin/wf-each-node
  wf_command wf-in-container wf_run_in_container wf_load_engine_command wf_enter_container \
    "wf_${WF_ENGINE}_exec" wf_undo_adjustments wf_forget_header wf_forget_srun_defaults
  cat >"$stand_in" <<'HAND_OVER'
#!/bin/sh
# On its node already, a launcher only needs its flags replaced.
[ -z "${WF_NODE_RANK-}" ] || exec bash -p /__w/_temp/.bin/wf-each-node "$@"
if [ ! -p "${WF_REQUESTS-}" ]; then
  echo 'wf2slurm: error: in a container, a launcher must start before its step ends' >&2
  exit 1
fi

request=$(mktemp -d "$WF_REQUESTS.XXXXXX") && mkfifo "$request/caller" "$request/done" || exit
printf '%s\0' "$@" >"$request/arguments"
for name in PET_NNODES PET_RDZV_BACKEND PET_RDZV_CONF PET_LOCAL_ADDR GLOO_SOCKET_IFNAME; do
  value=$(printenv "$name") && printf '%s=%s\0' "$name" "$value"
done >"$request/variables"
(export WF_CALLER_FOLDER="$PWD" && export -p && echo 'cd "$WF_CALLER_FOLDER"') >"$request/entry"

# Output that the step pipes or saves comes back here. The rest goes straight to the log.
if [ "$(readlink /proc/$$/fd/1)" != "$WF_LOG_1" ]; then mkfifo "$request/1" && { cat "$request/1" & }; fi
if [ "$(readlink /proc/$$/fd/2)" != "$WF_LOG_2" ]; then mkfifo "$request/2" && { cat "$request/2" >&2 & }; fi
exec 8<>"$request/done" 9<>"$request/caller"
echo "$request" >"$WF_REQUESTS"
unset TMOUT
read -r _ <&8
wait
exit "$(cat "$request/ended")"
HAND_OVER
  chmod +x "$stand_in"
  [[ -x $stand_in ]] || wf_die 'a launcher in a container needs a state folder that is not mounted noexec'
}
