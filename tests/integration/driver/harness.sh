#!/bin/bash
# harness.sh SCRIPT FEATURE...: runs SCRIPT with the features, and with short ways to set states.
# shellcheck disable=SC2034,SC2154,SC2317,SC2329 # The features and the script use these.
set -u
templates=${0%/*}/../../../templates
declare -A listed=()
files=()

list_feature() {
  local feature=$1 line required
  [[ -z ${listed[$feature]-} ]] || return 0
  listed[$feature]=1
  while IFS= read -r line && [[ $line ]]; do
    [[ $line == '# requires: '* ]] || continue
    for required in ${line#*: }; do
      list_feature "$required"
    done
  done <"$templates/$feature.sh"
  files+=("$templates/$feature.sh")
}

script=$1
for feature in "${@:2}"; do
  list_feature "$feature"
done
# The features declare their globals, so they are not read inside a function.
for file in "${files[@]}"; do
  # shellcheck source=/dev/null
  source "$file"
done

# These come after the features, which put aside the functions that they find.

# After the table: every job waits, and every leg is new.
begin() {
  local path
  plant_tree
  for path in "${!WF_SPEC_OF[@]}"; do
    if [[ ${WF_LEGS_OF[$path]-} ]]; then
      note_state "$path" waiting
    else
      note_state "$path" new
    fi
  done
}

# released JOB [FAIL_FAST [MAX_PARALLEL]]
released() {
  note_state "$1" released
  note_strategy "$1" "${2-true}" "${3-0}"
}

queued() {
  local place
  for place; do
    note_id "$place" 7
    note_state "$place" queued
  done
}

running() {
  local place
  for place; do
    note_runner "$place" 'slurm 7'
    note_state "$place" running
  done
}

# ran PLACE RESULT, and closed PLACE RESULT for a leg that never started.
ran() { running "$1" && note_state "$1" 'done' "$2"; }
closed() { note_state "$1" 'done' "$2"; }

# finished JOB RESULT: for a job whose one leg has its name.
finished() { ran "$1/${1##*/}" "$2" && note_state "$1" 'done' "$2"; }

print_actions() {
  local action
  for action in "${WF_ACTIONS[@]}"; do
    echo "${action//$'\t'/ | }"
  done
}

eval "$script"
