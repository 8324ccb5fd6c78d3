# shellcheck shell=bash
# requires: driver/request driver/environment driver/local

WF_FORMAT=1
WF_NUMBERED_BY_GITHUB=

# start_run run|submit|local FOLDER
start_run() {
  WF_BACKEND=slurm
  [[ $1 != local ]] || WF_BACKEND=local
  select_jobs "$2" "${WF_OPTIONS[LEG]-}"
  check_backend
  read_request
  WF_FORCE=
  ! option_is_on FORCE || WF_FORCE=1

  make_run_folder
  if ! freeze_run "$2" || ! make_attempt 1 || ! publish_run; then
    wf_remove "${WF_RUN%/*}"
    wf_die "cannot write to the state folder $WF_STATE; is it full?"
  fi
  lead_attempt "$1"
}

check_backend() {
  if [[ $WF_BACKEND == local ]]; then
    refuse_cluster_jobs
  elif ! hash sbatch squeue scancel 2>/dev/null; then
    wf_die "Slurm's commands are not on PATH; \`make local\` runs the jobs on this machine"
  fi
}

# Ids grow with time, and `mkdir` gives each to one run.
make_run_folder() {
  [[ $WF_STATE != *[\\$'\n']* ]] || wf_die "Slurm cannot log to a path with a backslash: $WF_STATE"
  if [[ $WF_STATE == *[[:blank:]]* ]]; then
    wf_warn "the state folder's path has a blank, so steps must quote \$GITHUB_OUTPUT and their other paths"
  fi
  wf_make_home
  claim_number "$WF_RUNS" "$WF_RUN_ID"
  WF_RUN_ID=$REPLY
  WF_RUN=$WF_RUNS/$WF_RUN_ID/private
  claim_number "$WF_HOME/numbers/$WF_WORKFLOW" 1
  [[ -z $WF_NUMBERED_BY_GITHUB ]] || return 0
  wf_set github run_number "$REPLY"
  wf_set github run_id "$WF_RUN_ID"
}

# claim_number FOLDER LEAST: makes a subfolder with a number above all others.
claim_number() {
  [[ -d $1 ]] || mkdir -p "$1" || wf_die "cannot write to the state folder $WF_STATE; is it full or read-only?"
  list_numbers "$1"
  REPLY=$((${WF_NUMBERS[0]:-0} + 1))
  ((REPLY >= $2)) || REPLY=$2
  until mkdir "$1/$REPLY" 2>/dev/null; do
    [[ -e $1/$REPLY ]] || wf_die "cannot write to the state folder $WF_STATE; is it full or read-only?"
    REPLY=$((REPLY + 1))
  done
}

# Everything that the run needs is copied, so that later builds and commits do not touch it.
freeze_run() {
  local name
  mkdir -m 700 "$WF_RUN" "$WF_RUN/scripts" || return
  cp -RL "$WF_OUT/run.sh" "$WF_OUT/$WF_WORKFLOW" "$WF_RUN/scripts" || return
  {
    for name in WF_VALUES WF_TYPES WF_TAINTS WF_RECORDS; do
      print_table "$name"
    done
    print_variables WF_{STATE,HOME,TOP,SOURCE,REPOSITORY,SERVER,COMMIT,RUN_ID,EVENT,PAYLOAD}
  } >"$WF_RUN/context" || return

  WF_ASKED_FOLDER=$1 WF_ASKED_LEG=${WF_OPTIONS[LEG]-} WF_MAKE_FOLDER=$WF_OUT/$WF_WORKFLOW${1:+/$1}
  print_variables WF_{WORKFLOW,ASKED_FOLDER,ASKED_LEG,MAKE_FOLDER,BACKEND,FORCE,STATE,HOME,RUN_ID} \
    >"$WF_RUN/request"
}

print_variables() {
  local name
  for name; do
    printf '%s=%q\n' "$name" "${!name}" || return
  done
}

print_table() {
  local -n table=$1
  local key
  for key in "${!table[@]}"; do
    printf '%s[%s]=%q\n' "$1" "${key@Q}" "${table[$key]}"
  done
}

# An attempt appears whole or not at all, and of two with one number only the first.
make_attempt() {
  local draft=$WF_RUN/draft.$HOSTNAME.$$ name status=0
  capture_environment
  WF_SBATCH_FLAGS=${WF_OPTIONS[SBATCH_FLAGS]-${WF_SBATCH_FLAGS-}}
  WF_SBATCH_GPU_FLAGS=${WF_OPTIONS[SBATCH_GPU_FLAGS]-${WF_SBATCH_GPU_FLAGS-}}
  WF_LEADER="process $WF_PROCESS"
  printf -v WF_STARTED '%(%s)T' -1

  mkdir -p "$draft/jobs" || return
  (
    umask 077
    print_variables WF_{SBATCH_FLAGS,SBATCH_GPU_FLAGS,LEADER,STARTED} >"$draft/request" || exit
    printf '%s\n' "$WF_ENVIRONMENT" >"$draft/environment" || exit
    for name in "${!WF_GIVEN_SECRETS[@]}"; do
      printf 'wf_set_secret %q %q\n' "$name" "${WF_GIVEN_SECRETS[$name]}" || exit
    done >"$draft/secrets"
  ) && { (($1 == 1)) || keep_results "$draft/jobs"; } &&
    mv -T "$draft" "$WF_RUN/attempt-$1" 2>/dev/null || status=1
  ((status == 0)) || rm -rf "$draft"
  ((status == 0)) && enter_attempt "$1"
}

# `format` comes last, since it is what makes the folder a run.
publish_run() {
  local spec
  {
    echo "$WF_WORKFLOW/"
    for spec in "${WF_JOB_SPECS[@]}"; do
      echo "$WF_WORKFLOW/${WF_FOLDERS[$spec]}"
    done
  } >"$WF_RUN/includes" && echo "$WF_FORMAT" >"${WF_RUN%/*}/format"
}

# Submits the attempt, then follows it unless the target is `submit`.
lead_attempt() {
  local attempt=''
  ((WF_ATTEMPT == 1)) || attempt=", attempt $WF_ATTEMPT"
  echo "Run $WF_RUN_ID of $WF_WORKFLOW$attempt. Logs: ${WF_RUN%/*}/logs"

  # Half a graph is of no use, so a signal cancels it.
  trap 'WF_INTERRUPTED=1' INT TERM HUP
  settle
  if [[ $WF_INTERRUPTED ]]; then
    cancel_part . 'submitting was interrupted'
    wf_die 'submitting was interrupted, so the run is cancelled'
  fi
  [[ -z $WF_REFUSED ]] || exit 1

  if [[ $1 == submit ]]; then
    print_table_of_legs
    make_command wait
    echo "Follow it: $REPLY"
  else
    follow_run
  fi
}
