# shellcheck shell=bash
# requires: runtime/offline/pull/rules runtime/conda/guard

# wf_gate_conda PROGRAM ARGUMENT...: only an environment that the job has made is changed.
wf_gate_conda() {
  if wf_offline_conda_installs "${@:2}"; then
    if wf_gate_owns_environment "$@"; then
      wf_gate_install "$@"
    elif [[ $2 == install || $2 == up* ]]; then
      wf_gate_install "$@" --download-only
    else
      wf_gate_skip outside "$@"
    fi
    return
  fi
  case "${*:2} " in
    'run '*) wf_gate_read_wrapper 2 "$@" && wf_gate_wrap "${WF_GATE_WRAPPER[@]}" ;;
    'remove '* | 'uninstall '* | 'env remove '* | 'config '*--system* | 'config '*--env*)
      if wf_gate_owns_environment "$@"; then "$@"; else wf_gate_skip outside "$@"; fi
      ;;
    shell* | 'config '* | 'info '* | 'list '* | 'env list '* | 'search '* | -*) "$@" ;;
    *) wf_gate_skip other "$@" ;;
  esac
}

wf_gate_owns_environment() {
  local wf_word wf_last='' wf_name wf_prefix=${CONDA_PREFIX:-$1}
  wf_name=$(wf_conda_name "${@:2}")
  if [[ $wf_name && -d $WF_CONDA/envs/$wf_name ]]; then
    wf_prefix=$WF_CONDA/envs/$wf_name
  elif [[ $wf_name || " $* " == *' --system '* ]]; then
    wf_prefix=$(type -P "$1")
  fi
  for wf_word; do
    case $wf_last:$wf_word in
      -p:* | -[qy]*p:* | --prefix:*) wf_prefix=$wf_word ;;
      *:--prefix=*) wf_prefix=${wf_word#*=} ;;
    esac
    wf_last=$wf_word
  done
  wf_gate_owns "$wf_prefix"
}
