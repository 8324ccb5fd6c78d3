# shellcheck shell=bash

# The jobs and legs of a workflow, as they were built. A job's spec is its path after a slash, and
# a leg's spec is SPEC/LEG. `%` stands for the legs of a matrix that is known only at run time.
WF_FORMAT=2
WF_TABLE=() # The rows that it was made from, with tabs between their fields and `-` for an empty one.
WF_JOB_SPECS=()
WF_LEG_SPECS=()
declare -A WF_CHILDREN=() WF_FOLDERS=() WF_KINDS=() WF_TIMINGS=() WF_LIMITS=() WF_NEEDS=()
declare -A WF_JOB_SECRETS=() WF_LEFT_OUT=() WF_LEGS=()
declare -A WF_LEG_FILES=() WF_LEG_GPUS=() WF_LEG_RETRIES=() WF_LEG_SPARE=() WF_LEG_TRAITS=()

# Replaces the table with the rows on the input.
load_rows() {
  local fields
  WF_TABLE=() WF_JOB_SPECS=() WF_LEG_SPECS=() WF_CHILDREN=() WF_FOLDERS=()
  while IFS=$'\t' read -ra fields; do
    add_row "${fields[@]}"
  done
}

add_row() {
  local kind=$1 IFS=$'\t'
  WF_TABLE+=("$*")
  shift
  "add_${kind}_row" "$@"
}

# The kind is `steps`, `call`, `left-out` or `broken`. The timing is `late` if the job's legs cannot
# wait in Slurm's queue for the jobs that it needs. The limit is its max-parallel, or 0.
add_job_row() {
  local spec=$1 folder=$2 kind=$3 timing=$4 limit=$5 needs=$6 secrets=$7 left_out=$8
  WF_JOB_SPECS+=("$spec")
  WF_CHILDREN[${spec%/*}/]+=" ${spec##*/}"
  WF_FOLDERS[$spec]=$folder
  WF_KINDS[$spec]=$kind
  WF_TIMINGS[$spec]=$timing
  WF_LIMITS[$spec]=$limit
  WF_NEEDS[$spec]=${needs#-}
  WF_JOB_SECRETS[$spec]=${secrets#-}
  WF_LEFT_OUT[$spec]=${left_out#-}
  WF_LEGS[$spec]=
}

# The number of nodes is only for those who read a run. A site's limit may cut the spare minutes off
# the leg's time: `any` of them, if nobody chose it.
add_leg_row() {
  local spec=$1 file=$2 gpus=$4 retries=$5 spare=$6 traits=$7
  WF_LEG_SPECS+=("$spec")
  WF_LEGS[${spec%/*}]+=" ${spec##*/}"
  WF_LEG_FILES[$spec]=${file#-}
  WF_LEG_GPUS[$spec]=$gpus
  WF_LEG_RETRIES[$spec]=$retries
  WF_LEG_SPARE[$spec]=$spare
  WF_LEG_TRAITS[$spec]=" $traits "
}

# Who asks for --requeue wants every try that it takes, unless the config says how many.
allow_requeues() {
  local least_gpus=$1 spec
  for spec in "${WF_LEG_SPECS[@]}"; do
    if ((${WF_LEG_RETRIES[$spec]} == 0 && ${WF_LEG_GPUS[$spec]} >= least_gpus)); then
      WF_LEG_RETRIES[$spec]=1000000
    fi
  done
}

has_late_matrix() { [[ ${WF_LEGS[$1]} == ' %' ]]; }

has_trait() {
  local leg_spec=$1 trait=$2
  [[ ${WF_LEG_TRAITS[$leg_spec]} == *" $trait "* ]]
}
