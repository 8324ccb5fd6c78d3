"""A package index and a conda channel for the tests, whose packages each hold one module.

index.py FOLDER serve                        prints its URL, and lists each download in FOLDER/downloads
index.py FOLDER release NAME VERSION NEED... publishes one more package
"""

import functools
import hashlib
import http.server
import io
import json
import sys
import tarfile
import time
import zipfile
from pathlib import Path

# It leaves a mark if it builds, and its module tells whether the machine had a GPU.
BACKEND = """
import os, pathlib, tomllib, zipfile

def describe():
    project = tomllib.loads(pathlib.Path("pyproject.toml").read_text())["project"]
    lines = ["Metadata-Version: 2.1", "Name: " + project["name"], "Version: 1.0"]
    lines += ["Requires-Dist: " + need for need in project["dependencies"]]
    return project["name"], project["name"] + "-1.0.dist-info", "\\n".join(lines) + "\\n"

def prepare_metadata_for_build_wheel(folder, config_settings=None):
    _, info, metadata = describe()
    pathlib.Path(folder, info).mkdir()
    pathlib.Path(folder, info, "METADATA").write_text(metadata)
    return info

def build_wheel(folder, config_settings=None, metadata_directory=None):
    name, info, metadata = describe()
    with open(os.environ.get("TRACE", os.devnull), "a") as trace:
        print("built", name, file=trace)
    file = name + "-1.0-py3-none-any.whl"
    with zipfile.ZipFile(pathlib.Path(folder, file), "w") as wheel:
        wheel.writestr(name + ".py", "VERSION = 'built'")
        wheel.writestr(info + "/METADATA", metadata)
        wheel.writestr(info + "/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr(info + "/RECORD", "")
    return file

build_editable = build_wheel
"""

SOURCE = """
[project]
name = "source"
version = "1.0"
dependencies = ["extra"]
[build-system]
requires = ["backend"]
build-backend = "backend"
"""


def write_tar(archive: tarfile.TarFile, files: dict[str, str]) -> None:
    with archive:
        for path, text in files.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))


def add_wheel(index: Path, name: str, version: str, needs: list[str], code: str) -> None:
    (index / name).mkdir(parents=True, exist_ok=True)
    info = f"{name}-{version}.dist-info"
    requires = "".join(f"Requires-Dist: {need}\n" for need in needs)
    with zipfile.ZipFile(index / name / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}.py", code)
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{requires}")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "".join(f"{path},,\n" for path in wheel.namelist()))


def add_conda_package(channel: Path, name: str, version: str, needs: list[str], code: str) -> None:
    channel.mkdir(parents=True, exist_ok=True)
    package, listing = channel / f"{name}-{version}-0.tar.bz2", channel / "repodata.json"
    entry = {"name": name, "version": version, "build": "0", "build_number": 0, "depends": needs, "subdir": "noarch"}
    files = {"info/index.json": json.dumps(entry), "info/files": f"{name}.py", f"{name}.py": code}
    write_tar(tarfile.open(package, "w:bz2"), files)
    content = package.read_bytes()
    entry.update(size=len(content), md5=hashlib.md5(content).hexdigest(), sha256=hashlib.sha256(content).hexdigest())
    packages = json.loads(listing.read_text())["packages"] if listing.exists() else {}
    listing.write_text(json.dumps({"info": {"subdir": "noarch"}, "packages": {**packages, package.name: entry}}))


def release(folder: Path, name: str, version: str, *needs: str) -> None:
    add_wheel(folder / "simple", name, version, list(needs), f"VERSION = {version!r}")
    add_conda_package(folder / "conda/noarch", name, version, list(needs), f"VERSION = {version!r}")


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        """While FOLDER/stalled exists, a download of a wheel stops after its first byte."""
        stalled = Path(self.directory, "stalled")
        if stalled.exists() and self.path.endswith(".whl"):
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 1000\r\n\r\nP")
            stalled.write_text(self.path)
            while stalled.exists():
                time.sleep(0.05)
        else:
            super().do_GET()

    def log_request(self, code: object = "", size: object = "") -> None:
        if self.command == "GET" and code == 200 and self.path.endswith((".whl", ".gz", ".bz2", ".pack")):
            with Path(self.directory, "downloads").open("a") as downloads:
                print(self.path.rpartition("/")[2], file=downloads)


def serve(folder: Path) -> None:
    release(folder, "top", "1.0", "leaf")
    for name in ("leaf", "extra", "late"):
        release(folder, name, "1.0")
    add_wheel(folder / "simple", "backend", "1.0", [], BACKEND)
    add_wheel(folder / "other", "leaf", "1.0", [], "VERSION = 'other'")
    (folder / "simple/source").mkdir()
    write_tar(tarfile.open(folder / "simple/source/source-1.0.tar.gz", "w:gz"), {"source-1.0/pyproject.toml": SOURCE})
    (folder / "downloads").touch()
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=str(folder)))
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    if sys.argv[2] == "serve":
        serve(Path(sys.argv[1]))
    else:
        release(Path(sys.argv[1]), *sys.argv[3:])
