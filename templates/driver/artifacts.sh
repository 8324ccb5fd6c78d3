# shellcheck shell=bash
# requires: driver/options store/run

# `make artifacts`. It works on runs of any format, and overwrites nothing.
copy_artifacts() {
  local run=$1 id name target
  id_of_run "$run" && id=$REPLY
  target=${WF_OPTIONS[TO]:-artifacts-$id}
  target=${target/#\~\//"$HOME"/}
  [[ $target == /* ]] || target=${WF_CALLER:-.}/$target

  list_artifacts "$run" "${WF_OPTIONS[ARTIFACT]:-*}"
  ((${#WF_ARTIFACT_NAMES[@]})) || wf_die "run $id has no artifact${WF_OPTIONS[ARTIFACT]:+ \`${WF_OPTIONS[ARTIFACT]}\`}"
  for name in "${WF_ARTIFACT_NAMES[@]}"; do
    [[ ! -e $target/$name ]] || wf_die "$target/$name exists already; remove it, or name another folder with TO="
  done
  for name in "${WF_ARTIFACT_NAMES[@]}"; do
    copy_artifact "$run" "$name" "$target/$name" || wf_die "cannot copy the artifact \`$name\` to $target"
    echo "$target/$name"
  done
}
