"""Records what servers answer pip during `make pull`, and gives pip those answers in a job.

An answer is one file: a line of JSON, and then the body.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from typing import Any, Dict, Iterable, Iterator
from urllib.parse import unquote, urlsplit

from pip._internal.network.session import PipSession
from pip._vendor import requests, urllib3

REHEARSING = bool(os.environ.get("WF_REHEARSING"))
RELEASED_FILE = re.compile(r"(\.whl|-\d[^/]*\.(tar\.\w+|zip))(\.metadata)?$")
KEPT_HEADERS = ("Content-Type", "Content-Encoding", "Content-Disposition", "Content-Range", "Accept-Ranges")
MEGABYTE = 1 << 20

send_to_server = PipSession.send


def patch_pip() -> None:
    PipSession.send = send
    if REHEARSING:
        avoid_builds()
        avoid_foreign_folders()


def send(session: Any, request: Any, **options: Any) -> Any:
    url = urlsplit(request.url)
    # Requests follows a redirect through another call, and only its end is recorded.
    if url.scheme == "file" or not options.get("allow_redirects", True):
        return send_to_server(session, request, **options)

    place = url.netloc.rpartition("@")[2] + url.path
    identity = " ".join([request.method, place, url.query, request.headers.get("Range", "")])
    name = hashlib.sha256(identity.encode()).hexdigest()
    shared = os.path.join(os.environ["WF_OFFLINE_STORE"], "pip", name)
    own = os.path.join(os.environ["WF_OFFLINE_PULL"], "pip", name)
    if REHEARSING and not os.path.exists(shared):
        try:
            answer = send_to_server(session, request, **dict(options, stream=True))
        except requests.RequestException:
            if not os.path.exists(own):  # pip goes on without an index that is down, and so must the job.
                save(own, {"status": 503, "url": request.url, "headers": {}}, [])
            raise
        is_lasting = answer.status_code == 200 and RELEASED_FILE.search(url.path)
        record(answer, shared if is_lasting else own)

    for path in (shared, own):
        if os.path.exists(path):
            return replay(request, path)
    advice = "On the login node, run: " + os.environ["WF_OFFLINE_COMMAND"]
    sys.stdout.flush()
    print("wf2slurm: error:", place, "has not been pulled.", advice, file=sys.stderr, flush=True)
    os._exit(1)  # pip would catch an exception, and settle for another index or version.


def record(answer: Any, path: str) -> None:
    headers = {name: answer.headers[name] for name in KEPT_HEADERS + ("Content-Length",) if name in answer.headers}
    save(path, {"status": answer.status_code, "url": answer.url, "headers": headers}, read_body(answer))


def read_body(answer: Any) -> Iterator[bytes]:
    size = int(answer.headers.get("Content-Length", 0)) if answer.request.method == "GET" else 0
    name = unquote(os.path.basename(urlsplit(answer.request.url).path))
    received = shown = 0
    for piece in answer.raw.stream(MEGABYTE, decode_content=False):
        received += len(piece)
        if received - shown >= 50 * MEGABYTE:
            shown = received
            print("wf2slurm:", name, received // MEGABYTE, "of", size // MEGABYTE, "MB", file=sys.stderr, flush=True)
        yield piece
    if received < size:
        raise requests.ConnectionError("the download of " + name + " broke off")


def save(path: str, head: Dict[str, Any], body: Iterable[bytes]) -> None:
    """A draft lies in the leg's own folder, so a pull that is killed leaves nothing in the shared one."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=os.environ["WF_OFFLINE_PULL"])
    try:
        with open(handle, "wb") as file:
            file.write(json.dumps(head).encode() + b"\n")
            file.writelines(body)
        os.replace(draft, path)
    finally:
        if os.path.exists(draft):
            os.remove(draft)


def replay(request: Any, path: str) -> Any:
    file = open(path, "rb")  # pip reads it later, and urllib3 closes it.
    head = json.loads(file.readline().decode())
    raw = urllib3.HTTPResponse(
        file, head["headers"], head["status"], preload_content=False, request_method=request.method
    )
    answer = requests.adapters.HTTPAdapter().build_response(request, raw)
    answer.url = head["url"]
    return answer


def avoid_builds() -> None:
    """By now pip has fetched each source, and what it needs for its build. The node does the rest."""
    from pip._internal import wheel_builder
    from pip._internal.req.req_install import InstallRequirement

    install = InstallRequirement.install

    def install_if_wheel(requirement: Any, *arguments: Any, **options: Any) -> None:
        if requirement.is_wheel:
            install(requirement, *arguments, **dict(options, pycompile=False))  # Compiling would take minutes.

    replace(wheel_builder, "build", lambda *arguments, **options: ([], []))
    replace(InstallRequirement, "install", install_if_wheel)


def avoid_foreign_folders() -> None:
    """Packages for a Python that is not the job's are put aside, where only this rehearsal finds them."""
    from pip._internal.cli.base_command import Command
    from pip._internal.req.req_install import InstallRequirement

    parse = Command.parse_args
    aside = os.environ["WF_OFFLINE"] + "/aside"
    is_own_python = is_own(sys.prefix)

    def parse_and_redirect(command: Any, arguments: Any) -> Any:
        options, rest = parse(command, arguments)
        for name in ("target_dir", "prefix_path", "root_path", "download_dir", "wheel_dir", "src_dir"):
            folder = getattr(options, name, None)
            if folder and not is_own(folder):
                setattr(options, name, aside + os.path.abspath(folder))
        if command.name == "install" and not (options.target_dir or options.prefix_path):
            if options.use_user_site or not is_own_python:
                options.use_user_site, options.prefix_path = False, aside + sys.prefix
        return options, rest

    replace(Command, "parse_args", parse_and_redirect)
    if not is_own_python:
        replace(InstallRequirement, "uninstall", lambda *arguments, **options: None)


def is_own(path: str) -> bool:
    functions = os.environ["WF_OFFLINE"] + "/functions.sh"
    return subprocess.call(["bash", "-pc", '. "$0"; wf_gate_owns "$1"', functions, path]) == 0


def replace(owner: Any, name: str, function: Any) -> None:
    """Fails in a pip that has no such function, which would otherwise build on the login node."""
    getattr(owner, name)
    setattr(owner, name, function)
