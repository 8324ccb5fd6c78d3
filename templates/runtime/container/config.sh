# shellcheck shell=bash
# requires: runtime/core/shell

# What the config's [container] and [images] say.
declare -A WF_IMAGE_SOURCES=() WF_MOUNT_SOURCES=()
WF_ENGINE=apptainer
WF_ENGINE_PROGRAMS=(apptainer singularity)
WF_ROOT_KIND=sandbox
WF_CONFIGURED_CACHE=
WF_CONFIGURED_SCRATCH=

wf_container_runtime() {
  case $1 in
    pyxis) WF_ENGINE=pyxis ;;
    *) WF_ENGINE_PROGRAMS=("$1") ;;
  esac
}

wf_container_root() { WF_ROOT_KIND=$1; }
wf_container_scratch() { WF_CONFIGURED_SCRATCH=$1; }
wf_image_cache() { WF_CONFIGURED_CACHE=$1; }
wf_image_source() { WF_IMAGE_SOURCES[$1]=$2; }
wf_mount_source() { WF_MOUNT_SOURCES[$1]=$2; }

# Sets REPLY to a path of the config, with a leading ~ and its variables filled in.
wf_expand_folder() {
  local rest=$1 variable='^([^$]*)\$(\{([A-Za-z_][A-Za-z0-9_]*)\}|([A-Za-z_][A-Za-z0-9_]*))(.*)$' name
  [[ $rest/ != \~/* ]] || rest=\$HOME${rest:1}
  REPLY=
  while [[ $rest =~ $variable ]]; do
    name=${BASH_REMATCH[3]}${BASH_REMATCH[4]}
    if [[ -z ${!name-} ]]; then
      wf_error "the config names $1, but $name is not set"
      return 1
    fi
    REPLY+=${BASH_REMATCH[1]}${!name}
    rest=${BASH_REMATCH[5]}
  done
  REPLY+=$rest
}
