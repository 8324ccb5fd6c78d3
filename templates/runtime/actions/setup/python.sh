# shellcheck shell=bash
# requires: runtime/actions/setup/common
# if-present: runtime/container/python

wf_action_setup_python() {
  if [[ ${WF_CONTAINER-} ]]; then
    wf_lend_pythons || return
  fi
  wf_run_beside_steps wf_tool_setup_python
}

# Makes a virtual environment for each version that is asked for. The last is the default.
wf_tool_setup_python() {
  local wanted prefix version versions
  wf_tool_check_architecture architecture
  wf_in python-version
  versions=${REPLY:-$(wf_tool_python_version_file)}
  [[ $versions ]] || wf_warn 'no python-version is given, so the Python on PATH is used'

  while read -r wanted; do
    prefix=$(mktemp -d "$WF_TOOL/python-XXXX")
    wf_tool_make_python "$prefix" "$wanted" </dev/null || wf_tool_lack_python "$wanted"
    version=$(wf_tool_python_version "$prefix/bin/python")
    wf_say "Python $version is in $prefix"
    wf_in pip-version
    [[ -z $REPLY ]] || "$prefix/bin/python" -m pip install "pip==$REPLY"
    wf_in update-environment true
    [[ ${REPLY,,} == false ]] || wf_tool_announce_python "$prefix"
  done <<<"$versions"

  wf_out python-version "$version"
  wf_out python-path "$prefix/bin/python"
  wf_in cache
  [[ -z $REPLY ]] || wf_out cache-hit false
  wf_in pip-install
  [[ -z $REPLY ]] || xargs "$prefix/bin/python" -m pip install <<<"$REPLY"
}

wf_tool_lack_python() {
  local wanted=$1
  if [[ -s $WF_TOOL/missing ]]; then
    wf_die "the image has no Python $wanted, and the host has none that runs in it; use an image \
with Python, or one with glibc and give the host uv or conda"
  fi
  wf_die "found no Python $wanted with its venv module on $HOSTNAME, and neither uv nor conda \
could install it; load one with \`modules\` or \`setup\` in wf2slurm.toml"
}

wf_tool_python_version_file() {
  wf_in python-version-file
  local file=${REPLY:-.python-version} found
  [[ -f $file || $REPLY ]] || return 0
  [[ -f $file ]] || wf_die "the python-version-file $file does not exist"
  case $file in
    *.toml) found=$(wf_tool_setting "$file" '[a-z-]*python') ;;
    *.tool-versions) found=$(wf_tool_setting "$file" python) ;;
    *Pipfile) found=$(wf_tool_setting "$file" 'python_[a-z_]*version') ;;
    *) found=$(awk '/^ *[^# \r]/ { sub(/[\/\r].*/, ""); print $1 }' <"$file") ;;
  esac
  echo "$found"
}

wf_tool_announce_python() {
  local name
  wf_add_path "$1/bin"
  for name in pythonLocation Python{,2,3}_ROOT_DIR; do
    wf_export "$name" "$1"
  done
}

# wf_tool_make_python PREFIX RANGE: from a Python that is here, else with uv, else with conda.
wf_tool_make_python() {
  local version python request
  while read -r version python; do
    wf_tool_is_python "$version" "$2" || continue
    "$python" -m venv --clear "$1" || continue
    wf_tool_pose_as_system "$1"
    return 0
  done < <(wf_tool_list_pythons "$2")

  request=$(wf_tool_python_request "$2")
  if type -P uv >/dev/null && python=$(wf_tool_python_from_uv "$request"); then
    "$python" -m venv --clear "$1" && wf_tool_pose_as_system "$1"
  elif wf_conda_find conda; then
    rm -rf "$1"
    wf_tool_create "$1" "python=$request" pip
  fi
  version=$(wf_tool_python_version "$1/bin/python") && wf_tool_is_python "$version" "$2"
}

# Prints `VERSION PATH` lines, newest first. With no RANGE, they are in the order of PATH.
wf_tool_list_pythons() {
  local folders folder python version name='python3.*[0-9t]' order=(sort -srV -k '1,1')
  [[ ! $1 =~ ^(3\.[0-9]+)(\.[0-9x]+)?$ ]] || name=python${BASH_REMATCH[1]}
  [[ $1 != pypy* ]] || name=pypy3
  [[ $1 ]] || name=python3 order=(cat)
  IFS=: read -ra folders <<<"$PATH"
  folders+=(
    "${PYENV_ROOT:-$HOME/.pyenv}"/versions/*/bin
    "${UV_PYTHON_INSTALL_DIR:-$HOME/.local/share/uv/python}"/*/bin
    "$WF_CONDA/bin"
    "$WF_TOOL"/lent-*/bin
  )
  for folder in "${folders[@]}"; do
    [[ $folder != */shims ]] || continue
    for python in "$folder"/$name; do
      if [[ -x $python ]] && version=$(wf_tool_python_version "$python"); then
        echo "$version $python"
      fi
    done
  done | "${order[@]}"
}

# Prints 3.11.7, 3.13.0t for a free-threaded build, or pypy3.10.14.
wf_tool_python_version() {
  "$1" -Ec 'import sys
kind = "pypy" if hasattr(sys, "pypy_version_info") else ""
flag = "t" if "t" in getattr(sys, "abiflags", "") else ""
print("%s%d.%d.%d%s" % ((kind,) + tuple(sys.version_info[:3]) + (flag,)))' 2>/dev/null </dev/null
}

# wf_tool_is_python VERSION RANGE
wf_tool_is_python() {
  local range=${2%-dev}
  [[ ${1//[^pyt]/} == "${range//[^pyt]/}" ]] || return 1
  range=${range//[pyt]/}
  wf_tool_satisfies "${1//[pyt]/}" "${range#-}"
}

# What to ask an installer for: the version itself, or the newest series in a range.
wf_tool_python_request() {
  local minor range=${1%-dev}
  if [[ ! $range =~ ^(pypy-?)?[0-9]+\.[0-9]+(\.[0-9]+)?t?$ ]]; then
    for minor in {14..6}; do
      wf_tool_satisfies "3.$minor.99" "$range" || continue
      range=3.$minor
      break
    done
  fi
  echo "$range"
}

wf_tool_python_from_uv() {
  uv python find --no-project --system "$1" 2>/dev/null && return
  # Without the variable, uv would put a link in the user's ~/.local/bin.
  UV_PYTHON_BIN_DIR=$WF_TOOL/links uv python install "$1" >&2 &&
    uv python find --no-project --system "$1"
}

# `uv pip install --system` passes over a virtual environment, and would install into another
# Python. So this one denies being virtual when it is started as uv does that, with -I and -B.
wf_tool_pose_as_system() {
  local packages
  for packages in "$1"/lib/*/site-packages; do
    echo 'import sys; sys.flags.isolated and sys.flags.dont_write_bytecode' \
      'and setattr(sys, "base_prefix", sys.prefix)' >"$packages/wf2slurm.pth"
  done
  # Debian's Python then installs commands under local/.
  mkdir -p "$1/local"
  ln -s ../bin "$1/local/bin"
}
