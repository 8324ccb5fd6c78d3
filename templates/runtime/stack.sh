# shellcheck shell=bash

# Bash has no list of lists. So a stack is one array, with each list followed by its length.
wf_push() {
  local -n wf_stack=$1
  shift
  wf_stack+=("$@" $#)
}

# Sets WF_POPPED to the list that was pushed last.
# shellcheck disable=SC2178 # It is the name of an array.
wf_pop() {
  local -n wf_stack=$1
  local length=${wf_stack[-1]}
  local start=$((${#wf_stack[@]} - 1 - length))
  WF_POPPED=("${wf_stack[@]:start:length}")
  wf_stack=("${wf_stack[@]:0:start}")
}
