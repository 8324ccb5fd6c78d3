# shellcheck shell=bash
# requires: store/artifacts runtime/uses runtime/glob

# actions/upload-artifact. An artifact is the folder `artifacts/NAME.artifact` of its run. In it is
# one folder `ID.ATTEMPT` per upload, which arrives whole by a rename.
wf_action_upload_artifact() {
  local name artifact staged id
  wf_in name artifact
  name=$REPLY
  [[ $name != *[$'":<>|*?\r\n\\/']* ]] ||
    wf_die "the artifact name '$name' has one of these characters: \" : < > | * ? \\ /"
  wf_artifact_find_files
  if ((${#WF_UPLOAD_FILES[@]} == 0)); then
    wf_artifact_report_no_files "$name"
    return
  fi

  id=$(date +%s%6N)
  wf_own_artifacts
  artifact=$REPLY/$name.artifact
  staged=$(mktemp -d "$WF_TEMP/artifact.XXXXXX")
  wf_for_artifacts_of_each_run wf_artifact_remove_expired
  wf_artifact_copy_files "$name" "$staged/$id.$WF_ATTEMPT"
  wf_in retention-days 90
  [[ $REPLY =~ ^[1-9][0-9]*$ ]] || REPLY=90
  touch -d "+$REPLY days" "$staged/expires"
  wf_artifact_publish "$name" "$staged" "$artifact"
  wf_say "uploaded ${#WF_UPLOAD_FILES[@]} file(s) to $artifact"
  wf_out artifact-id "$id"
  wf_out artifact-url "file://$artifact/$id.$WF_ATTEMPT"
}

# Sets WF_UPLOAD_ROOT to the folder that the paths have in common, and WF_UPLOAD_FILES to their
# names from there.
wf_artifact_find_files() {
  local root path hidden=--no-hidden
  wf_in include-hidden-files false
  [[ ${REPLY,,} != true ]] || hidden=''
  wf_in path
  [[ -n $REPLY ]] || wf_die "the input \`path\` is empty"
  wf_glob "$REPLY" --follow "$hidden"
  root=${WF_GLOB_ROOTS[0]-}
  [[ ! -f $root ]] || root=${root%/*}
  for path in "${WF_GLOB_ROOTS[@]}"; do
    while [[ $path/ != "$root"/* ]]; do
      root=${root%/*}
    done
  done
  WF_UPLOAD_ROOT=$root WF_UPLOAD_FILES=()
  for path in "${WF_MATCHES[@]}"; do
    if [[ -f $path ]]; then
      WF_UPLOAD_FILES+=("${path#"$root"/}")
    fi
  done
}

wf_artifact_report_no_files() {
  local name=$1 message
  wf_in path
  message="no files match '${REPLY//$'\n'/ }', so there is no artifact '$name'"
  wf_in if-no-files-found warn
  case $REPLY in
    warn) wf_warn "$message" ;;
    ignore) wf_say "$message" ;;
    *) wf_die "$message" ;;
  esac
}

# As in GitHub's zip files, links are followed and permissions are lost.
wf_artifact_copy_files() (
  local name=$1 target=$2 i bytes limit=${WF2SLURM_ARTIFACT_MB:-10240}
  cd "$WF_UPLOAD_ROOT/" || exit
  bytes=$(printf '%s\0' "${WF_UPLOAD_FILES[@]}" | du -bclL --files0-from=- | tail -n 1 | cut -f 1)
  ((bytes <= limit * 1048576)) ||
    wf_die "the artifact '$name' is larger than $limit MB. Set WF2SLURM_ARTIFACT_MB to allow more."
  mkdir "$target"
  for ((i = 0; i < ${#WF_UPLOAD_FILES[@]}; i += 500)); do
    cp -L --parents --no-preserve=mode -t "$target" -- "${WF_UPLOAD_FILES[@]:i:500}"
  done
)

wf_artifact_publish() {
  local name=$1 staged=$2 artifact=$3
  local uploads=("$artifact"/*.*)
  mkdir -p "${artifact%/*}"
  wf_in append false
  if [[ $REPLY == true ]]; then
    (umask 077 && mkdir -p "$artifact")
    mv -f "$staged"/* "$artifact"
    return
  fi
  # A rerun or a retry replaces what an earlier try left.
  wf_in overwrite false
  if [[ ${REPLY,,} == true || $WF_TRY_NUMBER != 1 || -e ${uploads[0]} && ${uploads[0]} != *."$WF_ATTEMPT" ]]; then
    wf_artifact_remove "$artifact"
  fi
  if ! mv -T "$staged" "$artifact" 2>/dev/null; then
    [[ -e $artifact ]] || wf_die "could not write $artifact"
    # With `overwrite`, another job has just replaced it, as it might have a moment later.
    [[ ${REPLY,,} == true ]] ||
      wf_die "this run already has an artifact '$name'. Choose another name, or set 'overwrite'."
  fi
}

wf_artifact_remove_expired() {
  local folder=$1 stamp
  for stamp in "$folder"/*.artifact/expires; do
    # A stamp's time is its end, and the staging folder has just been made in $WF_TEMP.
    if [[ -e $stamp && ! $stamp -nt $WF_TEMP ]]; then
      wf_artifact_remove "${stamp%/*}"
    fi
  done
}

# Moves it away first, so that no other job finds half of it.
wf_artifact_remove() {
  local artifact=$1 away=$WF_STEP_FILES.removed
  if mv -T "$artifact" "$away" 2>/dev/null; then
    rm -rf "$away"
  fi
}
