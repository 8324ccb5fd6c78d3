# shellcheck shell=bash
# requires: store/leg store/tries

# Copies what a rerun keeps from the open attempt into the draft of the next.

# The job's `if` and its matrix stand, whether or not all its legs do.
keep_job() {
  local draft=$1 job=$2
  keep_files "$draft" "$job".{go,legs}
}

keep_job_result() {
  local draft=$1 job=$2
  keep_files "$draft" "$job".{done,outputs}
}

keep_leg() {
  local draft=$1 place=$2
  keep_files "$draft" "$place/leg.matrix"
}

# The leg's last try becomes its first. Its logs and its other tries stay where they are.
keep_leg_result() {
  local draft=$1 place=$2 target=$1/jobs/$2 files kind
  keep_files "$draft" "$place"/leg.{result,returns} && : >"$target/leg.kept" || return
  # Nobody is to cancel the job of an earlier attempt from this one.
  : >"$target/try-1.told"
  find_try "$place"
  files=$REPLY
  for kind in id claim result outputs size steps summary variables; do
    [[ ! -e $files.$kind ]] || cp "$files.$kind" "$target/try-1.$kind" || return
  done
  # A failed leg that is kept still has its workspace for `make shell`.
  [[ ! -d $files.work ]] || ln -s "$files.work" "$target/try-1.work"
}

keep_files() {
  local draft=$1 file present=()
  shift
  for file; do
    [[ ! -e $WF_JOBS/$file ]] || present+=("$file")
  done
  ((${#present[@]} == 0)) || (cd "$WF_JOBS" && cp --parents "${present[@]}" "$draft/jobs")
}
