# shellcheck shell=bash
# requires: driver/tree driver/ask driver/decide driver/launch driver/concurrency driver/check

WF_OWN_JOB=
WF_AGAIN=

# The one place that moves a run on. Anyone may call it at any time: each decision is a file that
# only one caller can write.
settle() {
  local id results=()
  WF_AGAIN=1
  while [[ $WF_AGAIN ]] && ! run_is_over; do
    WF_AGAIN=
    if run_has_its_turn; then
      settle_scope '' '' open
    else
      settle_scope '' '' shut
    fi
    send_cancellations
  done

  for id in ${WF_CHILDREN[/]-}; do
    results+=("$id.result")
  done
  if ! run_is_over && combine_results "${results[@]}"; then
    finish_run "$REPLY"
  fi
  wake_waiting_runs
}

# settle_scope FOLDER/ SPEC GATE [LEG]...: the jobs of a workflow. GATE is `open` once they may run,
# `early` if they may wait in Slurm for the legs that are given, and else `shut`.
settle_scope() {
  local id
  for id in ${WF_CHILDREN[$2/]-}; do
    [[ -e $1$id.result ]] || settle_job "$1$id" "$2/$id" "${@:3}"
  done
}

settle_job() {
  local job=$1 spec=$2 gate=$3 after=("${@:4}") names name results=()
  if [[ $gate == open && ! -e $job.go ]] && ancestors_are_done "$job" "$spec"; then
    decide_job "$job" "$spec"
  fi
  if [[ -e $job.go ]]; then
    after=()
  elif [[ $gate == shut || ${WF_LEFT_OUT[$spec]+set} ]] || is_late "$spec" || [[ -e $job.submitter ]]; then
    gate=shut
  elif list_blockers "$job" "$spec"; then
    gate=early after+=("${WF_BLOCKERS[@]}")
  else
    gate=shut
  fi

  list_legs "$job" "$spec"
  names=("${WF_NAMES[@]}")
  fail_fast "$job" "$spec" "${names[@]}"
  if is_call "$spec"; then
    settle_calls "$job" "$spec" "$gate" "${after[@]}"
  elif [[ $gate != shut ]]; then
    launch_job "$job" "$spec" "${after[@]}"
  fi

  for name in "${names[@]}"; do
    results+=("$job/$name/leg.result")
  done
  ! combine_results "${results[@]}" || finish_job "$job" "$REPLY" "${names[@]}"
}

ancestors_are_done() {
  local id
  for id in ${WF_ANCESTORS[$2]}; do
    [[ -e ${1%"${1##*/}"}$id.result ]] || return 1
  done
}

# Sets WF_BLOCKERS to the unfinished legs of all ancestors, and fails if one is not submitted yet.
list_blockers() {
  local id row
  WF_BLOCKERS=() WF_ROWS=()
  for id in ${WF_ANCESTORS[$2]}; do
    [[ -e ${1%"${1##*/}"}$id.result ]] || add_job_rows "${1%"${1##*/}"}$id" "${2%/*}/$id" ''
  done
  for row in "${WF_ROWS[@]}"; do
    [[ ! -e ${row%% *}/leg.result ]] || continue
    read_line "${row%% *}/leg.id" || return 1
    WF_BLOCKERS+=("${row%% *}")
  done
}

# settle_calls JOB SPEC GATE [LEG]...: each leg of a calling job is a workflow.
settle_calls() {
  local job=$1 spec=$2 name place inner gate limit=0 running=0
  list_legs "$job" "$spec"
  local names=("${WF_NAMES[@]}")
  if [[ $3 != shut ]] && ((${#names[@]} > 1)); then
    find_max_parallel "$job" "$spec" "${names[0]}" && limit=$REPLY
  fi

  for name in "${names[@]}"; do
    place=$job/$name gate=$3
    [[ ! -e $place/leg.result ]] || continue
    leg_spec "$spec" "$name"
    inner=$REPLY
    mkdir -p "$place"
    if ((limit > 0 && running >= limit)); then
      gate=shut
    elif [[ $gate == open ]] && is_late "$spec" && ! leg_has_its_turn "$place" "$inner"; then
      gate=shut
    fi
    settle_scope "$place/" "$inner" "$gate" "${@:4}"
    finish_call "$place" "$inner" || running=$((running + 1))
    [[ $WF_RESULT != failure ]] || fail_fast "$job" "$spec" "${names[@]}"
  done
}

finish_call() {
  local ids id results=() reason=''
  read -ra ids <<<"${WF_CHILDREN[$2/]-}"
  for id in "${ids[@]}"; do
    results+=("$1/$id.result")
  done
  WF_RESULT=
  combine_results "${results[@]}" || return 1
  WF_RESULT=$REPLY
  if [[ -e ${1%/*}.go ]] && ! ask "$1" "$2" answer_outputs "$1" "${ids[@]}" && [[ $WF_RESULT == success ]]; then
    WF_RESULT=failure reason=${WF_ANSWER[error]}
    wf_error "$1: $reason"
  fi
  result_line "$WF_RESULT" "$reason"
  ! wf_write_once "$1/leg.result" "$REPLY" || WF_AGAIN=1
}

# finish_job JOB RESULT LEG...: of two legs that set an output, the one that ended last wins.
finish_job() {
  local job=$1 name i=0 outputs=() draft=$1.outputs.$HOSTNAME.$$
  for name in "${@:3}"; do
    [[ -e $job/$name/leg.outputs ]] || continue
    read_result "$job/$name/leg.result"
    outputs[WF_ENDED * 1000 + i++]=$job/$name/leg.outputs
  done
  if ((${#outputs[@]})); then
    cat "${outputs[@]}" >"$draft" || wf_die "cannot write to $WF_TRY; is the state folder full?"
    mv "$draft" "$job.outputs"
  fi
  result_line "$2" ''
  wf_write_once "$job.result" "$REPLY"
}

# Secrets go before the result is written, so whoever sees the run finished finds none.
finish_run() {
  local row
  list_rows
  for row in "${WF_ROWS[@]}"; do
    [[ ! -e ${row%% *}/leg.work/_temp ]] || wf_remove_temporary "${row%% *}/leg.work"
  done
  wf_remove ../secrets ../environment
  result_line "$1" ''
  wf_write_once ../result "$REPLY"
}
