# shellcheck shell=bash
# requires: runtime/core/shell runtime/core/context runtime/core/event runtime/core/workflow

# Sets WF_TOP, WF_SOURCE, WF_REPOSITORY and WF_SERVER from the repository that holds a folder.
wf_find_repository() {
  # A git hook sets these for its own repository, and steps must not inherit them.
  unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX
  WF_TOP=$(git -C "$1" rev-parse --show-toplevel) ||
    wf_die "$1 is not in a git repository; start from inside the one to test"
  WF_SOURCE=$WF_TOP/.git
  if [[ ! -d $WF_SOURCE || -L $WF_SOURCE ]]; then
    WF_SOURCE=$(cd "$WF_TOP" && realpath "$(git rev-parse --git-common-dir)")
  fi

  local url remote='^([a-z+]+://)?([^/@]*@)?([^/:]+)(:[0-9]+/|[:/])(.*/)?([^/]+/[^/]+)$'
  url=$(git -C "$WF_TOP" config remote.origin.url)
  url=${url%/}
  WF_SERVER=https://github.com
  WF_REPOSITORY=local/${WF_TOP##*/}
  if [[ $url == *:* && ${url%.git} =~ $remote ]]; then
    WF_REPOSITORY=${BASH_REMATCH[6]}
    # A name without a dot is an alias in the user's ssh config.
    [[ ${BASH_REMATCH[3]} != *.* || ${BASH_REMATCH[3]} == *github.com* ]] ||
      WF_SERVER=https://${BASH_REMATCH[3]}
  fi
  WF_REPOSITORY=${WF_REPOSITORY//[^A-Za-z0-9._\/-]/-}
}

wf_git() { git -C "$WF_TOP" "$@"; }

# Sets WF_COMMIT, WF_PARENT and WF_MESSAGE. `git log` would add what the user's config asks for.
wf_read_commit() {
  local revision=$1 text
  text=$(wf_git rev-list -1 --parents --format=%B "$revision" -- 2>/dev/null) ||
    wf_die "the repository in $WF_TOP has no commit yet"
  read -r _ WF_COMMIT WF_PARENT _ <<<"${text%%$'\n'*}"
  WF_MESSAGE=
  if [[ $text == *$'\n'* ]]; then
    WF_MESSAGE=${text#*$'\n'}
  fi
}

# Fills the `github` context for a commit.
wf_context_from_git() {
  wf_read_commit "$1"
  printf -v WF_RUN_ID '%(%s)T' -1
  [[ $WF_EVENT ]] || wf_choose_event "$WF_DEFAULT_EVENT"

  local ref actor api=$WF_SERVER/api/v3 graphql=$WF_SERVER/api/graphql
  ref=$(wf_git symbolic-ref -q HEAD) ||
    ref=$(wf_git for-each-ref --count=1 --points-at=HEAD --format='%(refname)' refs/tags)
  actor=$(wf_git config github.user) || actor=${USER:-$(id -un)}
  if [[ $WF_SERVER == https://github.com ]]; then
    api=https://api.github.com graphql=https://api.github.com/graphql
  fi

  wf_set github repository "$WF_REPOSITORY"
  wf_set github repository_owner "${WF_REPOSITORY%/*}"
  wf_set github repositoryUrl "git://${WF_SERVER#*//}/$WF_REPOSITORY.git"
  wf_set github server_url "$WF_SERVER"
  wf_set github api_url "$api"
  wf_set github graphql_url "$graphql"
  wf_set github sha "$WF_COMMIT"
  wf_set github workflow "$WF_WORKFLOW_NAME"
  wf_set github workflow_sha "$WF_COMMIT"
  wf_set github event_name "$WF_EVENT"
  wf_set github actor "$actor" 1
  wf_set github triggering_actor "$actor" 1
  wf_set github run_id "$WF_RUN_ID"
  wf_set github run_number 1
  wf_set github run_attempt 1
  wf_set github retention_days 90
  wf_set github ref_protected false 0 boolean
  wf_set github head_ref ''
  wf_set github base_ref ''
  wf_set_ref "${ref:-refs/heads/HEAD}"
  wf_invent_event
}

wf_set_run_id() { WF_RUN_ID=$1; }

wf_set_ref() {
  local ref=$1 type=branch
  if [[ $ref == refs/tags/* ]]; then
    type=tag
  fi
  wf_set github ref "$ref" 1
  wf_set github ref_name "${ref#refs/*/}" 1
  wf_set github ref_type "$type"
  wf_set github workflow_ref "$WF_REPOSITORY/$WF_WORKFLOW_FILE@$ref" 1
}
