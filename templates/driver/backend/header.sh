# shellcheck shell=bash

# Sets WF_HEADER to the first flag of each #SBATCH line.
read_header() {
  local script=$1 line name value directive='^#SBATCH (--[^= ]+)(="(.*)" +# |=([^ ]*))?'
  WF_HEADER=()
  while IFS= read -r line && [[ $line == '#'* ]]; do
    [[ $line =~ $directive ]] || continue
    name=${BASH_REMATCH[1]}${BASH_REMATCH[2]:+=}
    value=${BASH_REMATCH[3]//\\\"/\"}
    WF_HEADER+=("$name${value//\\\\/\\}${BASH_REMATCH[4]}")
  done <"$script"
}
