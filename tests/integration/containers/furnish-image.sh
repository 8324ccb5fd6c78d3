#!/usr/bin/env bash
# furnish-image.sh ROOT CONDA: makes the unpacked test image look like a deep learning one.
# Its conda is the real one, with a base environment and a channel of its own inside the image.
# The programs that would download or train are stand-ins, which report in lines that start with @.
set -euo pipefail
cd "$1"
conda=$2

mkdir -p .singularity.d/env opt/conda/{conda-meta,envs,pkgs} opt/channel/noarch
touch opt/conda/conda-meta/history
cat >.singularity.d/env/10-image.sh <<ENV
export PATH=/opt/conda/bin:/usr/local/bin:/usr/bin:/bin LD_LIBRARY_PATH=/usr/local/nvidia/lib
export CONDA_ROOT_PREFIX=/opt/conda CONDA_CHANNELS=file:///opt/channel CONDA_OFFLINE=true
export CONDA_REPORT_ERRORS=false CONDA_SOLVER=classic CONDA_NO_PLUGINS=true CONDA_ADD_PIP_AS_PYTHON_DEPENDENCY=false
ENV
mkdir opt/conda/bin
ln -s "$conda/bin/conda" opt/conda/bin

# The packages `python` and `cmake` each hold a program of that name.
"$conda/bin/python" - <<'PYTHON'
import io, json, os, tarfile

packages = {}
for name, version in ("python", "3.9"), ("cmake", "3"):
    index = dict(name=name, version=version, build="0", build_number=0, depends=[], subdir="noarch")
    files = {"info/index.json": json.dumps(index), "info/files": f"bin/{name}", f"bin/{name}": "#!/bin/sh\n"}
    archive = f"{name}-{version}-0.tar.bz2"
    with tarfile.open(f"opt/channel/noarch/{archive}", "w:bz2") as package:
        for path, text in files.items():
            entry = tarfile.TarInfo(path)
            entry.size, entry.mode = len(text), 0o755
            package.addfile(entry, io.BytesIO(text.encode()))
    packages[archive] = dict(index, size=os.path.getsize(package.name))
with open("opt/channel/noarch/repodata.json", "w") as repodata:
    json.dump({"packages": packages}, repodata)
PYTHON

stand_in() {
  cat >"usr/local/bin/$1" <<'START'
#!/bin/bash -e
IFS=, read -ra gpus <<<"${CUDA_VISIBLE_DEVICES-}"
START
  cat >>"usr/local/bin/$1"
  chmod +x "usr/local/bin/$1"
}

stand_in pip <<'PIP'
for word; do
  [[ $last != -r ]] || { requirements=$(<"$word") && echo "@ pip reads $requirements"; }
  [[ $word != torch* ]] || printf %s "$word" >>"$CONDA_PREFIX/installed"
  [[ $word != . ]] || { mkdir -p build cmake-build && touch /usr/lib/built-package; }
  last=$word
done
PIP

stand_in yum <<'YUM'
[[ $EUID == 0 ]]
mkdir -p /opt/rh/devtoolset-10/root/usr/bin
echo "@ yum installs ${*: -1}"
YUM

stand_in python <<'TRAIN'
[[ -e /usr/lib/built-package && -e ${DATA:-/} ]]
echo "@ trained in $PWD on ${#gpus[@]} GPUs with $DATA"
TRAIN

stand_in pytest <<'PYTEST'
[[ -e /usr/lib/built-package ]]
touch .coverage
if [[ $LLAMA_PATH ]]; then
  echo "@ pytest finds $(which cmake) and" "$LLAMA_PATH"/*
else
  [[ $(which python) == "$CONDA_PREFIX/bin/python" ]]
  echo "@ pytest in $CONDA_PREFIX on ${#gpus[@]} GPUs has $(<"$CONDA_PREFIX/installed")"
fi
PYTEST

stand_in coverage <<'COVERAGE'
echo "${*: -1} 87%"
COVERAGE
