# shellcheck shell=bash
# requires: runtime/actions/run

# These actions download a tool. Here the site provides it, and the step checks that it is there.
wf_action_setup_node() { wf_need_tool 'node --version' node-version; }
wf_action_setup_go() { wf_need_tool 'go version' go-version; }
wf_action_setup_java() { wf_need_tool 'java -version' java-version; }
wf_action_setup_ninja() { wf_need_tool 'ninja --version' version; }
wf_action_setup_cmake() { wf_need_tool 'cmake --version' cmake-version; }

wf_action_get_cmake() {
  wf_need_tool 'cmake --version' cmakeVersion
  wf_need_tool 'ninja --version' ninjaVersion
}

wf_action_sccache() {
  wf_need_tool 'sccache --version' version
  wf_export SCCACHE_PATH sccache
}

wf_action_ccache() {
  wf_in variant ccache
  [[ $REPLY == sccache ]] || REPLY=ccache
  wf_need_tool "$REPLY --version" version
}

# nvcc tells the release, such as 12.4, and not which update of it this is.
wf_action_cuda_toolkit() {
  local nvcc
  wf_in cuda
  if [[ $REPLY =~ ^[0-9]+\.[0-9]+ ]]; then REPLY=${BASH_REMATCH[0]}; fi
  wf_need_tool 'nvcc --version' cuda "$REPLY"
  nvcc=$(wf_action_run sh 'readlink -f "$(command -v nvcc)"')
  wf_export CUDA_PATH "${nvcc%/*/*}"
  wf_out CUDA_PATH "${nvcc%/*/*}"
}

wf_action_setup_mpi() {
  local found=mpich
  wf_need_tool 'mpiexec --version' version
  case $REPLY in
    *'Open MPI'* | *OpenRTE*) found=openmpi ;;
    *Intel*) found=intelmpi ;;
  esac
  wf_in mpi "$found"
  [[ $REPLY == "$found" ]] || wf_die "the step asks for $REPLY, but the job has $found"
  wf_out mpi "$found"
}

# wf_need_tool COMMAND INPUT [VERSION]: checks that the tool has the version, by default the input's.
# Sets the output of that name to its version, and REPLY to all that it printed.
wf_need_tool() {
  local command=$1 input=$2 wanted=${3-} tool=${1%% *} printed version=''
  local advice="load it with \`modules\` in the config"
  printed=$(wf_action_run sh "$command" 2>&1) || wf_die "the job has no $tool; $advice"
  if [[ $printed =~ [0-9]+(\.[0-9]+)+ ]]; then
    version=${BASH_REMATCH[0]}
  fi
  wf_in "$input"
  wanted=${wanted:-$REPLY}
  if [[ $wanted =~ ^v?([0-9]+(\.[0-9]+)*)(\.[x*])*$ ]]; then
    # Java 8 calls itself 1.8.
    [[ $version. == "${BASH_REMATCH[1]}".* || $tool$version == "java1.$wanted".* ]] ||
      wf_die "the step asks for $tool $wanted, but the job has $version; $advice"
  elif [[ -n $wanted ]]; then
    wf_warn "$tool $version stands in for '$wanted'"
  fi
  wf_say "using the site's $tool $version"
  wf_out "$input" "$version"
  REPLY=$printed
}
