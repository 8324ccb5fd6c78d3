# shellcheck shell=bash
# requires: runtime/container/job runtime/container/identity

wf_find_apptainer() {
  local program
  for program in "${WF_ENGINE_PROGRAMS[@]}"; do
    WF_APPTAINER=$(type -P "$program") && return
  done
  wf_die "this job has a container, and $HOSTNAME has no ${WF_ENGINE_PROGRAMS[0]}. In the config, load it \
with \`modules\` under [defaults], or set \`runtime\` under [container]."
}

# wf_apptainer_fetch SOURCE FILE
wf_apptainer_fetch() {
  local source=$1
  wf_find_apptainer
  if wf_has_credentials "$source"; then
    export {APPTAINER,SINGULARITY}_DOCKER_USERNAME="${WF_CONTAINER_OPTIONS[username]}"
    export {APPTAINER,SINGULARITY}_DOCKER_PASSWORD="${WF_CONTAINER_OPTIONS[password]}"
  fi
  # Docker ignores a tag beside a digest, and Apptainer refuses it.
  [[ ! $source =~ ^(docker://.*):[^/:]+(@sha256:.*)$ ]] || source=${BASH_REMATCH[1]}${BASH_REMATCH[2]}
  [[ -z ${WF_SCRATCH-} ]] || export TMPDIR=$WF_SCRATCH
  # Its own cache would keep every layer a second time, in the user's home.
  "$WF_APPTAINER" --silent build --disable-cache "$2" "$source"
}

# wf_apptainer_create IMAGE: makes the root, and sets WF_CONTAINER_COMMAND.
wf_apptainer_create() {
  local root=("$1") mounts=() i
  wf_find_apptainer
  case $WF_ROOT_KIND in
    sandbox)
      wf_unpack_image "$1" || wf_die "cannot unpack $1 in $WF_SCRATCH. If that disk is too small, set \
\`scratch\` or \`root\` under [container] in the config."
      root=(--writable "$WF_SCRATCH/root")
      ;;
    overlay)
      mkdir "$WF_SCRATCH/overlay"
      ln -s overlay/upper "$WF_SCRATCH/root"
      root=(--overlay "$WF_SCRATCH/overlay" "$1")
      ;;
  esac
  wf_choose_identity "${root[@]}"
  [[ $WF_ROOT_KIND != sandbox ]] || wf_make_mount_points "${root[@]}"

  for ((i = 0; i < ${#WF_BINDS[@]}; i += 3)); do
    REPLY="type=bind,\"source=${WF_BINDS[i]//\"/\"\"}\",\"destination=${WF_BINDS[i + 1]//\"/\"\"}\""
    [[ ${WF_BINDS[i + 2]} == rw ]] || REPLY+=,ro
    mounts+=(--mount "$REPLY")
  done
  if wf_container_has_gpus; then
    if [[ -e /dev/kfd && ! -e /dev/nvidiactl ]]; then mounts+=(--rocm); else mounts+=(--nv); fi
  fi
  WF_CONTAINER_COMMAND+=("${mounts[@]}" "${root[@]}")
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
  local unpack=("$WF_APPTAINER" --silent build --sandbox "$WF_SCRATCH/root" "$1")
  export TMPDIR=$WF_SCRATCH
  unset APPTAINER_TMPDIR SINGULARITY_TMPDIR
  if [[ -d $1 ]]; then
    # Apptainer's own copy stops at a read-only folder, which images of the Red Hat family have.
    cp -RP --preserve=mode,timestamps,links "$1/." "$WF_SCRATCH/root"
  elif ((EUID == 0)); then
    # A root that lacks some capability has them all in a namespace of its own.
    "${unpack[@]}" 2>/dev/null || unshare --map-root-user "${unpack[@]}"
  else
    "${unpack[@]}"
  fi
}

wf_without_site_binds() (
  unset {APPTAINER,SINGULARITY}_{BIND,BINDPATH,MOUNT}
  "${WF_CONTAINER_COMMAND[@]}" --no-mount bind-paths "$@"
)

# Apptainer makes no mount points in a writable root. They are made from inside, because there the
# image's symbolic links cannot lead to the host's files.
wf_make_mount_points() {
  local points=() source target i
  for ((i = 0; i < ${#WF_BINDS[@]}; i += 3)); do
    wf_add_mount_point "${WF_BINDS[@]:i:2}"
  done
  while IFS=: read -r source target _; do
    wf_add_mount_point "$source" "${target:-$source}"
  done < <(wf_list_site_binds)
  if wf_container_has_gpus; then
    for i in nvidia-{smi,debugdump,persistenced,cuda-mps-control,cuda-mps-server} rocm-smi rocminfo; do
      wf_add_mount_point "$(type -P "$i")" "/usr/bin/$i"
    done
  fi
  wf_without_site_binds "$@" /bin/sh -c '
    for path; do
      [ -e "$path" ] || { mkdir -p "${path%/*}/" && case $path in *[!/]) : >"$path" ;; esac; }
    done' sh /tmp/ "${points[@]}"
}

wf_add_mount_point() {
  if [[ -d $1 ]]; then
    points+=("$2/")
  elif [[ -e $1 ]]; then
    points+=("$2")
  fi
}

wf_list_site_binds() {
  local binds=${APPTAINER_BIND-},${APPTAINER_BINDPATH-},${SINGULARITY_BIND-},${SINGULARITY_BINDPATH-}
  echo "${binds//,/$'\n'}"
  [[ $("$WF_APPTAINER" buildcfg) =~ _CONF_FILE=([^$'\n']+) && -r ${BASH_REMATCH[1]} ]] || return 0
  awk 'sub(/^[ \t]*bind path[ \t]*=[ \t]*/, "")' "${BASH_REMATCH[1]}"
}

wf_apptainer_exec() {
  # Only one node at a time can write to an overlay.
  if [[ $WF_ROOT_KIND == overlay && ${WF_NODE_RANK:-0} != 0 ]]; then
    WF_CONTAINER_COMMAND[-2]+=:ro
  fi
  exec "${WF_CONTAINER_COMMAND[@]}" "$@"
}

# Signals the step's own processes. Apptainer's would end before the step's traps have run.
wf_apptainer_signal() {
  local file line fields signalled=''
  for file in /proc/[0-9]*/stat; do
    read -r line <"$file" || continue
    read -ra fields <<<"${line##*) }"
    [[ ${fields[2]-} == "$2" && ${line%% *} != "$2" ]] || continue
    [[ ${line#*(} != @(apptainer|singularity|starter|squashfuse|fuse)* ]] || continue
    kill -"$1" "${line%% *}" && signalled=1
  done 2>/dev/null
  # A built-in action is its group's leader.
  [[ $signalled && ! ${WF_STEP[state]-} ]] || wf_signal_group "$@"
}

# Every node sees the root already, and it goes with the scratch folder.
wf_apptainer_share() { :; }
wf_apptainer_remove() { :; }
