# shellcheck shell=bash
# requires: driver/backend/flags driver/backend/header driver/caller store/run

# What a leg asks sbatch for. Its header counts, then its further flags, and the submitter's
# SBATCH_* variables fill in what those leave open.
declare -A WF_ASKED=() # Values by the long name of their flag.
declare -A WF_OVERRULED=()
WF_SAID_AGAIN=()  # The flags that must be repeated, as sbatch lets a variable beat the header.
WF_UNSET_FLAGS=() # Arguments for `env` that remove the variables which no flag can beat.

# Follows find_more_flags.
read_asked() {
  local place=$1
  WF_ASKED=()
  find_script "${WF_SPEC_OF[$place]}"
  read_header "$REPLY"
  read_flags "${WF_HEADER[@]}" "${WF_MORE_FLAGS[@]}"
  read_sbatch_variables
}

# Only the flags that the driver itself looks at are understood in their short form, or as two words.
read_flags() {
  local flag name
  local -A long=([p]=partition [q]=qos [A]=account [t]=time)
  while (($#)); do
    flag=$1
    shift
    case $flag in
      -[pqAt]) flag=--${long[${flag:1:1}]}=${1-} ;;
      -[pqAt]*) flag=--${long[${flag:1:1}]}=${flag:2} ;;
      --partition | --qos | --account | --time | --signal) flag+="=${1-}" ;;
      --?*=*) ;;
      --?*) flag+='=' ;;
      *) continue ;;
    esac
    name=${flag%%=*}
    WF_ASKED[${name#--}]=${flag#*=}
  done
}

read_sbatch_variables() {
  local entry variable value name overruled=()
  local -A defaults=()
  WF_SAID_AGAIN=() WF_UNSET_FLAGS=()
  [[ ${WF_MANIFEST[sbatch-variables]} ]] || return 0
  while IFS= read -r entry; do
    variable=${entry%%=*} value=${entry#*=}
    find_flag_of_variable "$variable" && name=$REPLY
    if ! is_spoken_for "$name"; then
      defaults[$name]=$value
      continue
    elif [[ ${WF_ASKED[$name]-} == "$value" ]]; then
      continue
    elif [[ ${WF_ASKED[$name]-} ]]; then
      WF_SAID_AGAIN+=("--$name=${WF_ASKED[$name]}")
    else
      WF_UNSET_FLAGS+=(-u "$variable")
    fi
    [[ ${WF_OVERRULED[$variable]-} ]] || overruled+=("$variable")
    WF_OVERRULED[$variable]=1
  done <<<"${WF_MANIFEST[sbatch-variables]}"

  for name in "${!defaults[@]}"; do
    WF_ASKED[$name]=${defaults[$name]}
  done
  if ((${#overruled[@]})) && [[ -z $WF_OWN_JOB ]]; then
    wf_say "the jobs' own flags win over the environment's ${overruled[*]}; SBATCH_FLAGS can change those"
  fi
}

find_flag_of_variable() {
  local name=${1#SBATCH_}
  name=${name,,}
  case $name in
    timelimit) REPLY='time' ;;
    mem_per_node) REPLY=mem ;;
    *) REPLY=${name//_/-} ;;
  esac
}

# Memory and GPUs can each be asked for in several ways, which do not mix.
is_spoken_for() {
  local name=$1 asked=" ${!WF_ASKED[*]} "
  case $name in
    mem | mem-per-*) [[ $asked == *' '@(mem|mem-per-cpu|mem-per-gpu)' '* ]] ;;
    gres | gpus | gpus-per-*) [[ $asked == *' '@(gres|gpus|gpus-per-node|gpus-per-task|gpus-per-socket)' '* ]] ;;
    *) [[ $asked == *" $name "* ]] ;;
  esac
}
