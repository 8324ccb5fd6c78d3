# shellcheck shell=bash

# Skips a job whose ancestors are done, or lets it go, with its matrix expanded.
decide_job() {
  local job=$1 spec=$2 id status=success why=''
  for id in ${WF_ANCESTORS[$spec]}; do
    read_result "${job%"${job##*/}"}$id.result"
    [[ $WF_COUNTS_AS != success && $status != failure ]] || continue
    # A cancelled ancestor is not a cancelled run, which is what cancelled() asks about.
    status=${WF_COUNTS_AS/cancelled/skipped}
    why="it needs $id, whose result is $WF_COUNTS_AS"
  done

  list_legs "$job" "$spec"
  local name=${WF_NAMES[0]} left_out="left out: ${WF_LEFT_OUT[$spec]-}"
  leg_spec "$spec" "$name"
  if [[ ${WF_JOB_FLAGS[$spec]} == *--broken* ]]; then
    close_job "$job" "$spec" failure "${WF_LEFT_OUT[$spec]}"
  elif [[ -z ${WF_LEG_FILES[$REPLY]} ]]; then
    close_job "$job" "$spec" skipped "$left_out" "${status/failure/skipped}"
  elif ! ask "$job/$name" "$REPLY" answer_condition "$status" "$why"; then
    close_job "$job" "$spec" failure "${WF_ANSWER[error]}"
  elif [[ ${WF_ANSWER[skip]+set} ]]; then
    close_job "$job" "$spec" skipped "${WF_ANSWER[skip]}"
  elif [[ ${WF_LEFT_OUT[$spec]+set} ]]; then
    close_job "$job" "$spec" skipped "$left_out" success
  elif ! has_late_matrix "$spec" || expand_matrix "$job" "$spec"; then
    : >"$job.go"
  fi
}

# Writes each leg's `matrix` and `strategy` contexts, then the list of legs.
expand_matrix() {
  local legs name values index names=() context
  mapfile -t legs <<<"${WF_ANSWER[legs]%$'\n'}"
  local total=${#legs[@]} limit=${WF_ANSWER[max-parallel]}
  for index in "${!legs[@]}"; do
    name=${legs[index]%%$'\t'*} values=${legs[index]#*$'\t'}
    [[ $WF_LATE_LEG != "$2 "* || $WF_LATE_LEG == "$2 $name" ]] || continue
    names+=("$name")
    printf -v context '%s\n' "wf_set - matrix ${values@Q} ${WF_ANSWER[taint]} json" \
      "wf_set strategy fail-fast ${WF_ANSWER[fail-fast]} 0 boolean" \
      "wf_set strategy job-index $index 0 number" \
      "wf_set strategy job-total $total 0 number" \
      "wf_set strategy max-parallel $((limit > 0 ? limit : total)) 0 number"
    mkdir -p "$1/$name"
    wf_write_once "$1/$name/leg.matrix" "$context"
  done
  if ((${#names[@]} == 0)); then
    close_job "$1" "$2" failure "there is no leg \`${WF_LATE_LEG#* }\`; the legs are: ${legs[*]%%$'\t'*}"
    return 1
  fi
  # This loses if the job was cancelled meanwhile.
  wf_write_once "$1.legs" "${names[*]}" || [[ $(<"$1.legs") != % ]]
}

# fail_fast JOB SPEC LEG...
fail_fast() {
  local job=$1 spec=$2 name failed='' others=()
  (($# > 3)) && [[ ! -e $job.failed ]] || return 0
  for name in "${@:3}"; do
    if ! read_result "$job/$name/leg.result"; then
      others+=("$name")
    elif [[ $WF_COUNTS_AS == failure ]]; then
      failed=${failed:-$name}
    fi
  done
  [[ $failed && ${#others[@]} != 0 ]] || return 0

  leg_spec "$spec" "$failed"
  if ! ask "$job/$failed" "$REPLY" answer_strategy || [[ ${WF_ANSWER[fail-fast]} == true ]]; then
    for name in "${others[@]}"; do
      leg_spec "$spec" "$name"
      close_leg "$job/$name" "$REPLY" cancelled "fail-fast, as $failed failed"
    done
    WF_AGAIN=1
  fi
  : >"$job.failed"
}

# find_max_parallel JOB SPEC LEG: sets REPLY, to 0 for no limit.
find_max_parallel() {
  local question=answer_early_strategy
  [[ ! -e $1.go ]] || question=answer_strategy
  leg_spec "$2" "$3"
  if ! ask "$1/$3" "$REPLY" "$question"; then
    close_job "$1" "$2" failure "${WF_ANSWER[error]}"
    return 1
  fi
  REPLY=$((10#${WF_ANSWER[max-parallel]}))
}

# A leg that Slurm started before its job was decided waits here for the decision.
admit_leg() {
  local waited=0
  settle
  until [[ -e ${1%/*}.go || -e $1/leg.claim ]]; do
    # An ancestor that was killed outright leaves no result, and only Slurm can tell.
    if ((waited++ % 50 == 0)); then
      check_run
    else
      pause 0.2
    fi
  done
}
