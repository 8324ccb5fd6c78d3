# shellcheck shell=bash
# requires: runtime/container/config runtime/core/workspace

# The engine, `apptainer` or `pyxis`, is the functions wf_ENGINE_{fetch,create,exec,share,signal,remove}.
# `create` settles a command that enters the container. It goes through a file, as other processes
# and other nodes need it.
WF_CONTAINER_COMMAND=()

wf_set_engine_command() { WF_CONTAINER_COMMAND=("$@"); }
wf_save_engine_command() { printf '%s\0' "${WF_CONTAINER_COMMAND[@]}" >"$WF_TEMP/.container/command"; }
wf_load_engine_command() { mapfile -td '' WF_CONTAINER_COMMAND <"$WF_TEMP/.container/command"; }

# wf_enter_container ENTRY COMMAND...: replaces this process. The image's sh reads the entry, so no
# value is on a command line, and no engine gets to interpret one.
wf_enter_container() {
  local entry=/__w${1#"$WF_WORK"}
  "wf_${WF_ENGINE}_exec" /bin/sh -c '. "$0" && exec "$@"' "$entry" "${@:2}"
}

wf_signal_in_container() { "wf_${WF_ENGINE}_signal" "$@"; }
