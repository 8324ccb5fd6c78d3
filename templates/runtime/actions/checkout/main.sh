# shellcheck shell=bash
# requires: runtime/actions/checkout/token

# actions/checkout. With no inputs it copies the run's commit out of the user's repository.
wf_action_checkout() {
  local refs commit # `refs` has a line `OBJECT REF` for each ref to make.
  export GIT_TERMINAL_PROMPT=0 GIT_LFS_SKIP_SMUDGE=1 GIT_DEFAULT_REF_FORMAT=files
  wf_checkout_start
  wf_checkout_option remote
  wf_checkout_token
  wf_checkout_option ref
  wf_checkout_prepare
  refs=$(wf_checkout_wanted_refs)
  if [[ -d ${WF_CHECKOUT[source]} && -z ${WF_CHECKOUT[reused]-} && ${WF_CHECKOUT[depth]} -le 1 ]]; then
    wf_checkout_pack "$refs"
  else
    wf_checkout_fetch "$refs"
  fi
  wf_checkout_option sparse
  wf_checkout_files
  wf_checkout_option lfs
  wf_checkout_option submodules
  wf_checkout_option ssh_for_steps
  wf_checkout_keep_credentials
  wf_in persist-credentials true
  [[ ${REPLY,,} == true || -z ${WF_CREDENTIALS-} ]] || rm -rf "$WF_CREDENTIALS"

  commit=$(git rev-parse HEAD)
  wf_say "checked out ${WF_CHECKOUT[repository]} at ${commit:0:12}${WF_CHECKOUT[ref]:+ (${WF_CHECKOUT[ref]})}"
  # The output repeats the input, unless that is a commit.
  wf_in ref "${WF_CHECKOUT[ref]}"
  wf_out ref "${WF_CHECKOUT[ref]:+$REPLY}"
  wf_out commit "$commit"
}

wf_checkout_start() {
  wf_checkout_set source "$WF_SOURCE"
  wf_checkout_set commit "$WF_COMMIT"
  wf_get github.repository
  wf_checkout_set repository "$REPLY"
  wf_get github.server_url
  wf_checkout_set server "$REPLY"
  wf_checkout_set url "$REPLY/${WF_CHECKOUT[repository]}"
  wf_get github.ref
  [[ $REPLY != refs/heads/HEAD ]] || REPLY=''
  wf_checkout_set ref "$REPLY"
  wf_in fetch-depth 1
  [[ ${REPLY%%.*} =~ ^[1-9][0-9]*$ ]] || REPLY=0
  wf_checkout_set depth "${REPLY%%.*}"
}

# The code for an input is in the script only if one of its steps gives that input.
wf_checkout_option() {
  if declare -F "wf_checkout_$1" >/dev/null; then
    "wf_checkout_$1"
  fi
}

# Enters the folder. As on GitHub, all that it holds is deleted unless it is the same repository.
wf_checkout_prepare() {
  local url=${WF_CHECKOUT[url]} folder workspace
  wf_in path .
  [[ $REPLY != /* ]] || wf_outside "$REPLY"
  folder=$(realpath -m -- "$REPLY")
  workspace=$(pwd -P)
  [[ $folder/ == "$workspace"/* ]] || wf_die "the path '$REPLY' is outside the workspace"
  [[ ! -f $folder ]] || rm -f "$folder"
  mkdir -p "$folder"
  cd "$folder" || exit

  if [[ -d .git && $(git config --local remote.origin.url) == "$url" ]]; then
    wf_checkout_set reused 1
    git config --local --unset-all include.path || true
    rm -f .git/{index,shallow}.lock
    git update-ref --no-deref HEAD HEAD 2>/dev/null || true
    git for-each-ref --format='delete %(refname)' refs/heads | git update-ref --stdin
    [[ $(git config core.sparseCheckout) != true ]] || git sparse-checkout disable
    wf_in clean true
    [[ ${REPLY,,} != true ]] || git clean -qffdx
    return
  fi
  (shopt -s dotglob && wf_remove ./*) || wf_die "cannot empty $folder"
  git -c init.defaultBranch=master init -q
  git remote add origin "$url"
  git config gc.auto 0
}

wf_checkout_wanted_refs() {
  local commit=${WF_CHECKOUT[commit]} ref=${WF_CHECKOUT[ref]} depth=${WF_CHECKOUT[depth]}
  wf_in fetch-tags false
  {
    case $ref in
      refs/heads/*) echo "$commit refs/remotes/origin/${ref#refs/heads/}" ;;
      refs/pull/[0-9]*) echo "$commit refs/remotes/${ref#refs/}" ;;
    esac
    if ((depth == 0)); then
      wf_checkout_source_refs
    elif [[ $ref == refs/tags/* || ${REPLY,,} == true ]]; then
      wf_checkout_source_refs | awk -v all="${REPLY,,}" -v ref="$ref" \
        '$2 == ref || all == "true" && $2 ~ /^refs\/tags\//'
    fi
    [[ $ref != refs/tags/* ]] || echo "$commit $ref"
  } | awk '
    # The first line for a name counts, unless a later one is a tracking ref.
    { tracking = $2 ~ /^refs\/remotes\//; sub(/^refs\/heads\//, "refs/remotes/origin/", $2) }
    $2 !~ /(\/HEAD|\^\{\})$/ && (tracking || !($2 in object)) { object[$2] = $1 }
    END { for (name in object) print object[name], name }'
}

wf_checkout_source_refs() {
  local source=${WF_CHECKOUT[source]}
  if [[ -d $source ]]; then
    git --git-dir="$source" for-each-ref --format='%(objectname) %(refname)' \
      refs/heads refs/remotes/origin refs/tags
  else
    wf_checkout_git ls-remote --heads --tags "$source"
  fi
}

# Packs the objects in the background while the files are written from the source's own. This skips
# the slow half of a fetch, and the result shares nothing with the source.
wf_checkout_pack() {
  local refs=$1 objects shallow tips
  objects=$(git --git-dir="${WF_CHECKOUT[source]}" rev-parse --git-path objects)
  shallow=${objects%/*}/shallow
  export GIT_ALTERNATE_OBJECT_DIRECTORIES=\"$objects\"
  tips=$(cut -d ' ' -f 1 <<<"${WF_CHECKOUT[commit]}${refs:+$'\n'}$refs")
  if [[ ${WF_CHECKOUT[depth]} == 1 ]]; then
    git rev-list --no-walk --stdin <<<"$tips" >.git/shallow
  elif [[ -f $shallow ]]; then
    cat "$shallow" >.git/shallow
  fi
  [[ -z $refs ]] || echo "$refs" >.git/packed-refs
  git -c pack.compression=1 pack-objects -q --revs --window=0 --delta-base-offset \
    .git/objects/pack/pack <<<"$tips" >/dev/null &
  WF_PACKER=$!
}

wf_checkout_fetch() {
  local refs=$1 source=${WF_CHECKOUT[source]} depth=${WF_CHECKOUT[depth]} object name arguments=()
  if ((depth > 0)); then
    arguments+=(--depth="$depth")
  elif [[ -f .git/shallow ]]; then
    arguments+=(--unshallow)
  fi
  # A site's mirror belongs to someone else.
  [[ ! -d $source ]] || arguments+=(--upload-pack="git -c 'safe.directory=*' upload-pack")
  arguments+=(-- "$source" "${WF_CHECKOUT[commit]}")
  while read -r object name; do
    [[ -z $name ]] || arguments+=("+$object:$name")
  done <<<"$refs"
  wf_checkout_git -c protocol.version=2 fetch -q --no-tags --no-recurse-submodules --update-shallow \
    "${arguments[@]}" || wf_checkout_fail
}

wf_checkout_files() {
  local ref=${WF_CHECKOUT[ref]} source=${WF_CHECKOUT[source]} commit=${WF_CHECKOUT[commit]}
  local branch=${ref#refs/heads/} placement=(--detach)
  # A pull request is checked out on no branch, unless the step names one.
  wf_get github.event_name
  if [[ $branch != "$ref" && ($REPLY != pull_request || $source != "$WF_SOURCE" || ${WF_INPUTS[ref]-}) ]]; then
    placement=(-B "$branch")
    git config "branch.$branch.remote" origin
    git config "branch.$branch.merge" "$ref"
  fi
  git -c checkout.workers=4 checkout -q --force --no-recurse-submodules "${placement[@]}" "$commit" ||
    wf_checkout_fail
  [[ -z ${WF_PACKER-} ]] || wait "$WF_PACKER" || wf_checkout_fail
  unset GIT_ALTERNATE_OBJECT_DIRECTORIES
  if [[ ${WF_CHECKOUT[depth]} == 0 && -s $source/shallow ]]; then
    wf_warn "$source is a shallow clone, so history is missing; run \`git fetch --unshallow\` there"
  fi
}

wf_checkout_fail() {
  local source=${WF_CHECKOUT[source]} cause=''
  if git config --file "$source/config" --get-regexp '\.(promisor|partialclone)$' &>/dev/null; then
    cause=", which is a partial clone; run \`git fetch --refetch --no-filter\` there"
  fi
  wf_die "cannot fetch ${WF_CHECKOUT[repository]} from $source$cause"
}
