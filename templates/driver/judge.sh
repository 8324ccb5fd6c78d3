# shellcheck shell=bash
# requires: driver/ask driver/close driver/choice store/jobs

# Skips a job whose ancestors are done, or releases it with its matrix expanded. If they have not
# all succeeded, it is given the one that is to blame, and its result.
judge_job() {
  local job=$1 ancestor=${2-} result=${3-success} spec=${WF_SPEC_OF[$1]} first_leg=${WF_LEGS_OF[$1]%% *}
  local left_out=${WF_LEFT_OUT[$spec]}
  # A cancelled ancestor is not a cancelled run, which is what cancelled() asks about.
  local status=${result/cancelled/skipped}

  if [[ ${WF_KINDS[$spec]} == broken ]]; then
    close_job "$job" failure "$left_out"
  elif [[ -z ${WF_LEG_FILES[${WF_SPEC_OF[$first_leg]}]} ]]; then
    close_job "$job" skipped "left out: $left_out" "${status/failure/skipped}"
  elif ! ask "$first_leg" answer_condition "$status" "it needs $ancestor, whose result is $result"; then
    close_job "$job" failure "${WF_ANSWER[error]}"
  elif [[ ${WF_ANSWER[skip]+set} ]]; then
    close_job "$job" skipped "${WF_ANSWER[skip]}"
  elif [[ $left_out ]]; then
    close_job "$job" skipped "left out: $left_out" success
  elif ! has_late_matrix "$spec" || expand_matrix "$job"; then
    store_release "$job" "${WF_ANSWER[fail-fast]}" "${WF_ANSWER[max-parallel]}"
  fi
}

# Stores each leg's contexts, then the list of legs. Fails if the job was closed instead.
expand_matrix() {
  local job=$1 legs index name names=() only='' known
  mapfile -t legs <<<"${WF_ANSWER[legs]%$'\n'}"
  if [[ ${WF_MANIFEST[late-leg]} == "${WF_SPEC_OF[$job]} "* ]]; then
    only=${WF_MANIFEST[late-leg]#* }
  fi
  known=${legs[*]%%$'\t'*}
  if find_unknown_leg "$only" "$known"; then
    close_job "$job" failure "there is no leg \`$REPLY\`; the legs are: $known"
    return 1
  fi

  for index in "${!legs[@]}"; do
    name=${legs[index]%%$'\t'*}
    is_chosen "$name" "$only" || continue
    names+=("$name")
    describe_matrix_leg "${legs[index]#*$'\t'}" "$index" "${#legs[@]}"
    store_matrix_of_leg "$job/$name" "$REPLY"
  done
  store_leg_names "$job" "${names[*]}"
}

# Sets REPLY to shell that sets `matrix` and `strategy`.
describe_matrix_leg() {
  local values=$1 index=$2 total=$3 limit=${WF_ANSWER[max-parallel]}
  printf -v REPLY '%s\n' \
    "wf_set - matrix ${values@Q} ${WF_ANSWER[taint]} json" \
    "wf_set strategy fail-fast ${WF_ANSWER[fail-fast]} 0 boolean" \
    "wf_set strategy job-index $index 0 number" \
    "wf_set strategy job-total $total 0 number" \
    "wf_set strategy max-parallel $((limit > 0 ? limit : total)) 0 number"
}
