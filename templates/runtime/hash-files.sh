# shellcheck shell=bash
# requires: runtime/glob

# wf_hash_files PATTERN...: sets REPLY to the SHA-256 of the SHA-256 digests of the matching files
# in the workspace, as GitHub's hashFiles does. It is empty if there are none.
wf_hash_files() {
  local follow='' patterns path files=()
  if [[ ${1,,} == --follow-symbolic-links ]]; then
    follow=--follow
    shift
  elif [[ $1 == --* ]]; then
    wf_error "hashFiles has no option $1"
    return 1
  fi
  printf -v patterns '%s\n' "$@"
  wf_glob "$patterns" "$follow" || return 1
  for path in "${WF_MATCHES[@]}"; do
    if [[ $path == "$WF_WORKSPACE"/* && -f $path ]]; then
      files+=("$path")
    fi
  done

  REPLY=
  ((${#files[@]})) || return 0
  if ! REPLY=$(set -o pipefail && wf_digests "${files[@]}" | wf_hex_to_bytes | sha256sum); then
    wf_error 'hashFiles cannot read one of the files'
    return 1
  fi
  REPLY=${REPLY%% *}
}

# In batches, to stay within the limit on a command's length.
wf_digests() {
  local files=("$@") i
  for ((i = 0; i < $#; i += 200)); do
    sha256sum -- "${files[@]:i:200}" || return 1
  done
}

# A line starts with a backslash if the file's name had to be escaped.
wf_hex_to_bytes() {
  LC_ALL=C awk '
    function digit(i) { return index("123456789abcdef", substr($0, i, 1)) }
    { sub(/^\\/, ""); for (i = 1; i < 64; i += 2) printf "%c", 16 * digit(i) + digit(i + 1) }'
}
