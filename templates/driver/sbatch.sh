# shellcheck shell=bash

WF_REFUSED=

# submit_leg PLACE LEG_SPEC AFTER [FLAG]...
submit_leg() {
  local place=$1 spec=$2 flags=("${@:4}") other dependency=''
  local log=${WF_RUN%/*}/logs/attempt-$WF_ATTEMPT/$place.log
  for other in $3; do
    ! read_line "$other/leg.id" || dependency+=:$REPLY
  done
  ((${#flags[@]} == 0)) || printf '%s\n' "${flags[@]}" >"$place/leg.flags"
  split_given_flags "$spec" "${flags[@]}"
  flags+=("${WF_WORDS[@]}" --parsable --export=ALL --chdir="$WF_TRY/jobs/$place" --output="${log//%/%%}")
  [[ -z $dependency ]] || flags+=(--dependency="afterany$dependency")

  if ! call_sbatch "$place" "${flags[@]}" "$WF_RUN/scripts/$WF_WORKFLOW/${WF_LEG_FILES[$spec]}" \
    --leg "$WF_RUN" "$WF_ATTEMPT" "$place"; then
    [[ $WF_INTERRUPTED ]] || refuse_run "$place" "$spec" "$REPLY"
    return
  fi
  local id=$REPLY
  if ! echo "$id" >"$place/leg.id"; then
    scancel "$id"
    wf_die "cannot write to $WF_TRY; is the state folder full?"
  fi
  # Whoever closed the leg during the call did not see its id.
  if [[ -e $place/leg.claim ]] && ! has_started "$place"; then
    WF_TO_CANCEL["$place"]=$id
  fi
}

# split_given_flags LEG_SPEC [FLAG]...: sets WF_WORDS to the user's flags for this leg.
split_given_flags() {
  if has_gpus "$@"; then
    split_words "$WF_SBATCH_FLAGS $WF_SBATCH_GPU_FLAGS"
  else
    split_words "$WF_SBATCH_FLAGS"
  fi
}

# call_sbatch PLACE ARGUMENT...: sets REPLY to the job's id, or to why there is none.
call_sbatch() {
  local place=$1 problem delay is_absent=1
  local passing='timed out|unable to contact|temporarily|rate limit|try again|connection|zero bytes'
  for delay in 1 2 4 8 15 30 30 30 ''; do
    # A signal must not come between Slurm's taking the job and its id being recorded.
    if [[ $is_absent ]] &&
      REPLY=$(trap '' INT TERM HUP && exec_as_submitter sbatch "${@:2}" 2>"$place/leg.sbatch" </dev/null); then
      read_job_id "$REPLY" || return
      [[ ! -s $place/leg.sbatch ]] || cat "$place/leg.sbatch" >&2
      return 0
    fi
    problem=$(<"$place/leg.sbatch")
    [[ $delay && ${problem,,} =~ $passing && -z $WF_INTERRUPTED ]] || break
    wf_say "${problem##*$'\n'}; trying again in $delay s"
    pause "$delay"

    # A request that timed out may still have arrived, so it is not repeated while Slurm cannot say.
    is_absent=1
    read_queue || is_absent=
    ! find_submitted "$place" || return 0
  done
  REPLY=${problem:-sbatch failed without a message}
  return 1
}

# read_job_id OUTPUT: sets REPLY to the id, which may stand among a site's notices.
read_job_id() {
  local line=$'(^|\n)(Submitted batch job )?([0-9]+)(;[^\n]*)?(\n|$)'
  REPLY=${1:-sbatch printed no job id}
  [[ $1 =~ .*$line ]] && REPLY=${BASH_REMATCH[3]}
}

# Another repository's run may have the same id, so only the very folder tells a job as ours.
find_submitted() {
  for REPLY in "${!WF_QUEUED_FOLDER[@]}"; do
    if is_queued "$REPLY" "$1" && [[ ${WF_QUEUED_FOLDER[$REPLY]} -ef $1 ]]; then
      return 0
    fi
  done
  has_started "$1" && REPLY=${REPLY#slurm }
}

# refuse_run PLACE LEG_SPEC MESSAGE
refuse_run() {
  local folder=${WF_FOLDERS[${2%/*}]} key
  case ${3,,} in
    *account*) key=account ;;
    *qos*) key=qos ;;
    *'time limit'*) key='time' ;;
    *partition*) key=partition ;;
    *gres* | *'generic resource'* | *gpu*) key='gres` or `gpus' ;;
    *feature* | *constraint*) key=constraint ;;
    *memory*) key=mem ;;
    *cpu* | *processor*) key=cpus ;;
    *'node count'*) key=nodes ;;
    *'node configuration'*) key='partition`, `nodes`, `gpus`, `gres`, `cpus` or `mem' ;;
    *) key='sbatch' ;;
  esac
  wf_error "Slurm refused ${WF_LEG_FILES[$2]}, so the run is cancelled:"
  printf '  %s\n' "${3//$'\n'/$'\n'  }" >&2
  echo "To mend it, set \`$key\` under [defaults] or [jobs.\"$WF_WORKFLOW/$folder\"] in wf2slurm.toml and build again." >&2

  WF_REFUSED=1 WF_AGAIN=1
  close_leg "$1" "$2" failure "Slurm refused it: $3"
  close_run "Slurm refused $folder"
}
