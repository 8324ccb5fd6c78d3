"""In `make pull`, answers uv's call for a build with a wheel that has metadata and nothing else.

uv then goes on to fetch all that the package needs. The pull removes such wheels as it ends.
"""

import os
import re
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BUILD = re.compile(r"\bbackend\.(build_wheel|build_editable)\(")


def avoid_build() -> None:
    """uv starts a build as `python -c SCRIPT`. This runs a changed script in its place."""
    with open("/proc/self/cmdline", "rb") as file:
        words = os.fsdecode(file.read()).split("\0")
    if len(words) < 3 or words[1] != "-c" or not BUILD.search(words[2]):
        return
    script = BUILD.sub(r"build_empty_wheel(backend, backend.\1, ", words[2])
    status = 0
    try:
        exec(script, {"__name__": "__main__", "build_empty_wheel": build_empty_wheel})
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 1
    sys.stdout.flush()
    os._exit(status)


def build_empty_wheel(backend: "Any", build: "Any", folder: str, settings: "Any" = None, *rest: "Any") -> "Any":
    import email
    import pathlib
    import tempfile
    import zipfile

    if not hasattr(backend, "prepare_metadata_for_build_wheel"):
        return build(folder, settings, *rest)  # Only a build tells what it needs. Compilers still refuse.
    with tempfile.TemporaryDirectory() as scratch:
        info = backend.prepare_metadata_for_build_wheel(scratch, settings)
        metadata = pathlib.Path(scratch, info, "METADATA").read_bytes()
    fields = email.message_from_bytes(metadata)
    name = "{}-{}-py3-none-any.whl".format(re.sub(r"[-.]+", "_", fields["Name"]), fields["Version"])
    with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
        wheel.writestr(info + "/METADATA", metadata)
        wheel.writestr(info + "/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(info + "/RECORD", "")
    return name
