# shellcheck shell=bash

# What a checkout works with. The code for some inputs changes it.
#   repository, url   OWNER/NAME, and the URL that becomes `origin`
#   server            the URL to which the token is sent
#   source            the git directory or URL that is read
#   commit, ref       what is checked out; `ref` is empty for a bare commit
#   depth             0 for all history
#   reused            set if the folder held this repository already
declare -gA WF_CHECKOUT=()
WF_CHECKOUT_CONFIG=(-c gc.auto=0)

wf_checkout_set() { WF_CHECKOUT[$1]=$2; }
wf_checkout_configure() { WF_CHECKOUT_CONFIG+=(-c "$1"); }

# For the commands that may reach a server.
wf_checkout_git() { git "${WF_CHECKOUT_CONFIG[@]}" "$@"; }
