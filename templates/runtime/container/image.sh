# shellcheck shell=bash
# requires: runtime/container/config runtime/container/request runtime/core/setup runtime/core/about
# requires: runtime/core/alone runtime/core/workspace

# For --pull: runs the job's set-up, whose modules may bring the engine, as far as its container.
wf_pull_images() (
  wf_instead_of_steps wf_give_up_pulling
  job
)

# Only a set-up that has failed gets as far as a step.
wf_give_up_pulling() { exit 1; }

wf_pull_container() {
  local template=$1
  if [[ $WF_NOT_ALONE && ${template,,} == *'${{'*@(needs|matrix)* ]]; then
    wf_warn "$WF_FOLDER chooses its image during a run, so it cannot be pulled now: $template"
  elif [[ $WF_IMAGE ]]; then
    wf_find_image
  fi
  exit 0
}

# Sets REPLY to the file or folder that holds WF_IMAGE, or ends the process.
wf_find_image() {
  local source=${WF_IMAGE_SOURCES[$WF_IMAGE]-}
  case $source in
    '') wf_cache_image "docker://$WF_IMAGE" ;;
    [/~$]*)
      wf_expand_folder "$source" || exit
      [[ -r $REPLY ]] || wf_die "the config's [images] gives $REPLY for $WF_IMAGE, which $HOSTNAME cannot read"
      wf_say "the image $WF_IMAGE is $REPLY"
      ;;
    *) wf_cache_image "$source" ;;
  esac
}

wf_cache_image() {
  local source=$1 identity=$1 file name=${1#*:} extension=sif
  # An archive can be written again under the same name.
  [[ ! -f $name ]] || identity+=$(stat -Lc ' %s %y' "$name")
  [[ $WF_ENGINE != pyxis ]] || extension=sqsh
  identity=$(sha256sum <<<"$identity $HOSTTYPE")
  name=${name##*/}
  name=${name//[^A-Za-z0-9._-]/-}

  REPLY=$WF_STATE/images
  [[ -z $WF_CONFIGURED_CACHE ]] || wf_expand_folder "$WF_CONFIGURED_CACHE" || exit
  file=$REPLY/${name:0:80}-${identity:0:12}.$extension
  if [[ ! -e $file ]]; then
    mkdir -p "$REPLY"
    [[ -w $REPLY ]] || wf_die "cannot write to the image cache $REPLY; set \`cache\` under [container] in the config"
    (wf_pull_once "$source" "$file") || exit
  fi
  wf_say "the image $WF_IMAGE is $file, pulled on $(date -r "$file" +%F); delete it to pull again"
  REPLY=$file
}

# The lock only saves work. Where the file system has none, the link still publishes one whole file.
wf_pull_once() {
  local source=$1 file=$2 lock
  if (umask 0 && : >>"$file.lock") 2>/dev/null && exec {lock}>>"$file.lock"; then
    flock "$lock" 2>/dev/null
  fi
  [[ ! -e $file ]] || return 0

  WF_DRAFT=$(mktemp -d "$file.XXXXXX") || exit
  trap 'wf_remove "$WF_DRAFT" "$WF_DRAFT.whole"' EXIT
  trap 'exit 1' TERM INT HUP
  wf_say "pulling $source"
  if ! "wf_${WF_ENGINE}_fetch" "$source" "$WF_DRAFT/image"; then
    wf_die "cannot pull $source on $HOSTNAME. If the nodes have no internet, run \`make pull\` on \
the login node, or name a copy under [images] in the config."
  fi
  # BeeGFS makes a hard link only within one folder.
  mv "$WF_DRAFT/image" "$WF_DRAFT.whole"
  ln "$WF_DRAFT.whole" "$file" 2>/dev/null || [[ -e $file ]] || wf_die "cannot write $file"
}

# The workflow's credentials are for the registry that it names, not for the site's mirror.
wf_has_credentials() {
  local source=$1
  [[ $source == "docker://$WF_IMAGE" && ${WF_CONTAINER_OPTIONS[username]-} && ${WF_CONTAINER_OPTIONS[password]-} ]]
}

wf_pull() {
  wf_start_pulling
  wf_start_alone
  wf_make_workspace
  wf_pull_images
  local status=$?
  wf_stop_log
  wf_remove "$WF_RUN"
  exit "$status"
}
