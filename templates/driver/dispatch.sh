# shellcheck shell=bash
# requires: driver/filters driver/request driver/environment driver/commit driver/stale
# embed: WF_ALL_EVENTS driver/events.list

WF_PASSED_ON=() # Make's variables for each workflow, as NAME=VALUE.

# run.sh dispatch [EVENT] [OPTION]... [NAME=VALUE]...: starts the workflows that GitHub would.
dispatch() {
  local target=submit since='' event=push argument chosen workflows
  if [[ ${WF2SLURM_LEG-} ]]; then
    wf_die 'a job cannot dispatch, or it would start itself for ever; keep this workflow out of `workflows` in the config'
  fi
  if [[ $WF_UNDER_RUNNER ]]; then
    event=${GITHUB_EVENT_NAME:-push}
  fi
  export WF_GIVEN='' WF_CALLER=$PWD
  for argument; do
    case $argument in
      --wait) target=run ;;
      --local | --list) target=${argument#--} ;;
      --since=*) since=${argument#*=} ;;
      -*) wf_die "dispatch has no option $argument, only --wait, --local, --list and --since=COMMIT" ;;
      EVENT=*) event=${argument#*=} ;;
      *=*) pass_on "$argument" ;;
      *) event=$argument ;;
    esac
  done
  pass_on "EVENT=$event"

  chosen=$(choose_workflows "$since") || exit
  read -ra workflows <<<"$chosen"
  if [[ $target == list ]]; then
    ((${#workflows[@]} == 0)) || printf '%s\n' "${workflows[@]}"
  elif ((${#workflows[@]} == 0)); then
    echo "No workflow starts on this \`$event\`."
  else
    start_workflows "$target" "${workflows[@]}"
  fi
}

# A name such as INPUT_dry-run cannot be exported, so `env` hands them all on.
pass_on() {
  local entry=$1 name=${1%%=*}
  WF_PASSED_ON+=("$entry")
  [[ "$WF_GIVEN " == *" $name "* ]] || WF_GIVEN+=" $name"
  [[ $name == *[^A-Za-z0-9_]* ]] || export "${entry?}"
}

# Prints the folders of the workflows that the event starts, and says why it starts no other.
choose_workflows() {
  local since=$1 table
  read_options
  wf_find_repository "$WF_OUT"
  wf_workflow '' '' '' push
  read_event
  check_event "$since"
  set_context HEAD
  ! commit_skips_ci || return 0
  (check_all_scripts) || exit
  if [[ $WF_EVENT == push || $WF_EVENT == pull_request* ]]; then
    list_changed_files "$since"
  fi

  for table in "$WF_OUT"/*/jobs.sh; do
    [[ ! -e $table ]] || (name_if_started "${table%/*}") || exit
  done
}

check_all_scripts() {
  REPLY=HEAD
  ! option_is_on DIRTY || commit_working_tree
  check_scripts "$REPLY"
}

check_event() {
  local since=$1
  if [[ $'\n'$WF_ALL_EVENTS != *$'\n'"$WF_EVENT"$'\n'* ]]; then
    wf_die "GitHub has no event \`$WF_EVENT\`"
  elif [[ $since ]] && ! wf_git rev-parse -q --verify "$since^{commit}" >/dev/null; then
    wf_die "--since=$since names no commit"
  elif [[ $WF_EVENT == workflow_dispatch ]]; then
    wf_die 'workflow_dispatch names one workflow: make -C slurm/WORKFLOW'
  fi
}

commit_skips_ci() {
  local marks='\[(skip ci|ci skip|no ci|skip actions|actions skip)\]|skip-checks: ?true$'
  [[ $WF_EVENT == push || $WF_EVENT == pull_request ]] && [[ ${WF_MESSAGE,,} =~ $marks ]] || return 1
  wf_say "the commit's message says ${BASH_REMATCH[0]}"
}

name_if_started() {
  local folder=$1
  load_workflow "${folder##*/}"
  if event_starts_workflow; then
    printf '%s ' "$WF_WORKFLOW"
  elif workflow_has_event "$WF_EVENT"; then
    wf_say "$WF_WORKFLOW does not start: $REPLY"
  fi
}

# start_workflows TARGET WORKFLOW...: fails if any of them does.
start_workflows() {
  local target=$1 workflow status=0
  shift
  if (($# == 1)); then
    exec_driver "$target" "$1"
  elif [[ $target == run ]]; then
    follow_workflows "$@"
    return
  fi
  for workflow; do
    (exec_driver "$target" "$workflow") || status=1
  done
  return "$status"
}

# The new driver finds the user's settings as this one did.
exec_driver() {
  wf_exec_as_user env "${WF_PASSED_ON[@]}" "$BASH" "$WF_OUT/run.sh" "$@"
}

follow_workflows() {
  local workflow pid pids=() status=0
  for workflow; do
    exec_driver run "$workflow" > >(prefix_lines "$workflow") &
    pids+=($!)
  done

  # A signal ends `wait` before the process has ended.
  trap 'kill -TERM "${pids[@]}" 2>/dev/null' INT TERM HUP
  for pid in "${pids[@]}"; do
    until wait "$pid"; do
      status=1
      kill -0 "$pid" 2>/dev/null || break
    done
  done
  wait
  return "$status"
}

prefix_lines() {
  local prefix=$1 line
  trap '' INT TERM HUP
  while IFS= read -r line; do
    printf '%s\n' "${line:+$prefix: }$line"
  done
}
