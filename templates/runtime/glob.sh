# shellcheck shell=bash
# requires: runtime/core/shell runtime/host-path

# wf_glob PATTERNS [--follow] [--no-hidden] [--no-descendants]
# Finds files and folders as @actions/glob does: one pattern per line, `!` takes matches away, and a
# folder brings all that is in it. Sets WF_MATCHES to absolute paths on the host, in GitHub's order,
# and WF_GLOB_ROOTS to the places that were searched.
wf_glob() {
  local patterns=${1//$'\r'/} line
  WF_GLOB_OPTIONS=" ${*:2} "
  # For each pattern: whether it adds matches, the plain path that it starts with, and the rest.
  WF_GLOB_ADDS=() WF_GLOB_HEADS=() WF_GLOB_TAILS=()
  while read -r line; do
    if [[ $line && $line != '#'* ]]; then
      wf_glob_parse "$line" || return 1
    fi
  done <<<"$patterns"
  wf_glob_find_roots
  mapfile -d '' WF_MATCHES < <(wf_glob_search)
}

wf_glob_has() { [[ $WF_GLOB_OPTIONS == *" $1 "* ]]; }

wf_glob_parse() {
  local written=$1 pattern=$1 adds=1 head
  while [[ $pattern == '!'* ]]; do
    adds=$((!adds))
    read -r pattern <<<"${pattern:1}"
  done
  if [[ /$pattern/ == */../* ]]; then
    wf_error "the pattern '$written' may not contain '..'"
    return 1
  fi
  # An escaped character becomes a set of one.
  while [[ $pattern =~ ^([^\\]*)\\(.)(.*)$ ]]; do
    pattern="${BASH_REMATCH[1]}[${BASH_REMATCH[2]/\\/?}]${BASH_REMATCH[3]}"
  done
  if [[ $pattern != [/~]* ]]; then
    pattern=./$pattern
  fi
  if ! wf_glob_has --no-descendants; then
    pattern=${pattern%/\*\*}
  fi

  head=${pattern%%[*?[]*}
  if [[ $head != "$pattern" || $head == */ ]]; then
    head=${head%/*}
  fi
  wf_host_path "${head:-/}"
  WF_GLOB_ADDS+=("$adds") WF_GLOB_HEADS+=("${REPLY%/}") WF_GLOB_TAILS+=("${pattern#"$head"}")
}

# A head that lies within another, or repeats an earlier one, is searched as part of that one.
wf_glob_find_roots() {
  local i j head other
  WF_GLOB_ROOTS=()
  for i in "${!WF_GLOB_HEADS[@]}"; do
    ((WF_GLOB_ADDS[i])) || continue
    head=${WF_GLOB_HEADS[i]}
    for j in "${!WF_GLOB_HEADS[@]}"; do
      ((WF_GLOB_ADDS[j])) || continue
      other=${WF_GLOB_HEADS[j]}
      if [[ $head == "$other"/* || ($head == "$other" && $j -lt $i) ]]; then
        continue 2
      fi
    done
    WF_GLOB_ROOTS+=("$head")
  done
}

# Runs in a subshell. The last pattern that matches a path decides, so WF_GLOB_LAST has its number.
wf_glob_search() {
  local IFS='' number head path root
  declare -gA WF_GLOB_LAST=()
  shopt -s globstar dotglob nullglob
  shopt -u extglob
  for number in "${!WF_GLOB_HEADS[@]}"; do
    head=${WF_GLOB_HEADS[number]}
    for path in "$head"${WF_GLOB_TAILS[number]}; do
      [[ -e $path && ${WF_GLOB_LAST[${path%/}]-} != "$number" ]] || continue
      path=${path%/}
      if wf_glob_has --follow || ! wf_glob_is_behind_link "$path" "$head"; then
        WF_GLOB_LAST[$path]=$number
        wf_glob_has --no-descendants || wf_glob_descend "$path" "$number"
      fi
    done
  done

  for root in "${WF_GLOB_ROOTS[@]}"; do
    wf_glob_list "$root" | LC_ALL=C sort -z | tr '\1' /
  done
}

# With the lowest byte in place of `/`, sorting gives the order of a walk.
wf_glob_list() {
  local root=$1 path
  for path in "${!WF_GLOB_LAST[@]}"; do
    [[ ${WF_GLOB_ADDS[${WF_GLOB_LAST[$path]}]} == 1 && $path/ == "$root"/* ]] || continue
    if [[ ${path#"${root%/*}"} != */.* ]] || ! wf_glob_has --no-hidden; then
      printf '%s\0' "${path//\//$'\1'}"
    fi
  done
}

wf_glob_is_behind_link() {
  local above=$1 head=$2
  while [[ $above == "$head"/* ]]; do
    above=${above%/*}
    [[ ! -L $above ]] || return 0
  done
  return 1
}

wf_glob_descend() {
  local folder=$1 number=$2 above=$1 path
  [[ -d $folder ]] || return 0
  if [[ -L $folder ]]; then
    wf_glob_has --follow || return 0
    # A link to a folder above itself would never end.
    while above=${above%/*} && [[ $above ]]; do
      [[ ! $above -ef $folder ]] || return 0
    done
  fi
  for path in "$folder"/*; do
    [[ -e $path ]] || continue
    WF_GLOB_LAST[$path]=$number
    if [[ -d $path ]]; then
      wf_glob_descend "$path" "$number"
    fi
  done
}
