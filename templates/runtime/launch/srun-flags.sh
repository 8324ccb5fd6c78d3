# shellcheck shell=bash

# Splits srun's arguments as getopt would. Sets WF_SRUN_WRITTEN to the flags as they are,
# WF_SRUN_FLAGS to those that suit a step, WF_SRUN_COMMAND, and WF_SRUN_ASKS to what they ask for.
wf_read_srun_flags() {
  local name value words bare=' --bcast --compress --contiguous --disable-status --exact --exclusive
    --external-launcher --help --hold --immediate --kill-on-bad-exit --label --multi-prog --nice --no-allocate
    --no-kill --oom-kill-step --overcommit --overlap --oversubscribe --preserve-env --propagate --pty --quiet
    --quit-on-interrupt --reboot --resv-ports --spread-job --test-only --unbuffered --usage --use-min-nodes
    --verbose --version --wait-for-children --x11 --container-readonly --container-remap-root
    --container-writable --container-entrypoint --container-mount-home --no-container-entrypoint
    --no-container-mount-home --no-container-remap-root'
  WF_SRUN_WRITTEN=() WF_SRUN_FLAGS=()
  declare -gA WF_SRUN_ASKS=()
  while [[ ${1-} == -?* && $1 != -- ]]; do
    words=1 name=$1 value=
    if [[ $name == --*=* ]]; then
      value=${name#*=} name=${name%%=*}
    elif [[ $name == --* ]]; then
      # A long flag may be cut short, and these two only look as if they were.
      if [[ $name =~ ^--(wait|container)$ || $bare != *" $name"* ]]; then
        words=2 value=${2-}
      fi
    elif [[ $name =~ ^-[EhHlOQsuvVXZ]*([^EhHlOQsuvVXZ])(.*) ]]; then # The first letter that takes a value.
      name=-${BASH_REMATCH[1]} value=${BASH_REMATCH[2]}
      if [[ -z $value && $name != -[IkK] ]]; then
        words=2 value=${2-}
      fi
    fi
    WF_SRUN_WRITTEN+=("${@:1:words}")
    if wf_note_srun_flag "$name" "$value"; then
      WF_SRUN_FLAGS+=("${@:1:words}")
    fi
    shift "$words" || shift
  done

  if [[ ${1-} == -- ]]; then
    shift
  fi
  WF_SRUN_COMMAND=("$@")
  if [[ " $* " == *' : '* ]]; then # Several commands, of which only the first would get a label.
    WF_SRUN_ASKS[unlabelled]=yes
  fi
}

# Fails for a flag that the header has taken over and a step would misread.
wf_note_srun_flag() {
  local name=$1 value=$2 number=''
  if [[ $value =~ (^|:)0*([1-9][0-9]*)(-[0-9]+)?$ ]]; then
    number=${BASH_REMATCH[2]}
  fi
  case $name in
    -C | --cons* | --exclus*) return 1 ;;
    -N | --nodes) WF_SRUN_ASKS[nodes]=$number WF_SRUN_ASKS[placed]=yes ;;
    -n | --ntasks) WF_SRUN_ASKS[tasks]=$number ;;
    --ntasks-per-n* | --tasks*) WF_SRUN_ASKS[tasks-per-node]=$number ;;
    -c | --cpus-per-t*) WF_SRUN_ASKS[cpus]=$number ;;
    -G | --gpus) WF_SRUN_ASKS[gpus]=$number ;;
    --gpus-per-t*) WF_SRUN_ASKS[gpus-per-task]=$number ;;
    --gpus-per-n*) WF_SRUN_ASKS[gpus-per-node]=$number ;;
    --gres) [[ $value != *gpu* || $value == *:0 ]] || WF_SRUN_ASKS[gpus-per-node]=${number:-1} ;;
    -O | --overc*) WF_SRUN_ASKS[cpus]=0 ;;
    -w | --nodel*) WF_SRUN_ASKS[placed]=yes WF_SRUN_ASKS[list]=$value ;;
    -F | --nodef*) WF_SRUN_ASKS[placed]=yes WF_SRUN_ASKS[list]=$(realpath -- "$value") ;;
    -[elo] | --err* | --lab* | --out* | --mul* | --pty | --bc* | --container* | --export | -u | --unb*)
      WF_SRUN_ASKS[unlabelled]=yes
      ;;
  esac
}
