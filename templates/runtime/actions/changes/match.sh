# shellcheck shell=bash
# requires: runtime/core/shell

# For each glob that has been used, the regular expressions that a path must and must not match.
declare -gA WF_GLOB_IS=() WF_GLOB_IS_NOT=()

# Goes by the rules of picomatch: `*`, `**`, `{a,b}`, `@(a|b)` and its kin.
wf_path_matches() {
  local path=$1 glob=$2
  [[ -n ${WF_GLOB_IS[$glob]-} ]] || wf_glob_compile "$glob"
  [[ $path =~ ${WF_GLOB_IS[$glob]} ]] || return 1
  [[ -z ${WF_GLOB_IS_NOT[$glob]-} || ! $path =~ ${WF_GLOB_IS_NOT[$glob]} ]]
}

# A regular expression cannot say `!(a)`, so that takes two: anything there, but not `a` there.
wf_glob_compile() {
  local written=$1 glob=${1#./} negation='^(.*)!\(([^()]*)\)(.*)$' before inner after any='*'
  if [[ $glob =~ $negation ]]; then
    before=${BASH_REMATCH[1]} inner=${BASH_REMATCH[2]} after=${BASH_REMATCH[3]}
    if [[ $inner == */* ]]; then
      any='**'
    fi
    wf_glob_to_regex "$before@($inner)$after"
    WF_GLOB_IS_NOT[$written]=$REPLY
    glob=$before$any$after
  fi
  [[ $glob != *'!('* ]] || wf_die "the pattern '$written' has more in '!(...)' than can be matched here"
  wf_glob_to_regex "$glob"
  WF_GLOB_IS[$written]=$REPLY
}

# Each turn makes a `piece` of the expression from the next `used` characters. `**` is special only
# as a whole part of a path, so the previous character counts too.
wf_glob_to_regex() {
  local rest=$1 regex='' previous=/ used piece
  local closers=('') # For each open group, the bracket that ends it and how often it repeats.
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
      ?\\?*) wf_glob_literal "${rest:1:1}" && used=2 piece=$REPLY ;;
      *)
        # What `,`, `|` and closing brackets mean depends on the group that is open.
        case ${closers[-1]:0:1}$piece in
          '},' | ')|') piece='|' ;;
          '}}' | '))') piece=${closers[-1]/\}/)} && unset 'closers[-1]' ;;
          *) wf_glob_literal "$piece" && piece=$REPLY ;;
        esac
        ;;
    esac
    regex+=$piece previous=${rest:used-1:1} rest=${rest:used}
  done
  REPLY="^($regex)\$"
}

# Sets REPLY to what matches one character as it is.
wf_glob_literal() {
  REPLY=$1
  if [[ $REPLY == [].*+?\(\)\{\}\|^\$\\[] ]]; then
    REPLY=\\$REPLY
  fi
}
