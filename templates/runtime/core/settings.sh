# shellcheck shell=bash

# Our code runs in a plain bash. The user's settings are put aside, and given back to the user's
# own commands. This comes first, as some of them change how bash reads the rest of a script.
{ builtin set +o allexport +o verbose +o xtrace; builtin shopt -u expand_aliases; } 2>/dev/null

if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 404)); then
  echo "wf2slurm: error: bash 4.4 or newer is needed, and this is $BASH_VERSION" >&2
  exit 1
fi

WF_SHELL_VARIABLES=(BASH_COMPAT CDPATH EXECIGNORE FUNCNEST GLOBIGNORE LC_ALL POSIXLY_CORRECT TMOUT)
builtin declare -A WF_USER_VARIABLES
WF_USER_VARIABLES=() WF_USER_FUNCTIONS=''

# A user's function may have a builtin's name, so until they are aside each call says `builtin`.
wf_make_shell_plain() {
  IFS=$' \t\n'
  wf_put_variables_aside
  wf_reset_options
  wf_put_functions_aside
  export -n SHELLOPTS BASHOPTS
  LC_ALL=C # Lengths and patterns count bytes.
} 2>/dev/null

wf_put_variables_aside() {
  builtin local wf_name
  for wf_name in "${WF_SHELL_VARIABLES[@]}"; do
    if [[ -v $wf_name && ${!wf_name@a} == *x* ]]; then
      WF_USER_VARIABLES[$wf_name]=${!wf_name}
    fi
    builtin unset -v "$wf_name" || builtin true # It may be read-only.
  done
}

# shellcheck disable=SC2086 # One word for each option.
wf_reset_options() {
  builtin local wf_options="${SHELLOPTS/privileged/}"
  builtin shopt -uo ${wf_options//:/ }
  builtin shopt -u ${BASHOPTS//:/ }
  builtin shopt -so braceexpand hashall interactive-comments
  builtin shopt -s extquote globasciiranges globskipdots interactive_comments sourcepath
}

# shellcheck disable=SC2086 # One word for each name.
wf_put_functions_aside() {
  builtin local wf_ours='@(wf_*|about|job)' wf_names wf_exports
  builtin export -fn about job
  builtin shopt -s extglob
  if builtin compgen -A function -X "$wf_ours" >/dev/null; then
    wf_names=$(builtin compgen -A function -X "$wf_ours")
    wf_exports=$(builtin declare -Fx)
    WF_USER_FUNCTIONS+=$(builtin declare -f $wf_names)$'\n'${wf_exports//declare -/builtin declare -}$'\n'
    builtin unset -f $wf_names
  fi
  shopt -u extglob
}

# Gives the user's functions and variables back. Bash's options stay plain, as on a runner.
wf_restore_shell() {
  local wf_name
  if [[ $WF_USER_FUNCTIONS ]]; then
    shopt -s extglob # A function that uses it could not be read without it.
    eval "$WF_USER_FUNCTIONS"
    builtin shopt -u extglob
  fi
  for wf_name in "${!WF_USER_VARIABLES[@]}"; do
    builtin export "$wf_name=${WF_USER_VARIABLES[$wf_name]}" 2>/dev/null
  done
  WF_USER_FUNCTIONS='' WF_USER_VARIABLES=()
}

wf_exec_as_user() {
  [[ -z $WF_USER_FUNCTIONS${!WF_USER_VARIABLES[*]} ]] || wf_restore_shell
  builtin exec "$@"
}

wf_set_user_functions() { WF_USER_FUNCTIONS=$1; }

# Exports a variable. One that bash itself would obey waits for wf_restore_shell.
wf_export_for_user() {
  local wf_name=$1 wf_value=$2
  if [[ " ${WF_SHELL_VARIABLES[*]} " == *" $wf_name "* ]]; then
    WF_USER_VARIABLES[$wf_name]=$wf_value
  else
    export "$wf_name=$wf_value"
  fi
}

builtin unset CDPATH # It would lead a step's `cd` out of the workspace.
builtin trap - DEBUG ERR RETURN
wf_make_shell_plain
