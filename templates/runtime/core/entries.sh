# shellcheck shell=bash
# requires: runtime/core/shell

# Calls a function with the name and value of each NAME=value and NAME<<END in a file.
# `tidy` is for files that people edit: it allows comments and stray blanks.
wf_read_entries() {
  local file=$1 label=$2 take=$3 tidy=${4-} lines line name marker value i
  [[ -s $file || -p $file ]] || return 0
  mapfile -t lines <"$file"
  for ((i = 0; i < ${#lines[@]}; i++)); do
    line=${lines[i]}
    # only-for: driver/main
    if [[ $tidy ]]; then
      read -r line <<<"$line"
      [[ $line != '#'* ]] || continue
    fi
    [[ $line ]] || continue

    name=${line%%=*}
    # only-for: driver/main
    if [[ $tidy && ${name%%<<*} == *[[:blank:]]* && $name != "$line" ]]; then
      wf_error "line $((i + 1)) of $label has a blank in its name; write NAME=value, with no \`export\`"
      return 1
    fi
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
    while ((++i < ${#lines[@]})); do
      line=${lines[i]}
      # only-for: driver/main
      if [[ $tidy ]]; then
        line=${line%"${line##*[^[:blank:]]}"}
      fi
      [[ $line != "$marker" ]] || break
      value+=${lines[i]}$'\n'
    done
    if ((i == ${#lines[@]})); then
      wf_error "the value of $name in $label never ends: no line is its marker, '$marker'"
      return 1
    fi
    "$take" "$name" "${value%$'\n'}"
  done
}
