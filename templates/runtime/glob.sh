# shellcheck shell=bash
# requires: runtime/host-path

# wf_glob PATTERNS [--follow] [--no-hidden] [--no-descendants]
# Finds files and folders as @actions/glob does: one pattern per line, `!` takes matches away, and a
# folder brings all that is in it. Sets WF_MATCHES to absolute paths on the host, in GitHub's order,
# and WF_GLOB_ROOTS to the places that were searched.
wf_glob() {
  local line options=" ${*:2} "
  local -a includes=() roots=() tails=()
  while read -r line; do
    if [[ -n $line && $line != '#'* ]]; then
      wf_glob_parse "$line" || return 1
    fi
  done <<<"${1//$'\r'/}"
  wf_glob_find_roots
  # shellcheck disable=SC2034  # For the caller.
  mapfile -d '' WF_MATCHES < <(wf_glob_search)
}

# Splits a pattern into a root, which is a plain path, and a tail for bash to expand.
wf_glob_parse() {
  local pattern=$1 include=1 root tail
  while [[ $pattern == '!'* ]]; do
    include=$((!include))
    read -r pattern <<<"${pattern:1}"
  done
  if [[ /$pattern/ == */../* ]]; then
    wf_error "the pattern '$1' may not contain '..'"
    return 1
  fi
  while [[ $pattern =~ ^([^\\]*)\\(.)(.*)$ ]]; do
    pattern="${BASH_REMATCH[1]}[${BASH_REMATCH[2]/\\/?}]${BASH_REMATCH[3]}"
  done

  [[ $pattern == [/~]* ]] || pattern=./$pattern
  [[ $options == *' --no-descendants '* ]] || pattern=${pattern%/\*\*}
  root=${pattern%%[*?[]*}
  [[ $root == "$pattern" && $root != */ ]] || root=${root%/*}
  tail=${pattern#"$root"}
  wf_host_path "${root:-/}"
  includes+=("$include") roots+=("${REPLY%/}") tails+=("$tail")
}

# A root that lies within another is searched as part of that one.
wf_glob_find_roots() {
  local i j
  WF_GLOB_ROOTS=()
  for i in "${!roots[@]}"; do
    ((includes[i])) || continue
    for j in "${!roots[@]}"; do
      ((includes[j])) || continue
      [[ ${roots[i]} != "${roots[j]}"/* ]] || continue 2
      [[ ${roots[i]} != "${roots[j]}" ]] || ((j >= i)) || continue 2
    done
    WF_GLOB_ROOTS+=("${roots[i]}")
  done
}

wf_glob_search() {
  local IFS='' i path root
  local -A last_match=()
  shopt -s globstar dotglob nullglob
  shopt -u extglob
  for i in "${!roots[@]}"; do
    for path in "${roots[i]}"${tails[i]}; do
      [[ -e $path && ${last_match[${path%/}]-} != "$i" ]] || continue
      path=${path%/}
      [[ $options == *' --follow '* ]] || ! wf_glob_is_behind_link "$path" "${roots[i]}" || continue
      last_match[$path]=$i
      [[ $options == *' --no-descendants '* ]] || wf_glob_descend "$path"
    done
  done

  for root in "${WF_GLOB_ROOTS[@]}"; do
    # With the lowest byte in place of `/`, sorting gives the order of a walk.
    for path in "${!last_match[@]}"; do
      [[ ${includes[${last_match[$path]}]} == 1 && $path/ == "$root"/* ]] || continue
      [[ $options == *' --no-hidden '* && ${path#"${root%/*}"} == */.* ]] && continue
      printf '%s\0' "${path//\//$'\1'}"
    done | LC_ALL=C sort -z | tr '\1' /
  done
}

# wf_glob_is_behind_link PATH ROOT
wf_glob_is_behind_link() {
  local above=$1
  while [[ $above == "$2"/* ]]; do
    above=${above%/*}
    [[ ! -L $above ]] || return 0
  done
  return 1
}

wf_glob_descend() {
  local path above=$1
  [[ -d $1 ]] || return 0
  if [[ -L $1 ]]; then
    [[ $options == *' --follow '* ]] || return 0
    # A link to a folder above itself would never end.
    while above=${above%/*} && [[ -n $above ]]; do
      [[ ! $above -ef $1 ]] || return 0
    done
  fi
  for path in "$1"/*; do
    [[ -e $path ]] || continue
    last_match[$path]=$i
    [[ ! -d $path ]] || wf_glob_descend "$path"
  done
}
