# shellcheck shell=bash
# requires: runtime/offline/installers runtime/offline/pull/rules
# if-present: runtime/offline/main runtime/offline/pull/main

# Git starts this for each repository on a server, and talks to a mirror through it.
# See gitremote-helpers(7).
wf_offline_serve_git() {
  local url=$2 request path
  path=$(wf_offline_git_path "$url")
  local mirror=$WF_OFFLINE_PULL/git/$path.git
  # shellcheck disable=SC2046 # One word for each name. Git has set these for the repository that asks.
  unset $(git rev-parse --local-env-vars | grep -v ^GIT_CONFIG) GIT_EXEC_PATH GIT_NAMESPACE
  while read -r request; do
    case $request in
      capabilities) printf 'connect\n\n' ;;
      'connect git-upload-pack')
        [[ -z $WF_REHEARSING ]] || wf_gate_mirror "$url" "$path" </dev/null >&2 || exit
        [[ -d $mirror ]] || wf_offline_say_not_pulled "the repository $path" || exit
        echo
        exec git -c uploadpack.allowAnySHA1InWant=true -c uploadpack.allowFilter=true upload-pack "$mirror"
        ;;
      connect*) wf_say "error: a job with \`offline = true\` cannot push to $path" && exit 1 ;;
      *) exit 0 ;;
    esac
  done
}

# Prints HOST/PATH, which is the same for https and ssh, and holds no password.
wf_offline_git_path() {
  local url=${1%/} path
  [[ $url == *://* ]] || url=ssh://${url/://}
  path=${url#*://}
  [[ ${path%%/*} != *@* ]] || path=${path#*@}
  path=${path%.git}
  echo "${path//..\//__/}"
}

# Legs share a mirror's objects. Each keeps the refs as they were at its own pull.
wf_gate_mirror() {
  local url=$1 path=$2
  local shared=$WF_OFFLINE_STORE/git/$path.git own=$WF_OFFLINE_PULL/git/$path.git done=$WF_OFFLINE/mirrored/$path.git
  [[ ! -e $done ]] || return 0
  wf_say "mirroring $path"
  mkdir -p "$shared"
  if ! (wf_gate_update_mirror "$url" "$shared" "$own") 9>>"$shared.lock"; then
    wf_gate_note failed "git fetch $path"
    return 1
  fi
  mkdir -p "$done"
}

wf_gate_update_mirror() {
  local url=$1 shared=$2 own=$3 head
  # The rest holds the workflow's token.
  GIT_CONFIG_PARAMETERS=${GIT_CONFIG_PARAMETERS#"$WF_GIT_RULES"}
  export GIT_CONFIG_PARAMETERS=${GIT_CONFIG_PARAMETERS# } GIT_TERMINAL_PROMPT=0
  # shellcheck disable=SC2031 # The subshell that it means is in another function.
  PATH=${PATH//"$WF_OFFLINE/git/"//nonexistent/}
  if flock 9 2>/dev/null; then
    find "$shared" -name '*.lock' -type f -exec rm -f {} + # A pull that was killed leaves these.
  fi
  git init --quiet --bare "$shared" || return
  head=$(git -C "$shared" ls-remote --symref "$url" HEAD) || return
  git -C "$shared" -c gc.auto=0 -c maintenance.auto=false fetch --quiet --prune "$url" \
    '+refs/heads/*:refs/heads/*' '+refs/tags/*:refs/tags/*' || return
  if [[ $head =~ ^ref:\ ([^[:space:]]+) ]]; then
    git -C "$shared" symbolic-ref HEAD "${BASH_REMATCH[1]}"
  fi
  rm -rf "$own"
  # For a submodule, git would refuse to read a folder.
  git -c protocol.file.allow=always clone --quiet --bare --shared "$shared" "$own"
}
