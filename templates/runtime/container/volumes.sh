# shellcheck shell=bash
# requires: runtime/container/request runtime/container/scratch runtime/core/workspace runtime/core/state

WF_BINDS=() # host path, path inside, rw or ro, ...

wf_bind() {
  local host=$1 inside=$2 mode=${3:-rw}
  WF_BINDS+=("$host" "$inside" "$mode")
  wf_mount "$host" "$inside"
}

wf_bind_volumes() {
  local volume source target flags
  for volume in "${WF_VOLUMES[@]}"; do
    IFS=: read -r source target flags <<<"$volume"
    [[ $target == /* ]] || flags=$target target=$source source=''
    if [[ ,$flags, == *,ro,* ]]; then flags=ro; else flags=rw; fi
    # A container has the host's devices and shared memory already, and the host has no Docker.
    if [[ -z $volume || $target == /dev/shm?(/) || $source == */docker.sock ]]; then
      continue
    elif [[ $target != /?* ]]; then
      wf_error "the volume '$volume' needs a path inside the container, as in /data:/data"
      return 1
    fi
    wf_find_volume "$source" || return
    wf_bind "$REPLY" "${target%/}" "$flags"
  done
}

# Sets REPLY to the place of a volume's source: a path, a name that lasts across runs, or neither.
wf_find_volume() {
  local source=$1 from longest=''
  for from in "${!WF_MOUNT_SOURCES[@]}"; do
    if [[ $source/ == "${from%/}"/* && ${#from} -ge ${#longest} ]]; then
      longest=$from
    fi
  done

  if [[ -z $source ]]; then
    REPLY=$(mktemp -d "$WF_SCRATCH/volume.XXXXXX")
  elif [[ $longest ]]; then
    wf_expand_folder "${WF_MOUNT_SOURCES[$longest]}" || return
    REPLY+=${source#"${longest%/}"}
  elif [[ $source == /* ]]; then
    REPLY=$source
    [[ $source != "$WF_WORK"/* || -e $source ]] || mkdir -p "$source"
  else
    REPLY=$WF_HOME/volumes/${source//[^A-Za-z0-9_-]/_}
    mkdir -p "$REPLY"
  fi
  [[ ! -e $REPLY ]] || return 0
  # Docker would make an empty folder, and the job would go on without its data.
  wf_error "the volume $REPLY does not exist on $HOSTNAME. Make it, or say where it is in the config: \
[container] mounts = { \"$source\" = \"/path/on/the/cluster\" }"
  return 1
}
