# shellcheck shell=bash
# requires: store/artifacts runtime/uses runtime/host-path

# actions/download-artifact. See upload-artifact for how artifacts are kept.
wf_action_download_artifact() {
  local store target artifact folder upload
  wf_artifact_find_store
  store=$REPLY
  wf_artifact_choose "$store"
  wf_in path .
  wf_host_path "$REPLY"
  target=$REPLY

  for artifact in "${WF_ARTIFACTS[@]}"; do
    folder=$target
    if wf_artifacts_go_apart; then
      folder+=/$artifact
    fi
    mkdir -p "$folder"
    for upload in "$store/$artifact.artifact"/*/; do
      cp -R --remove-destination --no-preserve=mode "$upload." "$folder"
    done
    wf_say "downloaded the artifact '$artifact' to $folder"
  done
  ((${#WF_ARTIFACTS[@]} > 0)) || wf_say 'no artifact matches'
  wf_inside "$target"
  wf_out download-path "$REPLY"
}

# Whether each artifact gets a folder of its name.
wf_artifacts_go_apart() {
  wf_in name
  [[ -z $REPLY ]] || return 1
  wf_in merge-multiple false
  [[ ${REPLY,,} != true ]] || return 1
  wf_in folder-for-one false
  [[ $REPLY == true || ${#WF_ARTIFACTS[@]} != 1 ]]
}

# Sets REPLY to the folder of the run that the step names.
wf_artifact_find_store() {
  local own
  wf_get github.repository
  own=$REPLY
  wf_in repository "$own"
  [[ ${REPLY,,} == "${own,,}" ]] || wf_die "the artifacts of $REPLY are on GitHub, not here"
  wf_in run-id "$WF_RUN_ID"
  local run=$REPLY
  if [[ $run == "$WF_RUN_ID" ]]; then
    wf_own_artifacts
  else
    wf_artifacts_of_run "$run"
    [[ $run =~ ^[0-9]+$ && -d $REPLY ]] || wf_die "no run $run has artifacts on this cluster"
  fi
}

# Sets WF_ARTIFACTS to the names of those that the step asks for.
wf_artifact_choose() {
  local store=$1 path name pattern id
  WF_ARTIFACTS=()
  wf_in name
  if [[ -n $REPLY ]]; then
    [[ $REPLY != */* && -d $store/$REPLY.artifact ]] || wf_die "the run has no artifact '$REPLY'"
    WF_ARTIFACTS=("$REPLY")
    wf_in artifact-ids
    [[ -z $REPLY ]] || wf_die "\`name\` and \`artifact-ids\` cannot be used together"
    return
  fi

  shopt -s dotglob nullglob extglob
  wf_in artifact-ids
  for id in ${REPLY//,/ }; do
    name=''
    for path in "$store"/*/"$id".*; do
      name=${path#"$store"/}
    done
    if [[ -n $name ]]; then
      WF_ARTIFACTS+=("${name%.artifact/*}")
    else
      wf_warn "the run has no artifact with the id $id"
    fi
  done
  ((${#WF_ARTIFACTS[@]} == 0)) || return 0
  [[ -z $REPLY ]] || wf_die "the run has none of the \`artifact-ids\`"

  wf_in pattern '*'
  pattern=$REPLY
  while [[ $pattern =~ ^(.*)\{([^{}]*)\}(.*)$ ]]; do
    pattern="${BASH_REMATCH[1]}@(${BASH_REMATCH[2]//,/|})${BASH_REMATCH[3]}"
  done
  [[ $pattern != '!'[!\(]* ]] || pattern="!(${pattern:1})"
  for path in "$store"/*.artifact; do
    name=${path##*/}
    # shellcheck disable=SC2053  # It is a pattern.
    [[ ${name%.artifact} != $pattern ]] || WF_ARTIFACTS+=("${name%.artifact}")
  done
}
