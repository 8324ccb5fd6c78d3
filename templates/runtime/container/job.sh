# shellcheck shell=bash
# requires: runtime/core/step runtime/container/image runtime/container/volumes runtime/container/step
# requires: runtime/container/paths runtime/core/about
# if-present: runtime/container/late

# wf_container IMAGE [OPTION VALUE]...: every later `run` step is inside the image, unless it is empty.
wf_container() {
  [[ -z $WF_SKIP_ALL ]] || return 0
  if ! wf_read_container "$@"; then
    wf_fail_job "the job's container is not valid: $WF_LAST_ERROR"
  elif [[ ${WF_PULLING-} ]]; then
    wf_pull_container "$1"
  elif [[ $WF_IMAGE ]]; then
    wf_start_container
  else
    wf_say 'the image is empty, so the steps run without a container'
  fi
}

wf_read_container() {
  local image=$1 flag template
  shift
  wf_text "$image" || return
  wf_ask_for_image "$REPLY"
  if [[ $WF_TYPE == object ]]; then
    wf_read_late_container "$image"
    return
  fi
  while (($#)); do
    flag=$1 template=$2
    shift 2
    case $flag in
      --env) wf_text "${template#*=}" && wf_ask_for_variable "${template%%=*}" "$REPLY" ;;
      --host-env) wf_text "$template" && wf_ask_for_host_variable "$REPLY" ;;
      --volume) wf_text "$template" && wf_ask_for_volume "$REPLY" ;;
      --late-*) wf_read_late_key "${flag#--late-}" "$template" ;;
      *) wf_text "$template" && wf_ask_for_option "${flag#--}" "$REPLY" ;;
    esac || return
  done
}

wf_start_container() {
  wf_begin_step "Start the container $WF_IMAGE" --setup yes || return 0
  wf_note_host_environment
  wf_lay_out_container && wf_run_process wf_create_container
  wf_end_step $?
  # As on GitHub, no step runs without its container, whatever its condition.
  if [[ $WF_STATUS != success ]]; then
    wf_set_skip_all 1
    return 0
  fi

  wf_load_engine_command
  wf_set_container "$WF_IMAGE"
  wf_publish_paths
  wf_move_paths_inside
}

wf_lay_out_container() {
  local home=$WF_HOME/container-homes/$WF_WORKFLOW/${WF_PLACE:-$WF_FOLDER/$WF_LEG_NAME}
  mkdir -p "$home" "$WF_TEMP/.container/bin" || return
  if [[ -e $WF_BIN/sudo ]]; then
    cp "$WF_BIN/sudo" "$WF_TEMP/.container/bin"
  fi
  wf_make_scratch || return
  wf_add_hook end wf_remove_container

  # Only a sandbox has a /tmp that the host sees. It comes first, as the work folder may lie in it.
  if [[ $WF_ENGINE == pyxis || $WF_ROOT_KIND != sandbox ]]; then
    mkdir -p "$WF_SCRATCH/tmp"
    [[ $WF_WORK != /tmp/* ]] || mkdir -p "$WF_SCRATCH$WF_WORK"
    wf_bind "$WF_SCRATCH/tmp" /tmp
  fi
  wf_bind "$WF_WORK" /__w
  wf_bind "$home" /github/home
  # Built-in actions run on the host, and what they install names the host's paths.
  wf_bind "$WF_WORK" "$WF_WORK"
  # They find all other paths in the container's root, where the engine lets them see it.
  wf_mount "$WF_SCRATCH/root" ''
  wf_bind_volumes
}

wf_create_container() {
  wf_restore_host_environment
  wf_find_image
  "wf_${WF_ENGINE}_create" "$REPLY"
  wf_save_engine_command
}

wf_remove_container() {
  wf_kill_strays "$WF_LEG"
  "wf_${WF_ENGINE}_remove"
  wf_remove_scratch "$WF_SCRATCH"
}
