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
  local written=$1 pattern=$1 adds=1 head tail name
  while [[ $pattern == '!'* ]]; do
    adds=$((!adds))
    read -r pattern <<<"${pattern:1}"
  done
  if [[ /$pattern/ == */../* ]]; then
    wf_error "the pattern '$written' may not contain '..'"
    return 1
  fi
  [[ $pattern == [/~]* ]] || pattern=./$pattern
  head=${pattern%%/*}
  tail=${pattern#"$head"}
  while [[ $tail == *//* ]]; do
    tail=${tail//\/\//\/}
  done
  # The head takes each name that is plain, in which `\*` and `[*]` stand for the character.
  while [[ $tail =~ ^/(([^/*?[\\]|\\[^/]|\[[^]/]\])+)(/.*)?$ ]]; do
    name=${BASH_REMATCH[1]} tail=${BASH_REMATCH[3]}
    [[ $name != *[[\\]* ]] || name=$(sed -E 's/\\(.)|\[(.)\]/\1\2/g' <<<"$name")
    head+=/$name
  done
  [[ $tail != *\\* ]] || tail=$(sed -E 's/\\\\/?/g; s/\\([*?[])/[\1]/g; s/\\//g' <<<"$tail")
  wf_glob_has --no-descendants || tail="${tail%/\*\*}/**"
  wf_host_path "${head:-/}"
  WF_GLOB_ADDS+=("$adds") WF_GLOB_HEADS+=("${REPLY%/}") WF_GLOB_TAILS+=("$tail")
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
  local IFS='' head above
  shopt -s dotglob nullglob globasciiranges
  shopt -u extglob
  for WF_GLOB_ROOT in "${WF_GLOB_ROOTS[@]}"; do
    declare -gA WF_GLOB_LAST=()
    for WF_GLOB_NUMBER in "${!WF_GLOB_HEADS[@]}"; do
      head=${WF_GLOB_HEADS[WF_GLOB_NUMBER]} above=${WF_GLOB_HEADS[WF_GLOB_NUMBER]}
      while [[ $above == "$WF_GLOB_ROOT"/* ]] && wf_glob_may_enter "${above%/*}"; do
        above=${above%/*}
      done
      [[ $WF_GLOB_ROOT/ != "$above"/* ]] || wf_glob_walk "$head" "${WF_GLOB_TAILS[WF_GLOB_NUMBER]}"
    done
    wf_glob_list "$WF_GLOB_ROOT" | LC_ALL=C sort -z | tr '\1' /
  done
}

# Marks what the rest of a pattern matches from a path on. Bash's own `**` cannot go through links.
wf_glob_walk() {
  local path=$1 tail=$2 name=${2:1} rest child
  name=${name%%/*}
  rest=${tail:${#name}+1}
  if [[ -z $tail ]]; then
    [[ ! -e ${path:-/} ]] || wf_glob_is_loop "$path" || WF_GLOB_LAST[${path:-/}]=$WF_GLOB_NUMBER
    return 0
  elif [[ -z $name ]]; then
    # A slash at the end asks for a folder.
    if [[ $WF_GLOB_ROOT == "$path"/* ]] || wf_glob_may_enter "$path"; then
      wf_glob_walk "$path" "$rest"
    fi
    return 0
  elif [[ $name == '**' ]]; then
    [[ $rest || ${WF_GLOB_LAST[${path:-/}]-} != "$WF_GLOB_NUMBER" ]] || return 0
    wf_glob_walk "$path" "$rest"
    name="*${rest:+/}" rest=$tail
  fi

  if [[ $WF_GLOB_ROOT == "$path"/* ]]; then
    # Above the place that is searched, only the way there counts.
    child=${WF_GLOB_ROOT#"$path"/}
    # shellcheck disable=SC2254 # It is a pattern.
    case ${child%%/*} in ${name%/}) wf_glob_walk "$path/${child%%/*}" "$rest" ;; esac
  elif wf_glob_may_enter "$path"; then
    for child in "$path"/$name; do
      if [[ $rest == '/**' && -f $child ]]; then
        WF_GLOB_LAST[$child]=$WF_GLOB_NUMBER
      elif [[ $child != */. && $child != */.. ]]; then # Before bash 5.2, `.*` matches these.
        wf_glob_walk "${child%/}" "$rest"
      fi
    done
  fi
}

wf_glob_may_enter() {
  local folder=$1
  [[ -d $folder/ && (! -L $folder || $WF_GLOB_OPTIONS == *' --follow '*) ]] && ! wf_glob_is_loop "$folder"
}

# Whether links have led back to a folder that the search is in.
wf_glob_is_loop() {
  local folder=$1 above=$1
  [[ $WF_GLOB_OPTIONS == *' --follow '* && -d $folder ]] || return 1
  while [[ $above == "$WF_GLOB_ROOT"/* ]]; do
    above=${above%/*}
    [[ ! $above/ -ef $folder ]] || return 0
  done
  return 1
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
