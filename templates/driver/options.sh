# shellcheck shell=bash

declare -A WF_OPTIONS=()

# Takes make's variables out of the environment, which jobs inherit.
read_options() {
  local name
  for name in ${WF_GIVEN-}; do
    case $name in
      EVENT | PAYLOAD | SCHEDULE | INPUTS | VARS | SECRETS | LEG | DIRTY | FORCE | FORMAT | RUN | FOLLOW)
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

option_is_on() { [[ ${WF_OPTIONS[$1]:-0} != 0 && ${WF_OPTIONS[$1]} != false ]]; }

# Sets REPLY to the text of the file that an option names, however it was saved.
read_option_file() {
  local path=${WF_OPTIONS[$1]}
  [[ $path != \~/* ]] || path=$HOME/${path#*/}
  # `make -C` changes the folder, and the user means the one that they were in.
  if [[ $path != /* && -e ${WF_CALLER:-.}/$path ]]; then
    path=${WF_CALLER:-.}/$path
  fi
  [[ -r $path && ! -d $path ]] || wf_die "cannot read $1=${WF_OPTIONS[$1]}"

  local decode=(cat) start=''
  [[ ! -f $path ]] || start=$(od -An -tx1 -N2 "$path")
  case $start in
    ' ff fe' | ' fe ff') decode=(iconv -f UTF-16 -t UTF-8) ;;
    ' '??' 00') decode=(iconv -f UTF-16LE -t UTF-8) ;;
    ' 00 '??) decode=(iconv -f UTF-16BE -t UTF-8) ;;
  esac
  REPLY=$("${decode[@]}" <"$path") || wf_die "cannot read $1=${WF_OPTIONS[$1]}; save it as UTF-8"
  # Where it does not match, ${REPLY#...} takes quadratic time.
  [[ $REPLY != $'\xef\xbb\xbf'* ]] || REPLY=${REPLY:3}
  if [[ $REPLY == *$'\r'* ]]; then
    REPLY=$(printf '%s\n' "$REPLY" | awk '{ sub(/\r$/, ""); print }')
  fi
}

# Splits flags into WF_WORDS as a shell would, but expands nothing.
split_words() {
  local rest=$1 word piece="^([^[:space:]'\"]+)|^'([^']*)'|^\"([^\"]*)\""
  WF_WORDS=()
  while rest=${rest#"${rest%%[^[:space:]]*}"} && [[ $rest ]]; do
    word=
    while [[ $rest == [^[:space:]]* ]]; do
      [[ $rest =~ $piece ]] || wf_die "a quote is not closed in: $1"
      word+=${BASH_REMATCH[1]}${BASH_REMATCH[2]}${BASH_REMATCH[3]}
      rest=${rest:${#BASH_REMATCH[0]}}
    done
    WF_WORDS+=("$word")
  done
}
