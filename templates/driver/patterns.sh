# shellcheck shell=bash

# The patterns of a filter under `on`, as regular expressions.
WF_RULES=() # Each starts with its verdict, 1 or 0. The last one that matches decides.

# The patterns are one a line. A match gives the verdict `on_match`, and a `!` before it the other.
compile_patterns() {
  local patterns=$1 on_match=$2 pattern verdict
  WF_RULES=("$((!on_match)).*")
  while IFS= read -r pattern; do
    verdict=$on_match
    if [[ $pattern == '!'* ]]; then
      pattern=${pattern:1} verdict=$((!on_match))
    fi
    regex_of_pattern "$pattern"
    WF_RULES+=("$verdict^$REPLY\$")
  done <<<"${patterns%$'\n'}"
}

is_let_through() {
  local text=$1 rule verdict
  for rule in "${WF_RULES[@]}"; do
    if [[ $text =~ ${rule:1} ]]; then
      verdict=${rule:0:1}
    fi
  done
  ((verdict))
}

# In GitHub's patterns `?` and `+` repeat the character before them, as in a regular expression.
regex_of_pattern() {
  local rest=$1 piece used
  REPLY=
  while [[ $rest ]]; do
    piece=${rest:0:1} used=1
    case $rest in
      '**/'*) piece='(.*/)?' used=3 ;;
      '**'*) piece='.*' used=2 ;;
      '*'*) piece='[^/]*' ;;
      '['?*']'*) piece=${rest%%]*}] used=${#piece} ;;
      \\[^[:alnum:]]*) piece=${rest:0:2} used=2 ;;
      [?+]*) [[ $REPLY ]] || piece=\\$piece ;;
      [.^\$\|\(\)\{\[\\]*) piece=\\$piece ;;
    esac
    REPLY+=$piece rest=${rest:used}
  done
}
