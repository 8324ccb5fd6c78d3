# shellcheck shell=bash
# requires: runtime/offline/environment runtime/offline/pull/gate runtime/offline/pull/uv runtime/offline/pull/conda
# requires: runtime/conda/guard
# if-present: runtime/offline/main runtime/offline/pull/main

# What variables alone cannot do: calls of uv and conda are kept from going past the store.

# Every bash under a step runs this. A function holds also when the step changes PATH or PYTHONPATH,
# but must not make a step believe in a program that is not there.
wf_offline_start_bash() {
  local wf_name
  # In a container, conda's own conda.sh would call the program by this path, and so past us.
  if [[ -z ${WF_CONDA_PROGRAMS-} && ${WF_CONDA_FOUND-} == /*/conda && $WF_CONDA_FOUND != *[^A-Za-z0-9_./+-]* ]]; then
    wf_name=${WF_CONDA_FOUND%/*/*}/bin/conda
    shopt -oq posix || eval "function $wf_name { wf_conda_run $wf_name \"\$@\"; }"
  fi
  if [[ ${WF_GATE-} ]]; then
    wf_gate_close
    return 0
  fi
  if type -P uv >/dev/null || { [[ $0 == *.sh && -f $0 ]] && command grep -qE 'install.* uv\b' "$0"; }; then
    for wf_name in uv uvx; do
      eval "$wf_name() { wf_offline_uv $wf_name \"\$@\"; }"
    done
  fi
  if [[ $0 == *.sh && -f $0 ]] && command grep -q PYTHONPATH= "$0"; then
    for wf_name in pip pip3; do
      eval "$wf_name() (wf_offline_load_hook; command $wf_name \"\$@\")"
    done
  fi
}

# wf_offline_uv PROGRAM ARGUMENT...
wf_offline_uv() (
  local wf_program=$1
  { set +eux; } 2>/dev/null
  if [[ $1 != */* ]] && ! wf_program=$(wf_offline_find "$1"); then
    echo "$1: command not found" >&2
    exit 127
  fi
  wf_offline_read_uv "$@"
  wf_offline_set_variables
  if [[ "${WF_UV_ACTION[*]}" == cache\ clean || "${WF_UV_ACTION[*]}" == cache\ prune ]]; then
    wf_say "uv's cache is left as it is, as it holds what was pulled"
  elif [[ $WF_REHEARSING ]]; then
    wf_gate_uv "$wf_program"
  else
    wf_offline_rewrite_git_urls
    exec "$wf_program" "${WF_UV_WORDS[@]}" "${WF_UV_COMMAND[@]}"
  fi
)

# Splits a call into uv's own WF_UV_WORDS, less those that avoid the cache, and the WF_UV_COMMAND that
# it is to run. WF_UV_ACTION has its subcommand, and WF_UV_OPERANDS its other words that are no options.
wf_offline_read_uv() {
  WF_UV_WORDS=() WF_UV_ACTION=() WF_UV_OPERANDS=()
  [[ $1 != *uvx ]] || WF_UV_ACTION=(tool run)
  shift
  while (($#)); do
    case $1 in
      -n | --no-cache | --no-cache-dir | --refresh | --cache-dir=* | --refresh-package=*) ;;
      --cache-dir | --refresh-package) shift ;;
      -*)
        WF_UV_WORDS+=("$1")
        if wf_offline_uv_takes_value "$1" && (($# > 1)); then
          WF_UV_WORDS+=("$2")
          shift
        fi
        ;;
      *)
        case ${WF_UV_ACTION[*]} in
          run | 'tool run') break ;;
          '' | pip | tool | cache | python) WF_UV_ACTION+=("$1") ;;
          *) WF_UV_OPERANDS+=("$1") ;;
        esac
        WF_UV_WORDS+=("$1")
        ;;
    esac
    shift
  done
  WF_UV_COMMAND=("$@")
}

wf_offline_uv_takes_value() {
  case $1 in
    --no-install-project | --no-project | --no-index | --all-* | --*-python-downloads | --*managed-python) false ;;
    -[bcfiprwCP] | --with | --with-* | --from | --extra | --no-extra | --*group | --*package | --*index | --*-url) true ;;
    --python | --python-* | --project | --directory | --*-file | --find-links | --*-strategy | --color) true ;;
    --*constraint* | --override* | --prerelease | --resolution | --config-setting* | --exclude-newer) true ;;
    --link-mode | --keyring-provider | --*-host | --torch-backend) true ;;
    *) false ;;
  esac
}

# Offline, uv lets git read nothing but files.
wf_offline_rewrite_git_urls() {
  local wf_start wf_folder=${WF_OFFLINE_PULL//\'/\'\\\'\'}/git wf_rules=''
  for wf_start in http:// https:// ssh://git@; do
    wf_rules+="'url.file://$wf_folder/.insteadOf=$wf_start' "
  done
  export GIT_CONFIG_PARAMETERS=$wf_rules${GIT_CONFIG_PARAMETERS:-"'protocol.file.allow=always'"}
}

# wf_offline_conda PROGRAM ARGUMENT...: every call of conda and its kin comes here.
wf_offline_conda() {
  wf_offline_set_variables
  # They cannot read each other's lists of packages.
  [[ $1 != *mamba ]] || export CONDA_PKGS_DIRS=$WF_OFFLINE_PULL/mamba
  if [[ ${2-} == clean ]]; then
    wf_say "conda's cache is left as it is, as it holds what was pulled"
  elif [[ $WF_REHEARSING ]]; then
    wf_gate_conda "$@"
  elif wf_offline_conda_installs "${@:2}"; then
    wf_offline_conda_install "$@" || wf_offline_say_not_pulled "${1##*/} failed, perhaps as what it needs"
  else
    exec "$@"
  fi
}

# With --quiet, micromamba would not say what it misses.
wf_offline_conda_install() {
  local wf_word wf_words=()
  for wf_word; do
    case $1:$wf_word in
      *mamba:-q | *mamba:--quiet) ;;
      *mamba:-qy | *mamba:-yq) wf_words+=(-y) ;;
      *) wf_words+=("$wf_word") ;;
    esac
  done
  "${wf_words[@]}"
}

wf_offline_conda_installs() {
  case "$* " in
    'create '* | 'install '* | 'update '* | 'upgrade '* | 'env create '* | 'env update '*) true ;;
    *) false ;;
  esac
}

wf_offline_say_not_pulled() {
  wf_say "error: $1 has not been pulled. On the login node, run: $WF_OFFLINE_COMMAND"
  return 1
}
