# shellcheck shell=bash
# requires: runtime/conda/commands runtime/offline/installers runtime/offline/pull/files runtime/offline/pull/gate
# requires: runtime/offline/pull/wheels
# if-present: runtime/offline/main

# Which programs run in a rehearsal. One that is skipped succeeds, and prints nothing.

# wf_gate_run [--step|--open] PROGRAM ARGUMENT...
wf_gate_run() {
  case ${1##*/} in
    --step) wf_gate_make_home && wf_gate_run "${@:2}" ;;
    --open) wf_gate_make_home && wf_gate_open "${@:2}" ;;
    exec) wf_gate_run "${@:2}"; builtin exit ;;
    command) if [[ ${2-} == -[vV] ]]; then builtin command "${@:2}"; else wf_gate_run "${@:2}"; fi ;;
    sudo) wf_gate_read_wrapper 1 "$@" && wf_gate_wrap env "${WF_GATE_SETTINGS[@]}" ;;
    env | timeout | nice | nohup | time | stdbuf | xargs)
      wf_gate_read_wrapper 1 "$@"
      wf_gate_wrap "${WF_GATE_WRAPPER[@]}"
      ;;
    bash | sh | dash) wf_gate_bash "${@:2}" ;;
    pip | pip[0-9]*) wf_gate_pip "$@" ;;
    python | python[0-9]* | pypy*) wf_gate_python "$@" ;;
    pyproject-build) wf_gate_build python3 "${@:2}" ;;
    virtualenv) wf_gate_within "${@:2}" -- wf_gate_open "$@" ;;
    uv | uvx) PATH=$PATH$(wf_offline_list_aside) wf_offline_uv "$@" ;;
    conda | mamba | micromamba) builtin command "$WF_OFFLINE/commands/conda" "$@" ;;
    git) wf_gate_git "$@" ;;
    mkdir | touch | rm | rmdir | chmod | tee | mv | cp | ln | sed | find | tail | mktemp | sort | awk) wf_gate_file_tool "$@" ;;
    cat | grep | egrep | cut | head | tr | uniq | wc | paste | rev | diff | cmp | jq | expr | seq | yes | \
      basename | dirname | realpath | readlink | ls | stat | md5sum | sha*sum | base64 | envsubst | date | \
      uname | arch | id | whoami | hostname | nproc | getconf | getopt | lsb_release | which | printenv | \
      echo | printf | pwd | test | true | false | lmod | modulecmd*) builtin command "$@" ;;
    tclsh*) if [[ ${2-} == *modulecmd* ]]; then builtin command "$@"; else wf_gate_skip other "$@"; fi ;;
    curl | wget | aria2c | apt | apt-get | yum | dnf | apk | zypper | npm | npx | yarn | cargo | go | docker | hf | \
      huggingface-cli | aws | gsutil | gh | scp | rsync | poetry | pdm | pipx | pipenv | hatch | pixi | tox | nox | \
      pre-commit | make) wf_gate_skip downloads "$@" ;;
    *) wf_gate_script "$@" ;;
  esac
}

# wf_gate_skip KIND COMMAND...
wf_gate_skip() {
  local wf_word wf_text=''
  for wf_word in "${@:2}"; do
    # The path of a program in the job's own environment would fill the line.
    [[ $wf_word != /*/bin/* ]] || wf_word=${wf_word##*/}
    wf_text+=${wf_text:+ }$wf_word
  done
  wf_gate_note "$1" "$wf_text"
  if [[ ${2##*/} == sleep ]]; then
    ((WF_GATE_SKIPPED += 50))
  else
    wf_say "skipped: ${wf_text:0:200}"
  fi
  if ((++WF_GATE_SKIPPED > 1000)); then
    wf_say 'this looks like a loop that waits for a skipped command'
    builtin exit 1
  fi
}

# The kind is `downloads`, `outside`, `unbuilt`, `unfinished`, `failed` or `other`, which is not listed.
wf_gate_note() {
  local wf_kind=$1 wf_text=${2//$'\n'/ }
  printf '%s\n' "${wf_text:0:200}" >>"$WF_OFFLINE/$wf_kind"
}

# Runs a program whose own commands the gate is not to see.
wf_gate_open() (
  wf_offline_load_hook
  # shellcheck disable=SC2030 # Only this program is to have it.
  PATH=$WF_OFFLINE/compilers:$PATH$(wf_offline_list_aside)
  export CC=cc CXX=c++
  builtin exec "$@"
)

wf_gate_install() {
  wf_gate_open "$@" && return
  wf_gate_note failed "${1##*/} ${*:2}"
  return 1
}

# wf_gate_read_wrapper COUNT WORD...: finds the command that follows COUNT words and their options.
wf_gate_read_wrapper() {
  WF_GATE_WRAPPER=("${@:2:$1}") WF_GATE_SETTINGS=()
  shift "$(($1 + 1))"
  while (($#)); do
    case ${WF_GATE_WRAPPER[0]##*/}:${WF_GATE_WRAPPER[-1]} in
      env:-[uC] | sudo:-[ug] | timeout:-s | xargs:-[adI] | *conda:-[np] | *mamba:-[np] | *:--name | *:--prefix | *:--cwd) ;;
      *) [[ $1 == [-0-9]* || $1 == *=* ]] || break ;;
    esac
    [[ $1 != [^-]*=* ]] || WF_GATE_SETTINGS+=("$1")
    WF_GATE_WRAPPER+=("$1")
    shift
  done
  WF_GATE_WRAPPED=("$@")
}

# Runs a wrapper, with the gate between it and its command.
wf_gate_wrap() {
  if [[ " $* " == *' -S'* ]]; then
    wf_gate_skip other "$@" "${WF_GATE_WRAPPED[@]}"
  else
    builtin command "$@" ${WF_GATE_WRAPPED[0]:+"$WF_OFFLINE/commands/gate"} "${WF_GATE_WRAPPED[@]}"
  fi
}

# A script for sh runs in bash too, as only that has the gate. So must no option keep it from BASH_ENV.
wf_gate_bash() (
  local wf_options=()
  while [[ ${1-} == [-+]?* ]]; do
    case $1 in
      --posix | --norc | --noprofile) ;;
      --*) wf_options+=("$1") ;;
      *[oO]) wf_options+=("${1//[ip]/e}" "${2/posix/errexit}") && shift ;;
      *) wf_options+=("${1//[ip]/e}") ;;
    esac
    shift
  done
  unset POSIXLY_CORRECT
  wf_conda_enter "${WF_OFFLINE%/*}/.conda" "${WF_CONDA_EXPECTED-}"
  wf_gate_exec_bash "${wf_options[@]}" "$@"
)

# Of the programs that have no rule, only the job's own shell scripts run.
wf_gate_script() {
  local wf_file wf_start=''
  wf_file=$(builtin type -P -- "$1") && IFS= read -rn 200 wf_start <"$wf_file"
  # Our own commands, such as srun, are scripts too.
  if [[ $wf_file != */.bin/* && $wf_file != */.container/* ]] &&
    [[ $wf_start =~ ^#!.*[/\ ](ba|da)?sh( |$) || ($wf_file == *.sh && $wf_start != '#!'*) ]] &&
    wf_gate_owns "$wf_file"; then
    wf_gate_bash "$wf_file" "${@:2}"
  else
    wf_gate_skip other "$@"
  fi
}

wf_gate_python() {
  local wf_rest=("${@:2}")
  while [[ ${wf_rest[0]-} == -[uBsq] ]]; do
    wf_rest=("${wf_rest[@]:1}")
  done
  case "${wf_rest[*]} " in
    '-m pip '* | '-mpip '*) wf_gate_pip "$@" ;;
    '-m uv '*) wf_gate_run uv "${wf_rest[@]:2}" ;;
    '-m venv '* | '-m virtualenv '*) wf_gate_within "${wf_rest[@]:2}" -- wf_gate_open "$@" ;;
    '--version ' | '-V ') builtin command "$@" ;;
    '-m build '*) wf_gate_build "$1" "${wf_rest[@]:2}" ;;
    *'-m pip '* | 'setup.py '*) wf_gate_skip downloads "$@" ;;
    *) wf_gate_skip other "$@" ;;
  esac
}

# The hook in pip itself keeps it from building, and from changing a Python that is not the job's.
wf_gate_pip() {
  case " ${*:2} " in
    *' config '*--global* | *' config '*--site*) wf_gate_skip outside "$@" ;;
    *' config '*) wf_gate_within "${XDG_CONFIG_HOME:-$HOME/.config}/pip" -- wf_gate_open "$@" ;;
    *' cache '*) wf_gate_skip other "$@" ;;
    *' install '* | *' download '* | *' wheel '*) wf_gate_install_unbuilt "$@" ;;
    *) wf_gate_open "$@" ;;
  esac
}

wf_gate_git() {
  local wf_rest=("${@:2}") wf_folder=. wf_word wf_paths=()
  while [[ ${wf_rest[0]-} == -* && ${#wf_rest[@]} -gt 1 ]]; do
    [[ ${wf_rest[0]} != -C ]] || wf_folder=${wf_rest[1]}
    [[ ${wf_rest[0]} != -[cC] ]] || wf_rest=("${wf_rest[@]:1}")
    wf_rest=("${wf_rest[@]:1}")
  done
  case ${wf_rest[0]-} in
    rev-* | ls-* | describe | log | show | diff | merge-base | version | --version) wf_gate_open "$@" ;;
    config)
      [[ " $* " != *' --global '* ]] || wf_folder=${GIT_CONFIG_GLOBAL:-$HOME/.gitconfig}
      [[ " $* " != *' --system '* ]] || wf_folder=/etc/gitconfig
      wf_gate_within "$wf_folder" -- wf_gate_open "$@"
      ;;
    clone)
      for wf_word in "${wf_rest[@]}"; do
        # A repository that exists is only read.
        [[ -e $wf_word/.git || -e $wf_word/objects ]] || wf_paths+=("$wf_word")
      done
      wf_gate_within "$wf_folder" "${wf_paths[@]}" -- wf_gate_open "$@"
      ;;
    fetch | pull | submodule | checkout | switch | reset | restore | apply | init | remote | branch | tag | clean | \
      status | sparse-checkout | cherry-pick | merge)
      if [[ " $* " == *' foreach '* ]]; then
        wf_gate_skip other "$@"
      else
        wf_gate_within "$wf_folder" "${wf_rest[@]:1}" -- wf_gate_open "$@"
      fi
      ;;
    lfs) wf_gate_skip downloads "$@" ;;
    *) wf_gate_skip other "$@" ;;
  esac
}
