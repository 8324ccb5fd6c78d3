# shellcheck shell=bash

# wf_read_entries FILE LABEL FUNCTION [tidy]: calls FUNCTION NAME VALUE for each NAME=value and
# NAME<<END. `tidy` is for files that people edit: it allows comments and stray blanks.
wf_read_entries() {
  [[ -s $1 || -p $1 ]] || return 0
  local lines line name marker value tidy=${4-} i
  mapfile -t lines <"$1"
  for ((i = 0; i < ${#lines[@]}; i++)); do
    line=${lines[i]}
    [[ -z $tidy ]] || read -r line <<<"$line"
    [[ $line && ! ($tidy && $line == '#'*) ]] || continue

    name=${line%%=*}
    if [[ $tidy && ${name%%<<*} == *[[:blank:]]* && $name != "$line" ]]; then
      wf_error "line $((i + 1)) of $2 has a blank in its name; write NAME=value, with no \`export\`"
      return 1
    fi
    if [[ $name && $name != "$line" && $name != *'<<'* ]]; then
      "$3" "$name" "${line:${#name}+1}"
      continue
    fi
    name=${line%%<<*}
    marker=${line:${#name}+2}
    if [[ -z $name || -z $marker || $name == *=* ]]; then
      wf_error "line $((i + 1)) of $2 is neither NAME=value nor NAME<<END"
      return 1
    fi

    value=
    while ((++i < ${#lines[@]})); do
      line=${lines[i]}
      [[ -z $tidy ]] || line=${line%"${line##*[^[:blank:]]}"}
      [[ $line != "$marker" ]] || break
      value+=${lines[i]}$'\n'
    done
    if ((i == ${#lines[@]})); then
      wf_error "the value of $name in $2 never ends: no line is its marker, '$marker'"
      return 1
    fi
    "$3" "$name" "${value%$'\n'}"
  done
}
