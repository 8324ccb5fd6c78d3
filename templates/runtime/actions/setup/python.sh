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
    wf_tool_make_python "$wanted" </dev/null || wf_tool_lack_python "$wanted"
    prefix=$REPLY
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
    *.toml)
      # As in the real action, Poetry's key counts only in a file that has no [project].
      if [[ $'\n'$(wf_tool_toml_keys "$file") == *$'\n'project.* ]]; then
        found=$(wf_tool_toml "$file" project.requires-python)
      else
        found=$(wf_tool_toml "$file" tool.poetry.dependencies.python)
      fi
      ;;
    *.tool-versions) found=$(wf_tool_setting "$file" python) ;;
    *Pipfile)
      found=$(wf_tool_toml "$file" requires.python_full_version)
      found=${found:-$(wf_tool_toml "$file" requires.python_version)}
      ;;
    *) found=$(awk '/^ *[^# \r]/ { sub(/[\/\r].*/, ""); print $1 }' <"$file") ;;
  esac
  echo "$found"
}

wf_tool_announce_python() {
  local prefix=$1 name
  wf_add_path "$prefix/bin"
  for name in pythonLocation Python{,2,3}_ROOT_DIR; do
    wf_export "$name" "$prefix"
  done
  # The real action replaces this one, but here it has the site's modules in it.
  wf_export PKG_CONFIG_PATH "$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
  # A conda environment's other libraries would hide the machine's.
  if [[ ! -d $prefix/conda-meta ]] && compgen -G "$prefix/lib/libpython*.so*" >/dev/null; then
    wf_export LD_LIBRARY_PATH "$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
  fi
}

# wf_tool_make_python RANGE: from a Python that is here, else with uv, else with conda. Sets REPLY to
# its prefix.
wf_tool_make_python() {
  local range=$1 version python request prefix
  while read -r version python; do
    if wf_tool_is_python "$version" "$range" && wf_tool_make_venv "$python"; then
      return 0
    fi
  done < <(wf_tool_list_pythons "$range")

  request=$(wf_tool_python_request "$range")
  if type -P uv >/dev/null && python=$(wf_tool_python_from_uv "$request"); then
    wf_tool_make_venv "$python" && prefix=$REPLY || return
  elif wf_conda_find conda; then
    prefix=$(wf_tool_python_prefix "conda-$request")
    [[ -x $prefix/bin/python ]] || wf_tool_create "$prefix" "python=$request" pip
  else
    return 1
  fi
  version=$(wf_tool_python_version "$prefix/bin/python") && wf_tool_is_python "$version" "$range" && REPLY=$prefix
}

# Workflows cache this folder, and make it a part of the key.
wf_tool_python_prefix() { echo "$WF_TOOL_CACHE/Python/${1//[^A-Za-z0-9.-]/_}/${HOSTTYPE/x86_64/x64}"; }

# Sets REPLY to its prefix. As on GitHub, a later step that asks for the same Python finds its packages.
wf_tool_make_venv() {
  local python=$1 version prefix
  version=$(wf_tool_python_version "$python")
  prefix=$(wf_tool_python_prefix "$version")
  if [[ ! -x $prefix/bin/python || ! -L $prefix/local/bin ]]; then
    "$python" -m venv --clear "$prefix" || return
    wf_tool_complete_venv "$prefix"
    wf_tool_pose_as_system "$prefix"
  fi
  REPLY=$prefix
}

# A virtual environment lacks what C code is built with, so the machine's Python would answer for it.
wf_tool_complete_venv() {
  local prefix=$1 series flags base headers libraries packages name file
  { read -r series flags && read -r base && read -r headers && read -r libraries; } < <(
    "$prefix/bin/python" -Ec 'import sys, sysconfig
print(sysconfig.get_python_version(), sys.abiflags)
print(sys.base_prefix, sysconfig.get_paths()["include"], sysconfig.get_config_var("LIBDIR"), sep="\n")'
  ) || return 0
  # An installation that was moved still names the folder that it was built for.
  [[ $libraries == "$base"/* ]] || libraries=$base/lib
  packages=$prefix/lib/pkgconfig
  mkdir -p "$packages" "$prefix/include"

  for name in python{,3,"$series"}-config; do
    wf_tool_print_python_config "$base/bin/python$series$flags-config" "$series" >"$prefix/bin/$name"
    chmod +x "$prefix/bin/$name"
  done
  rmdir "$prefix/include/${headers##*/}" 2>/dev/null || true
  wf_tool_link_if_there "$headers" "$prefix/include/${headers##*/}"
  for file in "$libraries/libpython$series$flags".so*; do
    wf_tool_link_if_there "$file" "$prefix/lib/${file##*/}"
  done
  for name in '' -embed; do
    file=$libraries/pkgconfig/python-$series$name.pc
    wf_tool_link_if_there "$file" "$packages/${file##*/}"
    wf_tool_link_if_there "$file" "$packages/python3$name.pc"
  done
}

wf_tool_link_if_there() { [[ ! -e $1 || -e $2 ]] || ln -s "$1" "$2"; }

# A link would not do, as the real one takes the folder that it is called from for its prefix.
wf_tool_print_python_config() {
  local real=$1 series=$2
  echo '#!/bin/sh'
  if [[ -x $real ]]; then
    echo "exec ${real@Q} \"\$@\""
  else
    echo "echo 'wf2slurm: error: this Python $series is installed without python3-config' >&2; exit 127"
  fi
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
    "${WF_TOOL_CACHE-}"/lent-*/bin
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
