# shellcheck shell=bash
# requires: runtime/container/job runtime/evaluator

# Reads a `container` that one expression gives as a mapping.
wf_read_late_container() {
  wf_split "$1"
  local container=${WF_PIECES[1]} key
  wf_text "\${{ ($container).image }}" || return
  wf_ask_for_image "$REPLY"
  for key in options volumes env credentials; do
    wf_read_late_key "$key" "\${{ ($container).$key }}" || return
  done
}

# Reads a key of `container` whose shape was not known at build time.
wf_read_late_key() {
  local key=$1 template=$2 entries length name value
  if [[ $key == options ]]; then
    wf_text "$template" && wf_read_docker_options "$REPLY"
    return
  fi
  wf_split "$template"
  wf_ask_evaluator entries "${WF_PIECES[1]} || fromJSON('[]')" || return
  entries=$REPLY
  while [[ $entries =~ ^([0-9]+)\ ([^$'\n']*)$'\n' ]]; do
    length=${BASH_REMATCH[1]} name=${BASH_REMATCH[2]}
    value=${entries:${#BASH_REMATCH[0]}:length}
    entries=${entries:${#BASH_REMATCH[0]}+length+1}
    case $key in
      volumes) wf_ask_for_volume "$value" ;;
      env) wf_ask_for_variable "$name" "$value" ;;
      credentials) wf_ask_for_option "${name,,}" "$value" ;;
    esac
  done
}

# As on GitHub, only double quotes group words, and \" is a quote.
wf_read_docker_options() {
  local quote=$'\1' word='^[[:space:]]*(([^"[:space:]]|"[^"]*")+)' words=() flag value
  local rest=${1//\\\"/$quote}
  while [[ $rest =~ $word ]]; do
    rest=${rest:${#BASH_REMATCH[0]}}
    value=${BASH_REMATCH[1]//\"/}
    words+=("${value//$quote/\"}")
  done
  [[ $rest != *[^[:space:]]* ]] || wf_warn "the container's options lack a closing quote; left out: $rest"

  set -- "${words[@]}"
  while (($#)); do
    flag=$1 value=''
    shift
    if [[ $flag == --*=* || $flag == -?=* ]]; then
      value=${flag#*=} flag=${flag%%=*}
    elif [[ $flag == -[epuv]?* ]]; then
      value=${flag:2} flag=${flag:0:2}
    elif [[ ${1--} != -* || ${1-} == -[0-9]* ]]; then
      value=$1
      shift
    fi
    wf_take_docker_option "$flag" "$value"
  done
}

wf_take_docker_option() {
  local flag=$1 value=$2
  case $flag:$value in
    -v:?* | --volume:?*) wf_ask_for_volume "$value" ;;
    --tmpfs:?*) wf_ask_for_volume "${value%%:*}" ;;
    --mount:?*) wf_take_docker_mount "$value" ;;
    -e:?*=* | --env:?*=*) wf_ask_for_variable "${value%%=*}" "${value#*=}" ;;
    -e:?* | --env:?*) wf_ask_for_host_variable "$value" ;;
    -u:?* | --user:?*) wf_ask_for_option user "$value" ;;
    --gpus:* | --device:/dev/dri* | --device:/dev/kfd* | --device:/dev/nvidia*)
      wf_container_has_gpus || wf_warn "$flag came too late to size this job; set its \`gpus\` in the config"
      ;;
    --device:* | --entrypoint:* | --init:* | --ipc:* | --name:* | --rm:* | --shm-size:* | --runtime:nvidia) ;;
    --net:host | --network:host | --pid:host | --uts:host | --userns:host | -[it]: | -it: | -ti:) ;;
    *) wf_warn "the container option $flag is left out" ;;
  esac
}

wf_take_docker_mount() {
  local fields field source='' target='' mode=''
  IFS=, read -ra fields <<<"$1"
  for field in "${fields[@]}"; do
    case $field in
      source=* | src=*) source=${field#*=}: ;;
      target=* | destination=* | dst=*) target=${field#*=} ;;
      readonly | readonly=true | readonly=1 | ro | ro=true | ro=1) mode=:ro ;;
    esac
  done
  wf_ask_for_volume "$source$target$mode"
}
