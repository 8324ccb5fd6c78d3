# shellcheck shell=bash
# requires: runtime/core/bin runtime/core/git runtime/core/log runtime/core/state runtime/core/verdict store/leg

declare -A WF_RUNNER_VARIABLES=()
# only-for: wf_mount wf_translate
WF_MOUNTS=() # host path, path inside, ...
WF_CONTAINER= # The image, once steps run in it.

wf_make_workspace() {
  local name=${WF_REPOSITORY##*/}
  wf_work_folder
  WF_WORK=$REPLY
  WF_WORKSPACE=$WF_WORK/$name/$name
  WF_TEMP=$WF_WORK/_temp
  # These are hidden, so that a step may empty $RUNNER_TEMP.
  wf_set_bin "$WF_TEMP/.bin"
  WF_FILES=$WF_TEMP/.steps

  # An empty repository above the workspace keeps git away from the user's own files.
  local fence=$WF_WORK/$name/.git
  if ! mkdir -p "$WF_WORKSPACE" "$WF_BIN" "$WF_FILES" "$WF_WORK/_tool" "$fence"/{objects,refs} ||
    ! echo 'ref: refs/heads/main' >"$fence/HEAD" ||
    ! printf '[core]\n\trepositoryformatversion = 0\n\tworktree = "../%s"\n' "$name" >"$fence/config" ||
    ! printf '%s\n' "$WF_PAYLOAD" >"$WF_FILES/event.json"; then
    wf_fail_job "cannot write to $WF_WORK; is the state folder full?"
  fi
  wf_link_work_folder
  echo "$WF_TOKEN commands $WF_FILES/commands"
  cd "$WF_WORKSPACE" || cd /
}

# A socket's path has at most 107 bytes, so runner.temp goes through WF_SHORT_WORK, a link to WF_WORK.
wf_link_work_folder() {
  local parent=$WF_STATE sum
  # Other nodes do not see this one's /tmp.
  if ((${#parent} > 50 && ${SLURM_JOB_NUM_NODES:-1} == 1)); then
    parent=/tmp
  fi
  sum=$(cksum <<<"$WF_WORK") # `make shell` must get the same name.
  printf -v WF_SHORT_WORK '%s/.wf%08x' "$parent" "${sum% *}"
  echo "$WF_SHORT_WORK" >"$WF_WORK/.link"
  ln -sfT "$WF_WORK" "$WF_SHORT_WORK" 2>/dev/null || WF_SHORT_WORK=$WF_WORK
}

wf_set_container() { WF_CONTAINER=$1; }
wf_mount() { WF_MOUNTS+=("$1" "$2"); }

# These set REPLY to a path of the host as steps see it, and the other way round.
wf_inside() {
  REPLY=$1
  # only-for: wf_mount
  ((${#WF_MOUNTS[@]} == 0)) || wf_translate "$REPLY" 0 1
}

wf_outside() { wf_translate "$1" 1 0; }

# The longest mount that holds the path decides.
wf_translate() {
  local path=$1 from_side=$2 to_side=$3 from longest=-1 i
  REPLY=$path
  for ((i = 0; i < ${#WF_MOUNTS[@]}; i += 2)); do
    from=${WF_MOUNTS[i + from_side]}
    if [[ $path/ == "$from"/* ]] && ((${#from} > longest)); then
      longest=${#from}
      REPLY=${WF_MOUNTS[i + to_side]}${path:longest}
    fi
  done
}

# Sets both context.key and CONTEXT_KEY.
wf_announce() {
  local context=$1 key=$2 value=$3
  local name=${context^^}_${key^^}
  wf_set "$context" "$key" "$value"
  WF_RUNNER_VARIABLES[$name]=1
  export "$name=$value"
}

wf_publish_variables() {
  local key arch=X64
  for key in actor actor_id api_url base_ref event_name graphql_url head_ref job ref ref_name \
    ref_protected ref_type repository repository_id repository_owner repository_owner_id \
    retention_days run_attempt run_id run_number server_url sha triggering_actor workflow \
    workflow_ref workflow_sha; do
    wf_get "github.$key"
    WF_RUNNER_VARIABLES[GITHUB_${key^^}]=1
    export "GITHUB_${key^^}=$REPLY"
  done
  WF_RUNNER_VARIABLES[GITHUB_ACTIONS]=1
  export GITHUB_ACTIONS=true CI=true

  if [[ $HOSTTYPE == aarch64 ]]; then
    arch=ARM64
  fi
  wf_announce runner os Linux
  wf_announce runner arch "$arch"
  wf_announce runner name "$HOSTNAME"
  wf_announce runner environment self-hosted
  wf_set job status "$WF_STATUS"
  # only-for: expressions
  wf_new_context steps
  wf_publish_paths
}

wf_publish_paths() {
  wf_inside "$WF_WORK"
  local work=$REPLY name=${WF_REPOSITORY##*/}
  wf_announce github workspace "$work/$name/$name"
  wf_announce github event_path "$work/_temp/.steps/event.json"
  wf_announce runner workspace "$work/$name"
  wf_announce runner tool_cache "$work/_tool"
  [[ $WF_CONTAINER ]] || work=$WF_SHORT_WORK
  wf_announce runner temp "$work/_temp"
}
