# shellcheck shell=bash
# requires: driver/filters

WF_ALL_EVENTS='push pull_request workflow_dispatch workflow_call schedule merge_group release workflow_run
  repository_dispatch branch_protection_rule check_run check_suite create delete deployment
  deployment_status discussion discussion_comment fork gollum image_version issue_comment issues
  label milestone page_build project project_card project_column public pull_request_comment
  pull_request_review pull_request_review_comment pull_request_target registry_package status
  watch'

# run.sh dispatch [EVENT] [OPTION]... [NAME=VALUE]...: starts the workflows that GitHub would.
dispatch() {
  local target=submit since='' argument chosen workflows
  [[ -z ${WF2SLURM_LEG-} ]] ||
    wf_die 'a job cannot dispatch, or it would start itself for ever; keep this workflow out of `workflows` in wf2slurm.toml'
  export WF_GIVEN='' WF_CALLER=$PWD
  WF_PASSED_ON=()
  for argument; do
    case $argument in
      --wait) target=run ;;
      --local | --list) target=${argument#--} ;;
      --since=*) since=${argument#*=} ;;
      -*) wf_die "dispatch has no option $argument, only --wait, --local, --list and --since=COMMIT" ;;
      *=*) pass_on "$argument" ;;
      *) pass_on "EVENT=$argument" ;;
    esac
  done
  argument=${WF_UNDER_RUNNER:+${GITHUB_EVENT_NAME-}}
  [[ "$WF_GIVEN " == *' EVENT '* ]] || pass_on "EVENT=${argument:-push}"

  chosen=$(choose_workflows "$since") || exit
  read -ra workflows <<<"$chosen"
  if [[ $target == list ]]; then
    ((${#workflows[@]} == 0)) || printf '%s\n' "${workflows[@]}"
  elif ((${#workflows[@]} == 0)); then
    echo "No workflow starts on this \`$EVENT\`."
  else
    start_workflows "$target" "${workflows[@]}"
  fi
}

# A name such as INPUT_dry-run cannot be exported, so `env` hands them all on.
pass_on() {
  WF_PASSED_ON+=("$1")
  [[ "$WF_GIVEN " == *" ${1%%=*} "* ]] || WF_GIVEN+=" ${1%%=*}"
  [[ ${1%%=*} == *[^A-Za-z0-9_]* ]] || export "${1?}"
}

# Prints the folders of the workflows that the event starts, and says why it starts no other.
choose_workflows() {
  local table
  read_options
  wf_find_repository "$WF_OUT"
  wf_workflow '' '' '' push
  read_event
  [[ " $WF_ALL_EVENTS " == *[[:space:]]"$WF_EVENT"[[:space:]]* ]] || wf_die "GitHub has no event \`$WF_EVENT\`"
  [[ -z $1 ]] || wf_git rev-parse -q --verify "$1^{commit}" >/dev/null || wf_die "--since=$1 names no commit"
  [[ $WF_EVENT != workflow_dispatch ]] || wf_die 'workflow_dispatch names one workflow: make -C slurm/WORKFLOW'
  set_context HEAD
  if [[ $WF_EVENT == push || $WF_EVENT == pull_request ]]; then
    if [[ ${WF_MESSAGE,,} =~ \[(skip\ ci|ci\ skip|no\ ci|skip\ actions|actions\ skip)\]|skip-checks:\ ?true$ ]]; then
      wf_say "the commit's message says ${BASH_REMATCH[0]}"
      return 0
    fi
  fi
  [[ $WF_EVENT != push && $WF_EVENT != pull_request* ]] || list_changed_files "$1"

  for table in "$WF_OUT"/*/jobs.sh; do
    [[ ! -e $table ]] || (name_if_started "${table%/*}") || exit
  done
}

name_if_started() {
  load_table "${1##*/}"
  if event_starts_workflow; then
    printf '%s ' "$WF_WORKFLOW"
  elif [[ " ${WF_EVENTS[*]} " == *" $WF_EVENT "* ]]; then
    wf_say "$WF_WORKFLOW does not start: $REPLY"
  fi
}

# start_workflows TARGET WORKFLOW...: fails if any of them does.
start_workflows() {
  local driver=(env "${WF_PASSED_ON[@]}" "$BASH" "$WF_OUT/run.sh" "$1") workflow pid pids=() status=0
  wf_restore_shell
  (($# > 2)) || exec "${driver[@]}" "$2"
  for workflow in "${@:2}"; do
    if [[ $1 == run ]]; then
      "${driver[@]}" "$workflow" > >(prefix_lines "$workflow") &
      pids+=($!)
    else
      "${driver[@]}" "$workflow" || status=1
    fi
  done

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
  local line
  trap '' INT TERM HUP
  while IFS= read -r line; do
    printf '%s\n' "${line:+$1: }$line"
  done
}
