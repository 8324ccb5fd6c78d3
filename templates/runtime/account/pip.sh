# shellcheck shell=bash
# requires: runtime/account/export runtime/host-path

# `pip config` writes under XDG_CONFIG_HOME, and to no file that a variable names. So the job gets a
# folder with a copy of pip's file, and links to the settings of every other program.
wf_own_pip_settings() {
  local own=$WF_TEMP/.config users entry
  wf_host_path \~/.config
  users=$REPLY
  [[ $WF_CONTAINER ]] || users=${XDG_CONFIG_HOME:-$users}
  mkdir -p "$own/pip"
  [[ ! -f $users/pip/pip.conf ]] || cat "$users/pip/pip.conf" >"$own/pip/pip.conf"
  for entry in "$users"/{,.}*; do
    if [[ -e $entry && ! -e $own/${entry##*/} ]]; then
      wf_inside "$entry"
      ln -s "$REPLY" "$own"
    fi
  done
  wf_export_to_steps XDG_CONFIG_HOME "$own"
}
