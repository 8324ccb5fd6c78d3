# shellcheck shell=bash
# requires: store/files store/leg store/tries driver/tree

# What the driver writes of a job as a whole, and of a leg that calls a workflow. The two share
# a folder where calls nest, so no file of a job ends as one of a leg does.

# The job's `if` holds, so its legs may run. All who judge it write the same, and the first line counts.
store_release() {
  local job=$1 fail_fast=$2 max_parallel=$3
  make_scope_folder "$job"
  echo "$fail_fast $max_parallel" >>"$WF_JOBS/$job.go" || wf_die "cannot write to $WF_JOBS; is the state folder full?"
}

job_is_released() { [[ -e $WF_JOBS/$1.go ]]; }

# Makes the folder in which a job's own files lie.
make_scope_folder() {
  local files=$WF_JOBS/$1
  [[ -d ${files%/*} ]] || mkdir -p "${files%/*}"
}

# The code is shell that sets the leg's `matrix` and `strategy`.
store_matrix_of_leg() {
  local place=$1 code=$2
  mkdir -p "$WF_JOBS/$place"
  wf_write_once "$WF_JOBS/$place/leg.matrix" "$code"
}

# Settles the legs of a late matrix: their names, or `%` if it is never to be expanded. Fails if
# someone has settled them otherwise.
store_leg_names() {
  local job=$1 names=$2
  make_scope_folder "$job"
  wf_write_once "$WF_JOBS/$job.legs" "$names" || [[ $(<"$WF_JOBS/$job.legs") == "$names" ]]
}

store_job_result() {
  local job=$1 state=$2
  store_job_outputs "$job"
  wf_format_result "$state" "$state"
  wf_write_once "$WF_JOBS/$job.done" "$REPLY"
}

# Of two legs that set an output, the one that ended last wins.
store_job_outputs() {
  local job=$1 place outputs count=0 by_time=()
  for place in ${WF_LEGS_OF[$job]}; do
    find_try "$place"
    outputs=$REPLY.outputs
    ! is_call "$place" || outputs=$WF_JOBS/$place/leg.returns
    if [[ -e $outputs ]] && read_leg_result "$place"; then
      by_time[WF_RESULT[time] * 1000 + count++]=$outputs
    fi
  done
  ((count == 0)) || store_whole "$WF_JOBS/$job.outputs" cat "${by_time[@]}"
}

# store_call_outputs PLACE NAME VALUE TAINT ...
store_call_outputs() {
  local place=$1
  shift
  store_whole "$WF_JOBS/$place/leg.returns" print_outputs "$@"
}

print_outputs() {
  while (($#)); do
    wf_print_output "${@:1:3}" || return
    shift 3
  done
}

store_call_result() {
  local place=$1 state=$2 reason=$3
  wf_format_result "$state" "$state" "$reason"
  wf_write_once "$WF_JOBS/$place/leg.result" "$REPLY"
}

# store_whole FILE COMMAND...: readers find all that the command prints, or no file. It is the
# owner's alone, since a step can put a secret into an output in a form that is not masked.
store_whole() {
  local file=$1 draft=$1.$HOSTNAME.$BASHPID
  shift
  (umask 077 && "$@" >"$draft") || wf_die "cannot write $file; is the state folder full?"
  mv "$draft" "$file"
}
