# shellcheck shell=bash
# requires: runtime/core/about runtime/vars driver/table

# Reads a workflow's jobs.sh, whose lines are calls of the functions below.
WF_OUT= # The output folder, which holds this script.
WF_CONFIG=wf2slurm.toml
WF_BUILD='wf2slurm build'
WF_TABLE_FORMAT=1
WF_TEAM= # The Unix group that may read new runs.
WF_EVENTS=()
WF_DECLARED_INPUTS=()
WF_SCHEDULE_TIMES=() WF_SCHEDULE_FLAGS=()
WF_RUN_GROUP=
WF_RUN_GROUP_CANCELS=false
declare -A WF_FILTERS=()

find_output_folder() { WF_OUT=$(cd -P "${BASH_SOURCE[0]%run.sh}." && pwd); }

load_workflow() {
  local file=$WF_OUT/$1/jobs.sh
  # shellcheck source=/dev/null
  source "$file" || wf_die "cannot read $file; run \`$WF_BUILD\`"
  if ((WF_TABLE_FORMAT != WF_FORMAT)); then
    wf_die "${file%/*} and $WF_OUT/run.sh come from different versions of wf2slurm; run \`$WF_BUILD\`"
  fi
}

workflow_has_event() { [[ " ${WF_EVENTS[*]} " == *" $1 "* ]]; }

format() { WF_TABLE_FORMAT=$1; }
config() { WF_CONFIG=$1 WF_BUILD="wf2slurm build --config $1"; }
workflow() { wf_workflow "$@"; }
state() { wf_state "$1"; }
share_with() { WF_TEAM=$1; }
var() { wf_var "$@"; }
input() { WF_DECLARED_INPUTS+=("${*@Q}"); }
concurrency() { WF_RUN_GROUP=$1 WF_RUN_GROUP_CANCELS=${2-false}; }

# event NAME [FILTER=PATTERN]...
event() {
  local name=$1 filter
  shift
  WF_EVENTS+=("$name")
  for filter; do
    WF_FILTERS[$name ${filter%%=*}]+=${filter#*=}$'\n'
  done
}

# schedule CRON TIMES [FLAG]...: TIMES is how scrontab must be told the same, or `never`.
schedule() {
  local cron=$1 times=$2
  WF_FILTERS[schedule cron]+=$cron$'\n'
  WF_SCHEDULE_TIMES+=("$times")
  WF_SCHEDULE_FLAGS=("${@:3}")
}

# job PATH FOLDER [OPTION]...
job() {
  local spec=/${1//\*/%} folder=$2 kind=steps timing=early limit=0 needs=() secrets=() left_out=- condition=-
  shift 2
  while (($#)); do
    case $1 in
      --needs) needs+=("$2") && shift ;;
      --secret) secrets+=("$2") && shift ;;
      --max-parallel) limit=$2 && shift ;;
      --left-out) kind=left-out left_out=${2//[[:cntrl:]]/ } && shift ;;
      --if) condition=$2 && shift ;;
      --late) timing=late ;;
      --call | --broken) kind=${1#--} ;;
    esac
    shift
  done
  add_row job "$spec" "$folder" "$kind" "$timing" "$limit" "${needs[*]:--}" "${secrets[*]:--}" "$left_out"
  # A job that is left out has one leg, to show its result.
  [[ $left_out == - ]] || leg "$folder" "$condition"
}

# leg NAME FILE [OPTION]...
leg() {
  local spec=${WF_JOB_SPECS[-1]}/${1//\*/%} file=$2 nodes=1 gpus=0 retries=0 spare=any traits=()
  shift 2
  while (($#)); do
    case $1 in
      --nodes) nodes=$2 && shift ;;
      --gpus) gpus=$2 && shift ;;
      --retries) retries=$2 && shift ;;
      --spare-minutes) spare=$2 && shift ;;
      --checks-left-out) traits+=("checks-left-out=$2") && shift ;;
      *) traits+=("${1#--}") ;;
    esac
    shift
  done
  add_row leg "$spec" "$file" "$nodes" "$gpus" "$retries" "$spare" "${traits[*]:--}"
}
