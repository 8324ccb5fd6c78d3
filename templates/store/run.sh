# shellcheck shell=bash
# requires: store/files store/leg store/runs store/sharing driver/table
# embed: WF_LENT_FUNCTIONS driver/lent.functions

# One run: how it is frozen and opened, and the files that belong to a whole attempt.
WF_ARTIFACT_NAMES=()

id_of_run() {
  local folder=${1%/*}
  REPLY=${folder##*/}
}

# Copies all that the run needs, so that later builds and commits do not touch it. The arguments
# after the shell that restores the contexts are the keys and values of its manifest.
freeze_run() {
  local run=$1 out=$2 workflow=$3 context=$4
  shift 4
  mkdir -m 700 "$run" "$run/scripts" &&
    cp -RL "$out/run.sh" "$out/$workflow" "$run/scripts" &&
    { [[ ! -f $out/runtime.sh ]] || cp -L "$out/runtime.sh" "$run/scripts"; } &&
    printf %s "$WF_LENT_FUNCTIONS" >"$run/functions" &&
    printf '%s\n' "$context" >"$run/context" &&
    printf '%s\n' "${WF_TABLE[@]}" >"$run/jobs" &&
    print_manifest "$@" >"$run/manifest" &&
    read_manifest "$run/manifest"
}

# `format` comes last, since it is what makes the folder a run.
publish_run() {
  local run=$1 workflow=${WF_MANIFEST[workflow]}
  printf '%s\n' "$workflow/" "${WF_FOLDERS[@]/#/$workflow/}" >"$run/includes" &&
    echo "$WF_FORMAT" >"${run%/*}/format"
}

# Sets REPLY to a folder in which to prepare an attempt. The arguments after the environment and
# the secrets, which are shell, are the keys and values of its manifest.
draft_attempt() {
  local run=$1 environment=$2 secrets=$3
  shift 3
  local draft=$run/draft.$HOSTNAME.$$
  REPLY=$draft
  mkdir -p "$draft/jobs" && print_manifest "$@" >"$draft/manifest" && (
    umask 077
    printf '%s\n' "$environment" >"$draft/environment" && printf %s "$secrets" >"$draft/secrets"
  )
}

# An attempt appears whole or not at all, and of two with one number only the first.
publish_attempt() {
  local draft=$1 number=$2
  mv -T "$draft" "${draft%/*}/attempt-$number" 2>/dev/null
}

open_run() {
  local run=$1
  take_umask_of "$run"
  read_manifest "$run/manifest" && load_rows <"$run/jobs" || exit 1
}

open_attempt() {
  local run=$1 attempt=$2
  wf_open_attempt "$run" "$attempt"
  read_manifest "${WF_JOBS%/*}/manifest" || exit 1
  # The folder that make was started in may be gone before the run ends.
  cd "$WF_JOBS" || exit 1
}

# Sets REPLY to the submitter's environment, which is empty once the attempt is over.
read_environment() {
  REPLY=
  { IFS= read -rN 100000000 REPLY <"${WF_JOBS%/*}/environment"; } 2>/dev/null
  return 0
}

# Sets REPLY to the frozen script of a leg.
find_script() {
  local leg_spec=$1
  REPLY=$WF_RUN/scripts/${WF_MANIFEST[workflow]}/${WF_LEG_FILES[$leg_spec]}
}

find_logs_folder() { REPLY=${WF_RUN%/*}/logs; }

list_artifacts() {
  local run=$1 pattern=$2 path name
  WF_ARTIFACT_NAMES=()
  for path in "$run"/artifacts/{,.}*.artifact; do
    name=${path##*/} && name=${name%.artifact}
    # shellcheck disable=SC2053 # It is a pattern.
    [[ ! -d $path || $name != $pattern ]] || WF_ARTIFACT_NAMES+=("$name")
  done
}

# An artifact has a folder for each upload to it.
copy_artifact() {
  local run=$1 name=$2 target=$3
  mkdir -p "$target" && cp -R --no-preserve=mode "$run/artifacts/$name.artifact"/*/. "$target"
}

run_is_over() { attempt_is_over "$WF_RUN" "$WF_ATTEMPT"; }
read_run_result() { read_result "${WF_JOBS%/*}/result"; }
read_run_cancellation() { read_line "${WF_JOBS%/*}/cancelled"; }

store_run_cancellation() {
  local reason=$1
  wf_write_once "${WF_JOBS%/*}/cancelled" "${reason//[[:cntrl:]]/ }"
}

# Secrets go before the result is written, so whoever sees the run finished finds none.
store_run_result() {
  local state=$1 attempt=${WF_JOBS%/*}
  wf_remove "$attempt/secrets" "$attempt/environment"
  wf_format_result "$state" "$state"
  wf_write_once "$attempt/result" "$REPLY"
}
