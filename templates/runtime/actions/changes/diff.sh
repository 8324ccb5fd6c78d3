# shellcheck shell=bash
# requires: runtime/actions/changes/history

# wf_changes_between OLD NEW OPTION...
wf_changes_between() {
  local old=$1 new=$2
  wf_changes_read wf_history diff-tree -r -z --name-status "${@:3}" "$old" "$new"
  wf_say "${#WF_PATHS[@]} file(s) differ between ${old:0:12} and ${new:0:12}"
}

# Runs a command that prints `--name-status -z`, and sets WF_PATHS and the letters WF_STATUSES.
wf_changes_read() {
  local letter path listing=$WF_TEMP/changes.$BASHPID
  if ! GIT_NO_LAZY_FETCH=0 "$@" >"$listing"; then
    wf_history config --get-regexp '\.(promisor|partialclone)$' >/dev/null || exit
    wf_die "cannot list the changes: $WF_HISTORY is a partial clone, and its server is out of reach; \
run \`git fetch --refetch --no-filter\` there"
  fi
  WF_PATHS=() WF_STATUSES=()
  while IFS= read -rd '' letter && IFS= read -rd '' path; do
    [[ $letter != [RC]* ]] || IFS= read -rd '' path
    WF_PATHS+=("$path") WF_STATUSES+=("${letter:0:1}")
    # Anyone can name a file. A name that no shell would act on can be pasted as GitHub pastes it.
    [[ $path != *[!A-Za-z0-9_./+@=,-]* ]] || WF_ODD_NAMES=1
  done <"$listing"
  [[ -z ${WF_ODD_NAMES-} ]] || wf_untrusted
}

# wf_join SEPARATOR TEXT...
wf_join() {
  local separator=$1 item
  REPLY=${2-}
  for item in "${@:3}"; do
    REPLY+=$separator$item
  done
}

# Sets REPLY to its arguments as a JSON array.
wf_json_list() {
  local item items=''
  for item; do
    wf_json_string "$item"
    items+=,$REPLY
  done
  REPLY=[${items#,}]
}
