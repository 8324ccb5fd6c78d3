# shellcheck shell=bash
# requires: runtime/core/shell driver/options

# Reads the files of INPUTS, VARS and SECRETS, which people write. No message may show a value.
WF_VALUES_FILE='' WF_VALUES_LINES=() WF_VALUES_NUMBER=0
WF_UNREAD= # What is left of the line in hand.
declare -A WF_EARLIER_VALUES=()

# Calls a function with the name and value of each entry in the file that an option names. If the
# value has quotes or a comment in it, a third argument is the value without them.
read_entries_option() {
  local option=$1 take=$2 line
  [[ ${WF_OPTIONS[$option]-} ]] || return 0
  read_option_file "$option"
  mapfile -t WF_VALUES_LINES < <(printf '%s\n' "$REPLY")
  WF_VALUES_FILE=$option=${WF_OPTIONS[$option]} WF_VALUES_NUMBER=0 WF_EARLIER_VALUES=()
  while take_line; do
    read -r line <<<"$WF_UNREAD"
    if [[ -z $line || $line == '#'* ]]; then
      continue
    elif [[ $line == export[[:blank:]]* ]]; then
      read_export "$take"
    elif [[ $line =~ ^([^=\<[:blank:]]+)= ]]; then
      read_plain_entry "$take" "${BASH_REMATCH[1]}" "${line:${#BASH_REMATCH[0]}}"
    elif [[ $line =~ ^([^=\<[:blank:]]+)\<\<(.+) ]]; then
      read_long_entry "$take" "${BASH_REMATCH[@]:1}"
    elif [[ $line == ?*=* ]]; then
      refuse_line 'has no plain name; write NAME=value, with no blank around the ='
    else
      refuse_line 'is neither NAME=value nor NAME<<END'
    fi
  done
}

take_line() {
  ((WF_VALUES_NUMBER < ${#WF_VALUES_LINES[@]})) || return
  WF_UNREAD=${WF_VALUES_LINES[WF_VALUES_NUMBER++]}
}

refuse_line() { wf_die "line $WF_VALUES_NUMBER of $WF_VALUES_FILE $1"; }

give_entry() {
  local take=$1 name=$2 value=$3
  WF_EARLIER_VALUES[$name]=$value
  "$take" "${@:2}"
}

# The value is taken as it stands, as in $GITHUB_ENV.
read_plain_entry() {
  local take=$1 name=$2 value=$3 meant=$3 extra=''
  if [[ $value =~ ^\ *\"(.*)\"[[:blank:]]+#|^\ *\'(.*)\'[[:blank:]]+#|^\ *\"(.*)\"$|^\ *\'(.*)\'$ ]]; then
    printf -v meant %s "${BASH_REMATCH[@]:1}"
    extra='its quotes'
  elif [[ $value == *[[:blank:]]'#'* ]]; then
    read -r meant <<<"${value%%[[:blank:]]#*}"
    extra='what looks like a comment'
  fi
  if [[ $extra ]]; then
    wf_warn "the value of $name in $WF_VALUES_FILE includes $extra; start the line with \`export\` to have it read \
as a shell would, or write $name<<END if that is meant"
  fi
  give_entry "$take" "$name" "$value" ${extra:+"$meant"}
}

read_long_entry() {
  local take=$1 name=$2 marker=$3 value=''
  while take_line; do
    if [[ $WF_UNREAD == "$marker"* && ${WF_UNREAD:${#marker}} != *[^[:blank:]]* ]]; then
      give_entry "$take" "$name" "${value%$'\n'}"
      return
    fi
    value+=$WF_UNREAD$'\n'
  done
  wf_die "the value of $name in $WF_VALUES_FILE never ends: no line is its marker, '$marker'"
}

# Like a shell, this expands all of a line's values before it assigns any.
read_export() {
  local take=$1 name entries=() i
  WF_UNREAD=${WF_UNREAD#*export}
  while consume '[[:blank:]]+([A-Za-z_][A-Za-z0-9_-]*)'; do
    name=${BASH_REMATCH[1]}
    if consume '='; then
      read_shell_word
      entries+=("$name" "$REPLY")
    elif [[ -z ${WF_EARLIER_VALUES[$name]+set} ]]; then
      refuse_line 'exports a name that has no value; write NAME=value, and quote a value that has blanks'
    fi
  done
  consume '[[:blank:]]*;?([[:blank:]]+#.*|[[:blank:]]*)$' || refuse_line 'is more than an `export`; quote its value'
  for ((i = 0; i < ${#entries[@]}; i += 2)); do
    give_entry "$take" "${entries[@]:i:2}"
  done
}

# Drops the start of WF_UNREAD if it matches, and leaves the groups in BASH_REMATCH.
consume() {
  local pattern="^$1"
  [[ $WF_UNREAD =~ $pattern ]] && WF_UNREAD=${WF_UNREAD:${#BASH_REMATCH[0]}}
}

# Sets REPLY to one word of a shell, which may go on over several lines.
read_shell_word() {
  local word quote='' plain escaped
  read_tilde
  word=$REPLY
  while :; do
    case $quote in
      '') plain="[^[:blank:]'\"\\\$\`:;&|<>()]+" escaped=. ;;
      \") plain='[^"\$`]+' escaped='["\$`]' ;;
      \') plain="[^']+" ;;
    esac
    if consume "($plain)" || consume "\\\\($escaped)" || consume '(\\.)'; then
      word+=${BASH_REMATCH[1]}
    elif consume :; then
      read_tilde
      word+=:$REPLY
    elif consume '\\$'; then
      take_line || break
    elif consume "['\"]"; then
      quote=${BASH_REMATCH[0]#"$quote"} # It opens one, or closes the one that is open.
    elif [[ $WF_UNREAD == [\$\`]* ]]; then
      read_expansion "$quote"
      word+=$REPLY
    elif [[ $quote ]] && take_line; then
      word+=$'\n'
    else
      break
    fi
  done
  [[ -z $quote ]] || refuse_line 'ends inside a quote'
  REPLY=$word
}

read_tilde() {
  REPLY=
  if [[ $WF_UNREAD =~ ^~([/:\;[:blank:]]|$) ]]; then
    REPLY=$HOME WF_UNREAD=${WF_UNREAD:1}
  fi
}

# Only variables are expanded. One that is not set is more likely a part of a password.
read_expansion() {
  local quote=$1 name advice="put the value in single quotes to keep it as it is"
  if consume '\$([A-Za-z_][A-Za-z0-9_]*)' || consume '\$\{([A-Za-z_][A-Za-z0-9_]*)\}'; then
    name=${BASH_REMATCH[1]}
    REPLY=${WF_EARLIER_VALUES[$name]-$(printenv "$name")} || refuse_line "reads a variable that is not set; $advice"
  elif [[ ${WF_UNREAD:0:2} =~ ^\$[[:blank:]%^\&+=/.,:~]?$ || $quote${WF_UNREAD:0:2} == \"\$[\"\'] ]]; then
    REPLY=\$ WF_UNREAD=${WF_UNREAD:1}
  else
    refuse_line "has a command or an expansion other than \$NAME, which is not carried out; $advice"
  fi
}
