# shellcheck shell=bash
# requires: runtime/core/context

# wf_defined_in PATH [REPOSITORY REF COMMIT]: the job's workflow file, by default in the commit under test.
wf_defined_in() {
  local path=$1 repository=${2:-$GITHUB_REPOSITORY} ref=${3:-$GITHUB_REF} commit=${4:-$GITHUB_WORKFLOW_SHA}
  wf_set job workflow_file_path "$path"
  wf_set job workflow_repository "$repository"
  wf_set job workflow_sha "$commit"
  wf_set job workflow_ref "$repository/$path@$ref" 1 # Outsiders can name a branch.
}
