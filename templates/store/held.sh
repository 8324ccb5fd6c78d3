# shellcheck shell=bash
# requires: store/files store/leg store/runs store/tries

# Legs that could not be submitted yet, and the attempts that have such legs.
WF_HELD_ATTEMPTS=() # Each is `ATTEMPT RUN`.

find_held_folder() { REPLY=${WF_RUN%/runs/*}/${WF_MANIFEST[home]:-private}/held; }

# store_holds REASON PLACE...: gives up the claims to submit these legs, so that anyone may try again.
store_holds() {
  local reason=${1//[[:cntrl:]]/ } place claims=()
  shift
  for place; do
    find_try "$place"
    echo "$reason" >"$REPLY.held" || return
    claims+=("$REPLY.submitter")
  done
  find_held_folder
  mkdir -p "$REPLY" && : >"$REPLY/${WF_MANIFEST[id]}.$WF_ATTEMPT" && rm -f "${claims[@]}"
}

# Sets REPLY to why a leg is held.
read_hold() {
  find_try "$1"
  read_line "$REPLY.held"
}

# Lists this repository's unfinished attempts that have had held legs, and forgets the others.
list_held_attempts() {
  local entry name run
  WF_HELD_ATTEMPTS=()
  find_held_folder
  for entry in "$REPLY"/[1-9]*.*; do
    name=${entry##*/}
    run=${WF_RUN%/runs/*}/runs/${name%.*}/private
    if [[ -d $run ]] && ! attempt_is_over "$run" "${name#*.}"; then
      WF_HELD_ATTEMPTS+=("${name#*.} $run")
    elif [[ -e $entry ]]; then
      rm -f "$entry"
    fi
  done
}

# One job at a time stays for the held legs. The claim of one that was killed runs out.
claim_staying() {
  local job=$1 file=${WF_JOBS%/*}/staying
  if is_older_than "$file" 300 2>/dev/null; then
    end_staying
  fi
  (set -o noclobber && echo "$job" >"$file") 2>/dev/null
}

end_staying() { rm -f "${WF_JOBS%/*}/staying"; }
