# shellcheck shell=bash
# requires: runtime/offline/store
# if-present: runtime/offline/main runtime/offline/pull/main

# The functions here run where the step does, so they keep to what dash can read.

wf_offline_enter() {
  local wf_name
  wf_offline_set_variables
  command -v bash >/dev/null || return 0
  wf_offline_route_git
  [ -z "$WF_REHEARSING" ] || PATH=$PATH$(wf_offline_list_aside)
  for wf_name in uv uvx; do
    if command -v "$wf_name" >/dev/null; then
      ln -sf "../commands/$wf_name" "$WF_OFFLINE/bin"
    fi
  done
  export PATH="$WF_OFFLINE/bin:$PATH" WF_CONDA_THROUGH="$WF_OFFLINE/commands/conda"
}

# These win over the workflow's own, which would lead past the store.
wf_offline_set_variables() {
  wf_offline_load_hook
  unset UV_NO_CACHE UV_REFRESH
  export PIP_DISABLE_PIP_VERSION_CHECK=1 UV_NO_GITHUB_FAST_PATH=1 WF2SLURM_DATA="$WF_OFFLINE_STORE/data"
  export UV_CACHE_DIR="$WF_OFFLINE_PULL/uv" UV_PYTHON_INSTALL_DIR="$WF_OFFLINE_LEG/uv-python"
  export CONDA_PKGS_DIRS="$WF_OFFLINE_PULL/conda"
  if [ -n "$WF_OFFLINE_MODELS" ]; then
    export HF_HUB_CACHE="$WF_OFFLINE_STORE/huggingface/hub" HF_DATASETS_CACHE="$WF_OFFLINE_STORE/huggingface/datasets"
  fi
  if [ -n "$WF_REHEARSING" ]; then
    export PIP_NO_CACHE_DIR=1 HF_XET_CACHE="$WF_OFFLINE/tmp/xet"
    return
  fi
  export UV_OFFLINE=1 CONDA_OFFLINE=true MAMBA_OFFLINE=true HF_HUB_OFFLINE=1 HF_DATASETS_OFFLINE=1
  # With links, a job that edits an installed file would change the store.
  export UV_LINK_MODE=copy CONDA_ALWAYS_COPY=true MAMBA_ALWAYS_COPY=true
}

wf_offline_load_hook() {
  case ${PYTHONPATH-}: in
    "$WF_OFFLINE/python":*) ;;
    *) export PYTHONPATH="$WF_OFFLINE/python${PYTHONPATH:+:$PYTHONPATH}" ;;
  esac
}

# Prints more of PATH: the commands that a rehearsal has put aside, as their Python is not the job's.
wf_offline_list_aside() {
  command find "$WF_OFFLINE/aside" -name '*-packages' -prune -o -name bin -printf ':%p' 2>/dev/null || true
}

# Prints the path of a program, and passes over our own stand-in for it.
wf_offline_find() {
  local wf_name="$1" wf_rest="$PATH:" wf_file
  while [ -n "$wf_rest" ]; do
    wf_file=${wf_rest%%:*}/$wf_name
    wf_rest=${wf_rest#*:}
    if [ -f "$wf_file" ] && [ -x "$wf_file" ] && ! [ "$wf_file" -ef "$WF_OFFLINE/commands/$wf_name" ]; then
      echo "$wf_file"
      return 0
    fi
  done
  return 1
}

# Git gets a folder of its own programs, in which ours replaces those that reach a server.
wf_offline_route_git() {
  local wf_own wf_folder wf_name wf_rules
  wf_own=$(unset GIT_EXEC_PATH && git --exec-path 2>/dev/null) || return 0
  # The host's git and the container's may have one path.
  wf_folder=$WF_OFFLINE/git/$(git version | tr -c 'A-Za-z0-9.' -)$wf_own
  if [ ! -d "$wf_folder" ]; then
    mkdir -p "$wf_folder"
    ln -s "$wf_own"/* "$wf_folder"
    for wf_name in http https wf2slurm; do
      ln -sf "$WF_OFFLINE/commands/git-remote" "$wf_folder/git-remote-$wf_name"
    done
  fi
  # ssh has no such program, so its URLs are rewritten to name one.
  wf_rules="'url.wf2slurm::git@.insteadOf=git@' 'url.wf2slurm::ssh://.insteadOf=ssh://'"
  export GIT_EXEC_PATH="$wf_folder" WF_GIT_RULES="$wf_rules 'protocol.wf2slurm.allow=always'"
  case ${GIT_CONFIG_PARAMETERS-} in
    *"$WF_GIT_RULES"*) ;;
    *) export GIT_CONFIG_PARAMETERS="$WF_GIT_RULES${GIT_CONFIG_PARAMETERS:+ $GIT_CONFIG_PARAMETERS}" ;;
  esac
}
