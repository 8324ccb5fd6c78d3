# shellcheck shell=bash

# The kinds of file in a run: single lines, results, manifests and numbered entries.
declare -A WF_RESULT=() WF_MANIFEST=()
WF_NUMBERS=()

# Sets REPLY to a file's first line, and fails while that is not whole.
read_line() {
  local file=$1
  [[ -e $file ]] && IFS= read -r REPLY <"$file"
}

# Fills WF_RESULT from a result file, and fails if there is none.
read_result() {
  local file=$1
  [[ -e $file ]] || return 1
  IFS=$'\t' read -r 'WF_RESULT[state]' 'WF_RESULT[counts-as]' 'WF_RESULT[time]' 'WF_RESULT[cause]' \
    'WF_RESULT[reason]' <"$file"
}

# print_manifest KEY VALUE ...: a manifest has a line for each key, with a tab before its value.
print_manifest() {
  local key value
  while (($#)); do
    key=$1 value=${2//\\/\\\\}
    value=${value//$'\n'/\\n}
    value=${value//$'\t'/\\t}
    printf '%s\t%s\n' "$key" "$value" || return
    shift 2
  done
}

# Adds a manifest's entries to WF_MANIFEST.
read_manifest() {
  local file=$1 key value
  while IFS=$'\t' read -r key value; do
    printf -v value %b "$value"
    WF_MANIFEST[$key]=$value
  done <"$file"
}

# Sets WF_NUMBERS to the numbers of a folder's entries, highest first.
list_numbers() {
  local folder=$1 prefix=${2-} entry number sorted=()
  for entry in "$folder/$prefix"[1-9]*; do
    number=${entry##*/"$prefix"}
    [[ $number == *[^0-9]* ]] || sorted[number]=$number
  done
  sorted=("${sorted[@]}")
  WF_NUMBERS=()
  for ((number = ${#sorted[@]} - 1; number >= 0; number--)); do
    WF_NUMBERS+=("${sorted[number]}")
  done
}

is_older_than() {
  local file=$1 seconds=$2 now changed
  printf -v now '%(%s)T' -1
  changed=$(stat -c %Y "$file") && ((now - changed > seconds))
}
