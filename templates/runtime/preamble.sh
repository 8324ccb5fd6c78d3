# shellcheck shell=bash
# requires: runtime/core/settings

# Prints the start of a script that a job writes out of its own functions. It makes that shell plain too.
wf_print_preamble() {
  echo '{ builtin set +o allexport +o verbose +o xtrace; builtin shopt -u expand_aliases; } 2>/dev/null'
  echo "WF_SHELL_VARIABLES=(${WF_SHELL_VARIABLES[*]})"
  echo 'builtin declare -A WF_USER_VARIABLES'
  declare -f wf_{make_shell_plain,put_variables_aside,reset_options,put_functions_aside}
  echo 'WF_USER_VARIABLES=() WF_USER_FUNCTIONS= && wf_make_shell_plain'
}
