"""Every Python of an offline job loads this. It acts only on pip, and on uv's builds in `make pull`."""

import glob
import importlib.machinery
import importlib.util
import os
import sys


class PipWatcher:
    """An importer that imports nothing. It only notices that pip is about to run a command."""

    has_seen_pip = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name.startswith("pip._internal.commands.") and not self.has_seen_pip:
            self.has_seen_pip = True
            load("wf2slurm_pip", [HERE]).patch_pip()


def load(name: str, folders: "list[str]") -> "Any":
    spec = importlib.machinery.PathFinder.find_spec(name, folders)
    if spec is None or spec.loader is None:
        return None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def find_packages_put_aside() -> None:
    aside = glob.escape(os.environ["WF_OFFLINE"] + "/aside" + sys.prefix)
    for pattern in ("/lib*/*/*-packages", "/local/lib*/*/*-packages"):
        sys.path[1:1] = glob.glob(aside + pattern)


TYPE_CHECKING = False  # Importing `typing` would slow every start down.
if TYPE_CHECKING:
    from typing import Any

HERE = os.path.dirname(__file__)
if "WF_OFFLINE" in os.environ:
    sys.meta_path.insert(0, PipWatcher())
load("sitecustomize", [folder for folder in sys.path if folder != HERE])  # The one that this hides.
if os.environ.get("WF_REHEARSING"):
    find_packages_put_aside()
    load("wf2slurm_uv", [HERE]).avoid_build()
