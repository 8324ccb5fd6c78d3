# shellcheck shell=bash
# requires: runtime/account/export runtime/host-path

# Sends `git config --global` to a file of the job's, which starts as a copy of the user's.
wf_own_git_settings() {
  local copy=$WF_TEMP/.gitconfig file files
  wf_host_path \~
  files=("$REPLY/.config/git/config" "$REPLY/.gitconfig")
  if [[ -z $WF_CONTAINER ]]; then
    files[0]=${XDG_CONFIG_HOME:-$REPLY/.config}/git/config
    [[ -z ${GIT_CONFIG_GLOBAL+set} ]] || files=("$GIT_CONFIG_GLOBAL")
    [[ ! $(git version) =~ \ (1\.|2\.([12]?[0-9]|3[01])\.) ]] ||
      wf_warn "this git is older than 2.32, so \`git config --global\` changes ${files[-1]} for good"
  fi
  for file in "${files[@]}"; do
    [[ ! -f $file ]] || wf_print_git_settings "$file"
  done >"$copy"
  wf_export_to_steps GIT_CONFIG_GLOBAL "$copy"
}

# Git looks for a file that is included by a relative path beside the one that includes it.
wf_print_git_settings() {
  local file=$1 folder
  wf_inside "${file%/*}"
  folder=$REPLY awk '
    /^[ \t]*\[/ { includes = tolower($0) ~ /^[ \t]*\[include/ }
    includes && match(tolower($0), /path[ \t]*=[ \t]*"?[^ \t"\/~]/) {
      $0 = substr($0, 1, RSTART + RLENGTH - 2) ENVIRON["folder"] "/" substr($0, RSTART + RLENGTH - 1)
    }
    { print }' <"$file"
}
