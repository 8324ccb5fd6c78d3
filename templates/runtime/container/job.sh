# shellcheck shell=bash
# requires: runtime/container/config runtime/container/image runtime/container/volumes
# requires: runtime/container/step runtime/container/paths runtime/container/scratch

# The engine, `apptainer` or `pyxis`, is the functions wf_ENGINE_{fetch,create,exec,share,signal,remove}.
declare -A WF_CONTAINER_OPTIONS=()

# wf_container IMAGE [OPTION VALUE]...: every later `run` step is inside the image, unless it is empty.
wf_container() {
  [[ -z $WF_SKIP_ALL ]] || return 0
  if ! wf_read_container "$@"; then
    wf_fail_job "the job's container is not valid: ${WF_LAST_ERROR-}"
  elif [[ ${WF_PULLING-} ]]; then
    wf_pull_container "$1"
  elif [[ $WF_IMAGE ]]; then
    wf_start_container
  else
    wf_say 'the image is empty, so the steps run without a container'
  fi
}

wf_read_container() {
  wf_text "$1" || return
  WF_IMAGE=${REPLY#docker://}
  if [[ $WF_TYPE == object ]]; then
    wf_read_late_container "$1"
    return
  fi
  shift
  while (($#)); do
    case $1 in
      --env) wf_text "${2#*=}" && WF_CONTAINER_ENV[${2%%=*}]=$REPLY ;;
      --host-env) wf_text "$2" && WF_HOST_VARIABLES+=("$REPLY") ;;
      --volume) wf_text "$2" && WF_VOLUMES+=("$REPLY") ;;
      --late-*) wf_read_late_key "${1#--late-}" "$2" ;;
      *) wf_text "$2" && WF_CONTAINER_OPTIONS[${1#--}]=$REPLY ;;
    esac || return
    shift 2
  done
}

wf_start_container() {
  wf_begin_step "Start the container $WF_IMAGE" --set-up yes || return 0
  wf_note_host_environment
  wf_lay_out_container && wf_run_process wf_create_container
  wf_end_step $?
  # As on GitHub, no step runs without its container, whatever its condition.
  if [[ $WF_STATUS != success ]]; then
    WF_SKIP_ALL=1
    return 0
  fi

  # shellcheck source=/dev/null
  source "$WF_CONTAINER_FILES/command"
  WF_CONTAINER=$WF_IMAGE
  WF_DEFAULT_SHELL='sh -e {0}'
  WF_LAUNCH=wf_launch_in_container
  WF_STOP_STEP=wf_${WF_ENGINE}_signal
  wf_publish_paths
  wf_move_paths_inside WF_ENV
  wf_move_paths_inside WF_CONTAINER_ENV
}

wf_lay_out_container() {
  local home=$WF_HOME/container-homes/$WF_WORKFLOW/${WF_PLACE:-$WF_FOLDER/$WF_LEG_NAME}
  WF_CONTAINER_FILES=$WF_TEMP/.container
  mkdir -p "$home" "$WF_CONTAINER_FILES/bin" || return
  [[ ! -e $WF_BIN/sudo ]] || cp "$WF_BIN/sudo" "$WF_CONTAINER_FILES/bin"
  wf_make_scratch || return
  WF_END_HOOKS+=(wf_remove_container)

  wf_bind "$WF_WORK" /__w
  wf_bind "$home" /github/home
  # Built-in actions run on the host, and what they install names the host's paths.
  wf_bind "$WF_WORK" "$WF_WORK"
  # They find all other paths in the container's root, where the engine lets them see it.
  wf_mount "$WF_SCRATCH/root" ''
  if [[ $WF_ENGINE == pyxis || $WF_ROOT_KIND != sandbox ]]; then
    mkdir -p "$WF_SCRATCH/tmp"
    [[ $WF_WORK != /tmp/* ]] || mkdir -p "$WF_SCRATCH$WF_WORK"
    WF_BINDS=("$WF_SCRATCH/tmp" /tmp rw "${WF_BINDS[@]}")
    wf_mount "$WF_SCRATCH/tmp" /tmp
  fi
  wf_bind_volumes
}

# The engine settles WF_CONTAINER_COMMAND, which the job's shell and the other nodes read back.
wf_create_container() {
  wf_restore_host_environment
  wf_find_image
  "wf_${WF_ENGINE}_create" "$REPLY"
  printf 'WF_CONTAINER_COMMAND=(%s)\n' "${WF_CONTAINER_COMMAND[*]@Q}" >"$WF_CONTAINER_FILES/command"
}

wf_remove_container() {
  wf_kill_strays "$WF_LEG"
  "wf_${WF_ENGINE}_remove"
  wf_remove_scratch "$WF_SCRATCH"
}

# Any user but root becomes the one who submitted the job.
wf_container_wants_root() {
  local user=${WF_CONTAINER_OPTIONS[user]:-root}
  [[ ${user%%:*} == root || ${user%%:*} == 0 ]]
}

wf_container_has_gpus() {
  if [[ ${SLURM_JOB_ID-} ]]; then
    [[ ${SLURM_JOB_GPUS-}${SLURM_GPUS_ON_NODE-} ]]
  else
    [[ -e /dev/nvidiactl || -e /dev/kfd ]]
  fi
}
