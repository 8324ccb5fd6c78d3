# shellcheck shell=bash
# requires: runtime/core/current runtime/core/workspace
# if-present: runtime/copy

# Sets REPLY to the folder of an action that the repository holds.
wf_find_action() {
  local path=$1 folder file
  if [[ ${WF_STEP[copy]-} ]]; then
    wf_copy_action "$path" "${WF_STEP[root]-}"
    return
  fi
  folder=$WF_WORKSPACE/${path#./}
  folder=${folder%/}
  file=$folder/action.yml
  [[ -e $file ]] || file=$folder/action.yaml
  if [[ ! -e $file ]]; then
    wf_error "there is no action.yml in $folder; does actions/checkout run before this step?"
    return 1
  elif wf_action_has_changed "$file" "${WF_STEP[from]:-$path}"; then
    wf_error "an earlier step has changed $path/${file##*/}, but this script was built from the committed one"
    return 1
  fi
  REPLY=$folder
}

# GitHub reads an action's file when its step starts, and not again for its post step.
wf_action_has_changed() {
  local file=$1 folder=${2%.} built now
  [[ ! -L $file && ${WF_STEP[main]-main} != "${WF_STEP[post]-}" ]] || return 1
  folder=$WF_COMMIT:${folder:+$folder/}
  built=$(git --git-dir="$WF_SOURCE" cat-file blob "${folder}action.yml" 2>/dev/null ||
    git --git-dir="$WF_SOURCE" cat-file blob "${folder}action.yaml" 2>/dev/null) || return
  now=$(<"$file")
  [[ ${now//$'\r'/} != "${built//$'\r'/}" ]]
}
