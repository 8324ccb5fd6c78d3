# shellcheck shell=bash

declare -gA WF_GLOB_IS=() WF_GLOB_IS_NOT=()

# wf_path_matches PATH GLOB, by the rules of picomatch: `*`, `**`, `{a,b}`, `@(a|b)` and its kin.
wf_path_matches() {
  [[ -n ${WF_GLOB_IS[$2]-} ]] || wf_glob_compile "$2"
  [[ $1 =~ ${WF_GLOB_IS[$2]} ]] || return 1
  [[ -z ${WF_GLOB_IS_NOT[$2]-} || ! $1 =~ ${WF_GLOB_IS_NOT[$2]} ]]
}

# A regular expression cannot say `!(a)`, so that takes two: anything there, but not `a` there.
wf_glob_compile() {
  local glob=${1#./} negation='^(.*)!\(([^()]*)\)(.*)$' before inner after any='*'
  if [[ $glob =~ $negation ]]; then
    before=${BASH_REMATCH[1]} inner=${BASH_REMATCH[2]} after=${BASH_REMATCH[3]}
    [[ $inner != */* ]] || any='**'
    wf_glob_to_regex "$before@($inner)$after"
    WF_GLOB_IS_NOT[$1]=$REPLY
    glob=$before$any$after
  fi
  [[ $glob != *'!('* ]] || wf_die "the pattern '$1' has more in '!(...)' than can be matched here"
  wf_glob_to_regex "$glob"
  WF_GLOB_IS[$1]=$REPLY
}

wf_glob_to_regex() {
  local rest=$1 regex='' previous=/ used piece
  local -a closers=('')
  while [[ -n $rest ]]; do
    used=1 piece=${rest:0:1}
    case $previous$rest/ in
      [/\(\|\{,]'**/'?*) used=3 piece='(.*/)?' ;;
      ?'/**'[/\)\|\},]*) used=3 piece='(/.*)?' ;;
      [/\(\|\{,]'**'[/\)\|\},]* | '/**.'*) used=2 piece='.*' ;;
      ?[@?*+]\(*) used=2 closers+=(")${piece#@}") piece='(' ;;
      ?\(*\)*) closers+=(')') ;;
      ?\{*,*\}*) closers+=('}') piece='(' ;;
      ?\**) piece='[^/]*' ;;
      ?\?*) piece='[^/]' ;;
      ?\[?*\]*) piece=${rest%%]*}] used=${#piece} piece=${piece/#\[!/[^} ;;
      ?\\?*) used=2 && wf_glob_literal "${rest:1:1}" ;;
      *) wf_glob_punctuation ;;
    esac
    regex+=$piece previous=${rest:used-1:1} rest=${rest:used}
  done
  REPLY="^($regex)\$"
}

# What `,`, `|` and closing brackets mean depends on the group that is open.
wf_glob_punctuation() {
  case ${closers[-1]:0:1}$piece in
    '},' | ')|') piece='|' ;;
    '}}' | '))')
      piece=${closers[-1]/\}/)}
      unset 'closers[-1]'
      ;;
    *) wf_glob_literal "$piece" ;;
  esac
}

wf_glob_literal() {
  piece=$1
  [[ $1 != [].*+?\(\)\{\}\|^\$\\[] ]] || piece=\\$1
}
