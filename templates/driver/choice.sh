# shellcheck shell=bash

# LEG is a list of names and patterns, with commas or blanks between them.

is_chosen() {
  local name=$1 pattern="@(${2//[, ]/|})"
  # shellcheck disable=SC2053 # It is a pattern.
  [[ -z $2 || $name == $pattern ]]
}

# Sets REPLY to an entry of the list that fits none of the names, and fails if there is none.
find_unknown_leg() {
  local list=$1 names=$2 entries entry name
  IFS=', ' read -ra entries <<<"$list"
  for entry in "${entries[@]}"; do
    [[ $entry ]] || continue
    for name in $names; do
      ! is_chosen "$name" "$entry" || continue 2
    done
    REPLY=$entry
    return 0
  done
  REPLY=$list # Nothing but commas names no leg.
  [[ $list && -z ${list//[, ]/} ]]
}
