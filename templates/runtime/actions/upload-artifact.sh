# shellcheck shell=bash
# requires: store/artifacts runtime/uses runtime/glob

# actions/upload-artifact. An artifact is the folder `artifacts/NAME.artifact` of its run. In it is
# one folder `ID.ATTEMPT` per upload, which arrives whole by a rename.
wf_action_upload_artifact() {
  local name artifact staged id root
  local -a files=()
  wf_in name artifact
  name=$REPLY
  [[ $name != *[$'":<>|*?\r\n\\/']* ]] ||
    wf_die "the artifact name '$name' has one of these characters: \" : < > | * ? \\ /"
  wf_artifact_find_files
  if ((${#files[@]} == 0)); then
    wf_artifact_report_no_files
    return
  fi

  id=$(date +%s%6N)
  wf_own_artifacts
  artifact=$REPLY/$name.artifact
  staged=$(mktemp -d "$WF_TEMP/artifact.XXXXXX")
  wf_for_artifacts_of_each_run wf_artifact_remove_expired
  wf_artifact_copy_files "$staged/$id.$WF_ATTEMPT"
  wf_in retention-days 90
  [[ $REPLY =~ ^[1-9][0-9]*$ ]] || REPLY=90
  touch -d "+$REPLY days" "$staged/expires"
  wf_artifact_publish
  wf_say "uploaded ${#files[@]} file(s) to $artifact"
  wf_out artifact-id "$id"
  wf_out artifact-url "file://$artifact/$id.$WF_ATTEMPT"
}

# Sets `root` to the folder that the paths have in common, and `files` to their names from there.
wf_artifact_find_files() {
  local path hidden=--no-hidden
  wf_in include-hidden-files false
  [[ ${REPLY,,} != true ]] || hidden=''
  wf_in path
  wf_glob "$REPLY" --follow "$hidden"
  root=${WF_GLOB_ROOTS[0]-}
  [[ ! -f $root ]] || root=${root%/*}
  for path in "${WF_GLOB_ROOTS[@]}"; do
    while [[ $path/ != "$root"/* ]]; do
      root=${root%/*}
    done
  done
  for path in "${WF_MATCHES[@]}"; do
    [[ ! -f $path ]] || files+=("${path#"$root"/}")
  done
}

wf_artifact_report_no_files() {
  local message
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
  local i bytes limit=${WF2SLURM_ARTIFACT_MB:-10240}
  cd "$root/" || exit
  bytes=$(printf '%s\0' "${files[@]}" | du -bclL --files0-from=- | tail -n 1 | cut -f 1)
  ((bytes <= limit * 1048576)) ||
    wf_die "the artifact '$name' is larger than $limit MB. Set WF2SLURM_ARTIFACT_MB to allow more."
  mkdir "$1"
  for ((i = 0; i < ${#files[@]}; i += 500)); do
    cp -L --parents --no-preserve=mode -t "$1" -- "${files[@]:i:500}"
  done
)

wf_artifact_publish() {
  local uploads=("$artifact"/*.*)
  mkdir -p "${artifact%/*}"
  wf_in append false
  if [[ $REPLY == true ]]; then
    mkdir -p "$artifact"
    mv -f "$staged"/* "$artifact"
    return
  fi
  # A rerun replaces what an earlier attempt left.
  wf_in overwrite false
  if [[ ${REPLY,,} == true || -e ${uploads[0]} && ${uploads[0]} != *."$WF_ATTEMPT" ]]; then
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
    [[ ! -e $stamp || $stamp -nt $staged ]] || wf_artifact_remove "${stamp%/*}"
  done
}

# Moves it away first, so that no other job finds half of it.
wf_artifact_remove() {
  if mv -T "$1" "$staged.old" 2>/dev/null; then
    rm -rf "$staged.old"
  fi
}
