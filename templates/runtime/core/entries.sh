# shellcheck shell=bash
# requires: runtime/core/shell

# Calls a function with the name and value of each NAME=value and NAME<<END that a step has written.
wf_read_entries() {
  local file=$1 label=$2 take=$3 lines line name marker value i
  [[ -s $file || -p $file ]] || return 0
  mapfile -t lines <"$file"
  for ((i = 0; i < ${#lines[@]}; i++)); do
    line=${lines[i]}
    [[ $line ]] || continue

    name=${line%%=*}
    if [[ $name && $name != "$line" && $name != *'<<'* ]]; then
      "$take" "$name" "${line:${#name}+1}"
      continue
    fi
    name=${line%%<<*}
    marker=${line:${#name}+2}
    if [[ -z $name || -z $marker || $name == *=* ]]; then
      wf_error "line $((i + 1)) of $label is neither NAME=value nor NAME<<END"
      return 1
    fi

    value=
    while ((++i < ${#lines[@]})) && [[ ${lines[i]} != "$marker" ]]; do
      value+=${lines[i]}$'\n'
    done
    if ((i == ${#lines[@]})); then
      wf_error "the value of $name in $label never ends: no line is its marker, '$marker'"
      return 1
    fi
    "$take" "$name" "${value%$'\n'}"
  done
}
