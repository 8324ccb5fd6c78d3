# shellcheck shell=bash
# requires: runtime/core/shell runtime/core/given

declare -A WF_OPTIONS=()
WF_WORDS=()

# Takes make's variables out of the environment, which jobs inherit.
read_options() {
  local name
  for name in ${WF_GIVEN-}; do
    case $name in
      EVENT | PAYLOAD | SCHEDULE | INPUTS | VARS | SECRETS | LEG | DIRTY | STALE | FORCE | FORMAT | RUN | FOLLOW | \
        PULLED | TO | ARTIFACT)
        WF_OPTIONS[$name]=${!name}
        unset "$name"
        ;;
      INPUT_* | VAR_* | SBATCH_FLAGS | SBATCH_GPU_FLAGS) ;;
      SECRET_*) wf_die "other users can see a command line; put $name in the environment or in a SECRETS file" ;;
      *)
        wf_warn "$name is no variable of this Makefile, and steps do not get it; see \`make help\`"
        wf_hide_variable "$name"
        ;;
    esac
  done
  for name in SBATCH_FLAGS SBATCH_GPU_FLAGS; do
    [[ -z ${!name+set} ]] || WF_OPTIONS[$name]=${!name}
    unset "$name"
    split_words "${WF_OPTIONS[$name]-}" # An open quote is refused before a run is begun.
  done
  if [[ " ${WF_OPTIONS[SBATCH_FLAGS]-} ${WF_OPTIONS[SBATCH_GPU_FLAGS]-}" =~ \ (-M|--cluster) ]]; then
    wf_die 'name another cluster by SLURM_CLUSTERS in the environment, which squeue and scancel obey too'
  fi
}

option_is_on() {
  local value=${WF_OPTIONS[$1]:-0}
  [[ $value != 0 && $value != false ]]
}

default_option() {
  local option=$1 value=$2
  WF_OPTIONS[$option]=${WF_OPTIONS[$option]:-$value}
}

# Sets REPLY to the text of the file that an option names, however it was saved.
read_option_file() {
  local option=$1 path=${WF_OPTIONS[$1]} decode=(cat) start=''
  if [[ $path == \~/* ]]; then
    path=$HOME/${path#*/}
  elif [[ $path != /* && -e ${WF_CALLER:-.}/$path ]]; then
    # `make -C` changes the folder, and the user means the one that they were in.
    path=${WF_CALLER:-.}/$path
  fi
  [[ -r $path && ! -d $path ]] || wf_die "cannot read $option=${WF_OPTIONS[$option]}"

  # A pipe can be read only once.
  [[ ! -f $path ]] || start=$(od -An -tx1 -N2 "$path")
  case $start in
    ' ff fe' | ' fe ff') decode=(iconv -f UTF-16 -t UTF-8) ;;
    ' '??' 00') decode=(iconv -f UTF-16LE -t UTF-8) ;;
    ' 00 '??) decode=(iconv -f UTF-16BE -t UTF-8) ;;
  esac
  REPLY=$("${decode[@]}" <"$path") || wf_die "cannot read $option=${WF_OPTIONS[$option]}; save it as UTF-8"
  # Where it does not match, ${REPLY#...} takes quadratic time.
  [[ $REPLY != $'\xef\xbb\xbf'* ]] || REPLY=${REPLY:3}
  if [[ $REPLY == *$'\r'* ]]; then
    REPLY=$(printf '%s\n' "$REPLY" | awk '{ sub(/\r$/, ""); print }')
  fi
}

# Splits flags into WF_WORDS as a shell would, but expands nothing.
split_words() {
  local text=$1 rest=$1 word piece="^([^[:space:]'\"]+)|^'([^']*)'|^\"([^\"]*)\""
  WF_WORDS=()
  while rest=${rest#"${rest%%[^[:space:]]*}"} && [[ $rest ]]; do
    word=
    while [[ $rest == [^[:space:]]* ]]; do
      [[ $rest =~ $piece ]] || wf_die "a quote is not closed in: $text"
      word+=${BASH_REMATCH[1]}${BASH_REMATCH[2]}${BASH_REMATCH[3]}
      rest=${rest:${#BASH_REMATCH[0]}}
    done
    WF_WORDS+=("$word")
  done
}
