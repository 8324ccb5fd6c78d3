# shellcheck shell=bash
# requires: runtime/container/job runtime/launch/allocation
# if-present: runtime/launch/rendezvous

# Pyxis would import the image again for each job, so enroot does it once.
wf_pyxis_fetch() {
  local source=$1 file=$2 name=${1#docker://} registry=registry-1.docker.io login='' machine
  hash enroot 2>/dev/null || wf_die "$HOSTNAME has no enroot, with which Pyxis imports images"
  # Docker takes a first part with a dot or a port for a registry. enroot wants a # after it.
  if [[ $source == docker://* && $name != *#* && $name =~ ^([^/]*[.:][^/]*|localhost)/(.*) ]]; then
    [[ ${BASH_REMATCH[1]} == ?(index.)docker.io ]] || registry=${BASH_REMATCH[1]}
    source=docker://$registry#${BASH_REMATCH[2]}
  fi

  if wf_has_credentials "$1"; then
    export ENROOT_CONFIG_PATH=$WF_TEMP/_enroot WF_REGISTRY_PASSWORD=${WF_CONTAINER_OPTIONS[password]}
    mkdir -p "$ENROOT_CONFIG_PATH"
    # Some registries log in on a second host. enroot fills in a password that starts with $.
    case $registry in
      registry-1.docker.io) login=auth.docker.io ;;
      nvcr.io) login=authn.nvidia.com ;;
      registry.gitlab.com) login=gitlab.com ;;
    esac
    for machine in "${registry%:*}" ${login:+"$login"}; do
      echo "machine $machine login ${WF_CONTAINER_OPTIONS[username]} password \$WF_REGISTRY_PASSWORD"
    done >"$ENROOT_CONFIG_PATH/.credentials"
  fi
  enroot import --output "$file" "$source"
}

# Makes a named container on this node, and settles the engine's command.
wf_pyxis_create() {
  local image=$1 mounts='' root=--container-writable user=--container-remap-root name i
  local exports=HOME,NVIDIA_VISIBLE_DEVICES,NVIDIA_DRIVER_CAPABILITIES
  [[ ${SLURM_JOB_ID-} ]] || wf_die 'Pyxis starts containers through srun, so this job needs Slurm'
  [[ $WF_ROOT_KIND != read-only ]] || root=--container-readonly
  wf_container_wants_root || user=--no-container-remap-root
  for ((i = 0; i < ${#WF_BINDS[@]}; i += 3)); do
    [[ ${WF_BINDS[i]}${WF_BINDS[i + 1]} != *[,:]* ]] || wf_die "Pyxis cannot mount ${WF_BINDS[i]}: it has a , or :"
    mounts+=,${WF_BINDS[i]}:${WF_BINDS[i + 1]}
    [[ ${WF_BINDS[i + 2]} == rw ]] || mounts+=:ro
  done
  # What srun exports reaches the container, so that is only what enroot reads.
  for name in "${!ENROOT_@}" "${!XDG_@}"; do
    exports+=,$name
  done

  # An image cannot add to the parts of the driver that are named here, so none of the usual is left out.
  local parts=${WF_CONTAINER_ENV[NVIDIA_DRIVER_CAPABILITIES]:-compute,utility,graphics,video}
  wf_pyxis_choose_devices
  wf_set_engine_command env "NVIDIA_VISIBLE_DEVICES=$REPLY" "NVIDIA_DRIVER_CAPABILITIES=$parts" \
    "$(type -P srun)" --nodes=1 --ntasks=1 --whole --overlap --cpu-bind=none --mpi=none \
    --export="$exports" --container-mounts="${mounts#,}" --container-workdir=/ \
    --no-container-mount-home --no-container-entrypoint "$root" "$user"
  (wf_pyxis_exec --container-image="$image" /bin/sh -c true) || wf_die "Pyxis cannot start $WF_IMAGE"
}

# enroot adds NVIDIA's driver only when it is asked to, and fails when an image asks on a node without one.
wf_pyxis_choose_devices() {
  if [[ " ${WF_SITE_VARIABLES[*]} " == *' NVIDIA_VISIBLE_DEVICES '* ]]; then
    REPLY=$NVIDIA_VISIBLE_DEVICES
  elif wf_container_has_gpus && [[ -e /dev/nvidiactl || ! -e /dev/kfd ]]; then # /dev/kfd is AMD's.
    REPLY=all
  else
    REPLY=void
  fi
}

# A named container exists on one node. The others start from a copy of it.
wf_pyxis_exec() {
  local container=--container-name=wf2slurm-$SLURM_JOB_ID
  ((${WF_NODE_RANK:-0} == 0)) || container=--container-image=$WF_CONTAINER_COPY
  wf_forget_header
  wf_forget_srun_defaults
  if [[ $1 != --* ]]; then # A step, which must not look like a rank that Slurm has started.
    set -- /bin/sh -c 'unset RANK LOCAL_RANK ${PYTORCH_VERSION+WORLD_SIZE MASTER_ADDR MASTER_PORT}
      export SLURM_JOB_NAME=interactive SLURM_JOB_NUM_NODES=1 && exec "$@"' sh "$@"
  fi
  exec "${WF_CONTAINER_COMMAND[@]}" --job-name="step-$WF_STEP_COUNT" --nodelist="$SLURMD_NODENAME" "$container" "$@"
}

wf_pyxis_share() {
  ((WF_JOB_NODES > 1)) || return 0
  export WF_CONTAINER_COPY=$WF_SCRATCH/copy-$BASHPID.sqsh
  # srun succeeds even when the container could not be saved.
  if ! (wf_pyxis_exec --container-save="$WF_CONTAINER_COPY" /bin/sh -c true) || [[ ! -s $WF_CONTAINER_COPY ]]; then
    wf_die "Pyxis cannot copy the container for the other nodes: \`enroot export\` did not write $WF_CONTAINER_COPY"
  fi
}

# A signal to srun would kill the step with no time for its traps.
wf_pyxis_signal() {
  local signal=$1 group=$2 id name signalled=''
  while read -r id name; do
    if [[ $name == "step-$WF_STEP_COUNT" ]] && scancel --signal="$signal" "$id"; then
      signalled=1
    fi
  done < <(timeout 2 squeue --noheader --steps --jobs="$SLURM_JOB_ID" --format='%i %j' 2>/dev/null)
  [[ $signalled ]] || wf_signal_group "$signal" "$group"
}

# Whether the name has the job's id in front depends on the site's container_scope.
wf_pyxis_remove() {
  local name
  for name in pyxis_{,"${SLURM_JOB_ID-}"_}"wf2slurm-${SLURM_JOB_ID-}"; do
    enroot remove --force "$name" &>/dev/null
  done
}
