# shellcheck shell=bash
# requires: runtime/core/about runtime/core/state runtime/core/verdict

# Legs share the files of packages. What decides a version belongs to one pull of one leg, so that
# no pull changes what another leg installs.
#
#   pip, uv, git             files by their URL, uv's unpacked wheels, and mirrors
#   huggingface, data        what the config's `pull` fetches
#   legs/WORKFLOW/JOB/LEG/   uv-python, and `current`, a link to the last pull that ended:
#     pull.XXXXXX/           index pages, uv's cache, conda's and mamba's packages, and git's refs
WF_UV_SHARED=(archive-v{0..2} wheels-v{1..12})

wf_open_store() {
  WF_OFFLINE_STORE=$WF_HOME/offline
  WF_OFFLINE_LEG=$WF_OFFLINE_STORE/legs/$WF_WORKFLOW/$WF_FOLDER/$WF_LEG_NAME
  mkdir -p "$WF_OFFLINE_STORE/data" "$WF_OFFLINE_LEG" || wf_fail_job "cannot write to $WF_OFFLINE_STORE"
}

# A job keeps to the pull that it began with. One that installs nothing needs none.
wf_find_last_pull() {
  local otherwise=$1
  WF_OFFLINE_PULL=$(realpath -qe "$WF_OFFLINE_LEG/current") || WF_OFFLINE_PULL=$otherwise
}

# A pull works on a copy of the last, which jobs go on using until it has ended.
wf_begin_pull() {
  local lock last
  if exec {lock}>>"$WF_OFFLINE_LEG/lock" && flock -n -E 3 "$lock" 2>/dev/null; [[ $? == 3 ]]; then
    wf_say 'waiting for another pull of this leg'
    flock "$lock"
  fi
  # A pull that was killed has left its workspace.
  [[ ! -L $WF_OFFLINE_LEG/rehearsal ]] || wf_remove "$WF_HOME/alone/$(basename "$(readlink "$WF_OFFLINE_LEG/rehearsal")")"
  ln -sfn "$WF_RUN" "$WF_OFFLINE_LEG/rehearsal"
  wf_find_last_pull ''
  last=$WF_OFFLINE_PULL
  wf_remove_pulls_but "$last"
  WF_OFFLINE_PULL=$(mktemp -d "$WF_OFFLINE_LEG/pull.XXXXXX") || return
  if [[ $last ]]; then
    wf_copy_pull "$last"
  else
    wf_share_uv_packages
  fi
}

wf_remove_pulls_but() {
  local kept=$1 folder
  for folder in "$WF_OFFLINE_LEG"/pull.*; do
    [[ $folder -ef $kept ]] || wf_remove "$folder"
  done
}

wf_copy_pull() {
  local last=$1 folder
  # BeeGFS makes a hard link only within one folder.
  cp -al "$last/." "$WF_OFFLINE_PULL" 2>/dev/null || cp -a --remove-destination "$last/." "$WF_OFFLINE_PULL" || return
  # conda rewrites its lists of packages in place.
  for folder in {conda,mamba}/cache; do
    [[ ! -d $last/$folder ]] || cp -a --remove-destination "$last/$folder/." "$WF_OFFLINE_PULL/$folder" || return
  done
}

# uv names the parts of its cache with a number that grows. A part not listed is just not shared.
wf_share_uv_packages() {
  local folders=("${WF_UV_SHARED[@]/#/$WF_OFFLINE_STORE/uv/}")
  mkdir -p "${folders[@]}" "$WF_OFFLINE_PULL/uv" && ln -s "${folders[@]}" "$WF_OFFLINE_PULL/uv"
}

wf_publish_pull() {
  wf_remove_uv_builds &&
    ln -sfn "${WF_OFFLINE_PULL##*/}" "$WF_OFFLINE_LEG/next" &&
    mv -T "$WF_OFFLINE_LEG/next" "$WF_OFFLINE_LEG/current"
}

# Nothing that was built here may reach a job. Sources stay, for the node to build.
wf_remove_uv_builds() {
  local folder
  for folder in "$WF_OFFLINE_PULL"/uv/*-v*; do
    [[ ! -L $folder ]] || continue
    case ${folder##*/} in
      simple-* | flat-index-* | archive-* | wheels-*) ;;
      sdists-* | built-wheels-*)
        find "$folder" -name src -prune -o \( -name '*.whl' -o -name metadata.msgpack -o -type l \) \
          -exec rm -f {} + || return
        ;;
      *) wf_remove "$folder" ;;
    esac
  done
}
