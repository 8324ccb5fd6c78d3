# shellcheck shell=bash

# The step in hand. WF_STEP has its options, such as `id` and `if`, and its `title`.
declare -A WF_STEP=()
WF_STEP_COUNT=0

# What it takes from the composite actions around it, if any.
WF_ACTION_PATH=
WF_OUTER_ENV=() # name, value, taint, ...
WF_TITLE_PREFIX=

wf_set_action() {
  WF_ACTION_PATH=$1
  WF_OUTER_ENV=("${@:2}")
}

wf_set_title_prefix() { WF_TITLE_PREFIX=$1; }

wf_open_step() {
  local folder=$1
  WF_STEP_FILES=$folder/$((++WF_STEP_COUNT)) WF_STEP_TAINT=0
  WF_STEP=([if]='success()' [id]='') WF_OWN_ENV=() WF_WITH=() WF_DEFAULTS=()
}

# What a step makes of a secret or of outsiders' text is such text too. The mark lasts to its end.
wf_taint_step() { WF_STEP_TAINT=1; }

wf_set_option() { WF_STEP[$1]=$2; }

wf_read_options() {
  local name
  while (($#)); do
    name=${1#--}
    shift
    case $name in
      each-node | copy) WF_STEP[$name]=1 && continue ;;
      env) WF_OWN_ENV+=("$1") ;;
      with) WF_WITH+=("$1") ;;
      default) WF_DEFAULTS+=("$1") ;;
      *) WF_STEP[$name]=$1 ;;
    esac
    shift
  done
}
