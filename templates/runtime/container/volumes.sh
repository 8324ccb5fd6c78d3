# shellcheck shell=bash

WF_VOLUMES=() # As Docker writes them.
WF_BINDS=()   # host path, path inside, rw or ro, ...

# wf_bind HOST INSIDE [ro]
wf_bind() {
  WF_BINDS+=("$1" "$2" "${3:-rw}")
  wf_mount "$1" "$2"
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

# Sets REPLY to the place of a volume: a path, a name that lasts across runs, or neither.
wf_find_volume() {
  local from longest=''
  for from in "${!WF_MOUNT_SOURCES[@]}"; do
    [[ $1/ != "${from%/}"/* || ${#from} -lt ${#longest} ]] || longest=$from
  done

  if [[ -z $1 ]]; then
    REPLY=$(mktemp -d "$WF_SCRATCH/volume.XXXXXX")
  elif [[ $longest ]]; then
    wf_expand_folder "${WF_MOUNT_SOURCES[$longest]}" || return
    REPLY+=${1#"${longest%/}"}
  elif [[ $1 == /* ]]; then
    REPLY=$1
    [[ $1 != "$WF_WORK"/* || -e $1 ]] || mkdir -p "$1"
  else
    REPLY=$WF_HOME/volumes/${1//[^A-Za-z0-9_-]/_}
    mkdir -p "$REPLY"
  fi
  [[ ! -e $REPLY ]] || return 0
  # Docker would make an empty folder, and the job would go on without its data.
  wf_error "the volume $REPLY does not exist on $HOSTNAME. Make it, or say where it is in the config: \
[container] mounts = { \"$1\" = \"/path/on/the/cluster\" }"
  return 1
}
