# shellcheck shell=bash
# requires: runtime/container/job runtime/container/identity
# if-present: runtime/launch/rendezvous

wf_find_apptainer() {
  local program
  for program in "${WF_ENGINE_PROGRAMS[@]}"; do
    WF_APPTAINER=$(type -P "$program") && return
  done
  wf_die "this job has a container, and $HOSTNAME has no ${WF_ENGINE_PROGRAMS[0]}. In the config, load it \
with \`modules\` under [defaults], or set \`runtime\` under [container]."
}

wf_apptainer_fetch() {
  local source=$1 file=$2
  wf_find_apptainer
  if wf_has_credentials "$source"; then
    export {APPTAINER,SINGULARITY}_DOCKER_USERNAME="${WF_CONTAINER_OPTIONS[username]}"
    export {APPTAINER,SINGULARITY}_DOCKER_PASSWORD="${WF_CONTAINER_OPTIONS[password]}"
  fi
  # Docker ignores a tag beside a digest, and Apptainer refuses it.
  if [[ $source =~ ^(docker://.*):[^/:]+(@sha256:.*)$ ]]; then
    source=${BASH_REMATCH[1]}${BASH_REMATCH[2]}
  fi
  if [[ ${WF_SCRATCH-} ]]; then
    export TMPDIR=$WF_SCRATCH
  fi
  # Its own cache would keep every layer a second time, in the user's home.
  "$WF_APPTAINER" --silent build --disable-cache "$file" "$source"
}

# Makes the root, and settles the engine's command.
wf_apptainer_create() {
  local image=$1 root=("$1") mounts=() i
  wf_find_apptainer
  case $WF_ROOT_KIND in
    sandbox)
      wf_unpack_image "$image" || wf_die "cannot unpack $image in $WF_SCRATCH. If that disk is too small, set \
\`scratch\` or \`root\` under [container] in the config."
      root=(--writable "$WF_SCRATCH/root")
      ;;
    overlay)
      mkdir "$WF_SCRATCH/overlay"
      ln -s overlay/upper "$WF_SCRATCH/root"
      root=(--overlay "$WF_SCRATCH/overlay" "$image")
      ;;
  esac
  wf_choose_identity "$WF_APPTAINER" "${root[@]}"
  if [[ $WF_ROOT_KIND == sandbox ]]; then
    wf_make_mount_points "${root[@]}"
  fi

  for ((i = 0; i < ${#WF_BINDS[@]}; i += 3)); do
    REPLY="type=bind,\"source=${WF_BINDS[i]//\"/\"\"}\",\"destination=${WF_BINDS[i + 1]//\"/\"\"}\""
    [[ ${WF_BINDS[i + 2]} == rw ]] || REPLY+=,ro
    mounts+=(--mount "$REPLY")
  done
  if wf_container_has_gpus; then
    if [[ -e /dev/kfd && ! -e /dev/nvidiactl ]]; then mounts+=(--rocm); else mounts+=(--nv); fi
  fi
  wf_set_engine_command "${WF_CONTAINER_COMMAND[@]}" "${mounts[@]}" "${root[@]}"
  "${WF_CONTAINER_COMMAND[@]}" /bin/sh -c "$WF_ADAPT_IMAGE" || wf_die "cannot start $WF_IMAGE with its volumes"
}

# apt cannot drop to a user of its own here, and Triton asks ldconfig where the GPU driver is.
WF_ADAPT_IMAGE='
  [ ! -w /etc/apt/apt.conf.d ] || echo "APT::Sandbox::User \"root\";" >/etc/apt/apt.conf.d/99wf2slurm
  if [ -e /.singularity.d/libs/libcuda.so.1 ] && [ -w /etc/ld.so.conf.d ]; then
    echo /.singularity.d/libs >/etc/ld.so.conf.d/wf2slurm.conf
    ldconfig 2>/dev/null || true
  fi'

wf_unpack_image() {
  local image=$1
  local unpack=("$WF_APPTAINER" --silent build --sandbox "$WF_SCRATCH/root" "$image")
  export TMPDIR=$WF_SCRATCH
  unset APPTAINER_TMPDIR SINGULARITY_TMPDIR
  if [[ -d $image ]]; then
    # Apptainer's own copy stops at a read-only folder, which images of the Red Hat family have.
    cp -RP --preserve=mode,timestamps,links "$image/." "$WF_SCRATCH/root"
  elif ((EUID == 0)); then
    # A root that lacks some capability has them all in a namespace of its own.
    "${unpack[@]}" 2>/dev/null || unshare --map-root-user "${unpack[@]}"
  else
    "${unpack[@]}"
  fi
}

# Apptainer makes no mount points in a writable root. They are made from inside, because there the
# image's symbolic links cannot lead to the host's files.
wf_make_mount_points() {
  local root=("$@") points
  mapfile -td '' points < <(wf_list_mount_points)
  wf_without_site_binds "${root[@]}" /bin/sh -c '
    for path; do
      [ -e "$path" ] || { mkdir -p "${path%/*}/" && case $path in *[!/]) : >"$path" ;; esac; }
    done' sh /tmp/ "${points[@]}"
}

wf_list_mount_points() {
  local source target program i
  for ((i = 0; i < ${#WF_BINDS[@]}; i += 3)); do
    wf_print_mount_point "${WF_BINDS[@]:i:2}"
  done
  while IFS=: read -r source target _; do
    wf_print_mount_point "$source" "${target:-$source}"
  done < <(wf_list_site_binds)
  if wf_container_has_gpus; then
    for program in nvidia-{smi,debugdump,persistenced,cuda-mps-control,cuda-mps-server} rocm-smi rocminfo; do
      wf_print_mount_point "$(type -P "$program")" "/usr/bin/$program"
    done
  fi
}

# That of a folder ends in a slash.
wf_print_mount_point() {
  local source=$1 target=$2
  if [[ -d $source ]]; then
    printf '%s/\0' "$target"
  elif [[ -e $source ]]; then
    printf '%s\0' "$target"
  fi
}

wf_list_site_binds() {
  local binds=${APPTAINER_BIND-},${APPTAINER_BINDPATH-},${SINGULARITY_BIND-},${SINGULARITY_BINDPATH-}
  echo "${binds//,/$'\n'}"
  [[ $("$WF_APPTAINER" buildcfg) =~ _CONF_FILE=([^$'\n']+) && -r ${BASH_REMATCH[1]} ]] || return 0
  awk 'sub(/^[ \t]*bind path[ \t]*=[ \t]*/, "")' "${BASH_REMATCH[1]}"
}

wf_apptainer_exec() {
  local command=("${WF_CONTAINER_COMMAND[@]}")
  # Only one node at a time can write to an overlay.
  if [[ $WF_ROOT_KIND == overlay && ${WF_NODE_RANK:-0} != 0 ]]; then
    command[-2]+=:ro
  fi
  exec "${command[@]}" "$@"
}

# Signals the step's own processes. Apptainer's would end before the step's traps have run.
wf_apptainer_signal() {
  local signal=$1 group=$2 file line pid fields signalled=''
  for file in /proc/[0-9]*/stat; do
    read -r line <"$file" || continue
    read -ra fields <<<"${line##*) }"
    pid=${line%% *}
    [[ ${fields[2]-} == "$group" && $pid != "$group" ]] || continue
    [[ ${line#*(} != @(apptainer|singularity|starter|squashfuse|fuse)* ]] || continue
    kill -"$signal" "$pid" && signalled=1
  done 2>/dev/null
  # A built-in action is its group's leader.
  if [[ -z $signalled || ${WF_STEP[state]-} ]]; then
    wf_signal_group "$signal" "$group"
  fi
}

# Every node sees the root already, and it goes with the scratch folder.
wf_apptainer_share() { :; }
wf_apptainer_remove() { :; }
