# shellcheck shell=bash
# requires: runtime/container/step runtime/launch/each-node

# An image has no Slurm commands. So srun starts outside, and each of its tasks enters the container.
WF_ENTER=wf_enter_with_nodes

# wf_enter_with_nodes ENTRY COMMAND...: runs a step, and meanwhile the launches that it hands over.
wf_enter_with_nodes() {
  local wf_requests=$WF_STEP_FILES.requests wf_server wf_status
  [[ -e $WF_BIN/wf-in-container ]] || wf_write_node_commands
  export WF_NODE_RUNNER=$WF_BIN/wf-in-container WF_ENGINE WF_ROOT_KIND WF_WORK WF_CONTAINER_FILES WF_STEP_COUNT
  if [[ $WF_EACH_NODE ]]; then
    wf_launch_on_nodes "$1" --step "${@:2}"
  fi

  mkfifo "$wf_requests" || wf_die "cannot make a named pipe in $WF_TEMP"
  wf_print_export WF_REQUESTS "/__w${wf_requests#"$WF_WORK"}" >>"$1"
  echo 'export WF_LOG_1="$(readlink /proc/$$/fd/1)" WF_LOG_2="$(readlink /proc/$$/fd/2)"' >>"$1"
  # Open before the step starts, and for writing too, so that it neither blocks nor ends.
  exec {WF_REQUESTS}<>"$wf_requests"
  wf_serve_requests &
  wf_server=$!
  trap : TERM
  (wf_enter_container "$@") {WF_REQUESTS}<&-
  wf_status=$?
  rm -f "$wf_requests"
  echo >&"$WF_REQUESTS"
  wait "$wf_server"
  exit "$wf_status"
}

wf_serve_requests() {
  local request
  while read -r -u "$WF_REQUESTS" request && [[ $request ]]; do
    wf_serve_request "$WF_FILES/${request##*/}" {WF_REQUESTS}<&- &
  done
}

wf_serve_request() {
  local arguments variables caller launch
  mapfile -td '' arguments <"$1/arguments"
  mapfile -td '' variables <"$1/variables"
  ((${#variables[@]} == 0)) || export "${variables[@]}"
  [[ ! -p $1/1 ]] || exec >"$1/1"
  [[ ! -p $1/2 ]] || exec 2>"$1/2"
  exec {caller}<"$1/caller"

  set -m
  wf_launch_on_nodes "$1/entry" "${arguments[@]}" &
  launch=$!
  set +m
  # The launch ends with its caller, however that ends.
  trap '' TERM
  { read -r -u "$caller"; [[ -e $1/ended ]] || wf_signal_group TERM "$launch"; } &>/dev/null &
  wait "$launch" 2>/dev/null
  echo $? >"$1/ended"
  echo 1<>"$1/done"
}

# wf_launch_on_nodes ENTRY ARGUMENT...: replaces this process with wf-each-node.
wf_launch_on_nodes() {
  export WF_ENTRY=$1 WF_HIDDEN_LAUNCHER=''
  [[ $2 != --* ]] || WF_HIDDEN_LAUNCHER=1
  "wf_${WF_ENGINE}_share"
  exec "$WF_BIN/wf-each-node" "${@:2}"
}

# wf-in-container COMMAND...: one node's task, with that node's variables over the step's.
wf_run_in_container() {
  local name names variables=()
  # shellcheck source=/dev/null
  source "$WF_CONTAINER_FILES/command"
  read -ra names <<<"HOSTNAME WF_JOB WF_LAUNCHES SLURM_GPUS_ON_NODE ${WF_NODE_VARIABLES-}"
  for name in "${names[@]}" "${WF_DEVICE_VARIABLES[@]}"; do
    [[ -z ${!name+set} ]] || variables+=("$name=${!name}")
  done
  if [[ $WF_HIDDEN_LAUNCHER ]]; then
    variables+=(PYTHON_EXEC=/__w/_temp/.bin/wf-worker 'BASH_FUNC_torchrun%%=() { wf-each-node torchrun "$@"; }')
  fi
  wf_enter_container "$WF_ENTRY" env "${variables[@]}" "$@"
}

wf_write_node_commands() {
  declare -p WF_DEVICE_VARIABLES >>"$WF_CONTAINER_FILES/command"
  wf_command wf-in-container wf_run_in_container wf_enter_container "wf_${WF_ENGINE}_exec" wf_forget_header
  cat >"$WF_CONTAINER_FILES/bin/wf-each-node" <<'HAND_OVER'
#!/bin/sh
# On its node already, a launcher only needs its flags replaced.
[ -z "${WF_NODE_RANK-}" ] || exec bash /__w/_temp/.bin/wf-each-node "$@"
if [ ! -p "${WF_REQUESTS-}" ]; then
  echo 'wf2slurm: error: in a container, a launcher must start before its step ends' >&2
  exit 1
fi

request=$(mktemp -d "$WF_REQUESTS.XXXXXX") && mkfifo "$request/caller" "$request/done" || exit
printf '%s\0' "$@" >"$request/arguments"
for name in PET_NNODES PET_RDZV_BACKEND PET_RDZV_CONF GLOO_SOCKET_IFNAME; do
  value=$(printenv "$name") && printf '%s=%s\0' "$name" "$value"
done >"$request/variables"
(export WF_CALLER_FOLDER="$PWD" && export -p && echo 'cd "$WF_CALLER_FOLDER"') >"$request/entry"

# Output that the step pipes or saves comes back here. The rest goes straight to the log.
if [ "$(readlink /proc/$$/fd/1)" != "$WF_LOG_1" ]; then mkfifo "$request/1" && { cat "$request/1" & }; fi
if [ "$(readlink /proc/$$/fd/2)" != "$WF_LOG_2" ]; then mkfifo "$request/2" && { cat "$request/2" >&2 & }; fi
exec 8<>"$request/done" 9<>"$request/caller"
echo "$request" >"$WF_REQUESTS"
read -r _ <&8
wait
exit "$(cat "$request/ended")"
HAND_OVER
  chmod +x "$WF_CONTAINER_FILES/bin/wf-each-node"
}
