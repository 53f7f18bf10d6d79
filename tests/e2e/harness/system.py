"""Finding programs, and waiting for processes."""

import os
import re
import shutil
import socket
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

ROOT = Path(__file__).resolve().parents[3]
PATIENCE = 120.0  # Seconds. Only a failing test waits this long.


def belay_binary() -> Path:
    return ROOT / os.environ.get("BELAY_BIN", "build/belay")


def tool(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise FileNotFoundError(f"{name} is not on PATH; `make test` installs it")
    return path


def wait_until(
    probe: Callable[[], T | None], failure: Callable[[], str], timeout: float = PATIENCE
) -> T:
    """Returns the first true result of `probe`."""
    deadline = time.monotonic() + timeout
    pause = 0.01
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(failure())
        time.sleep(pause)
        pause = min(pause * 1.5, 0.2)
    return result


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])


def process_fields(pid: int) -> list[str]:
    """Those of /proc/PID/stat, from its state on. A process that is gone counts as a zombie."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return ["Z", "0"]


def is_running(pid: int) -> bool:
    """A zombie has ended; in a container, nothing may ever reap it."""
    return process_fields(pid)[0] != "Z"


def wait_for_rest(pid: int) -> None:
    """Until a process has dealt with all that has reached it, or has ended: no signal waits, and
    no thread can run."""

    def is_at_rest() -> bool:
        try:
            threads = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/status")]
        except (FileNotFoundError, ProcessLookupError):
            return False
        return not any(re.search(r"State:\s[RD]|Pnd:\s0*[1-9a-f]", status) for status in threads)

    wait_until(lambda: not is_running(pid) or is_at_rest(), lambda: f"process {pid} stays busy")


def descendants(pid: int) -> list[int]:
    found = [pid]
    for parent in found:
        try:
            for thread in Path(f"/proc/{parent}/task").iterdir():
                found += map(int, (thread / "children").read_text().split())
        except (FileNotFoundError, ProcessLookupError):
            continue
    return found[1:]


def clean_environment(home: Path) -> dict[str, str]:
    """Nothing of the user's: no credentials, no configuration, and no calls home."""
    home.mkdir(parents=True, exist_ok=True)
    return {
        "PATH": os.environ["PATH"],
        "BELAY_PLUGIN_PATH": os.environ.get("BELAY_PLUGIN_PATH", ""),
        "BELAY_PLUGIN_DOWNLOADS": "off",
        "HOME": str(home),
        "XDG_CACHE_HOME": str(home / "cache"),
        "XDG_CONFIG_HOME": str(home / "config"),
        "XDG_DATA_HOME": str(home / "data"),
        "XDG_STATE_HOME": str(home / "state"),
        "LANG": "C.UTF-8",
        "AWS_EC2_METADATA_DISABLED": "true",
        "CHECKPOINT_DISABLE": "1",
    }
