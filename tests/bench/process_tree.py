"""The memory and CPU time of a running process and of all that it starts, read from /proc."""

import os
import re
import time
from contextlib import suppress

PROVIDER_NAMES = ("terraform-provi", "pulumi-resource")  # The kernel keeps 15 characters.
STATUS = re.compile(r"Name:\t(.*?)\n.*?PPid:\t(\d+).*?VmHWM:\s*(\d+).*?VmRSS:\s*(\d+)", re.DOTALL)


def cpu_seconds(pid: int) -> float:
    """Of all its threads, and none of its children. It can be read until the process is reaped."""
    return time.clock_gettime(~pid << 3 | 2)  # clock_getcpuclockid(), which Python lacks


def _all_pids() -> set[int]:
    return {int(name) for name in os.listdir("/proc") if name.isdigit()}


def _status(pid: int) -> re.Match[str]:
    with open(f"/proc/{pid}/status", "rb", buffering=0) as file:
        if status := STATUS.match(file.read(4096).decode(errors="replace")):
            return status
    raise ProcessLookupError(pid)


class ProcessTree:
    """Make it before the process starts. It looks only at processes that are new since then, which
    costs far less than to ask each thread for its children."""

    def __init__(self) -> None:
        self.own_peak_kib = 0
        self.peak_kib = 0
        self._strangers = _all_pids()
        self._members: set[int] = set()
        self._program_cpu: dict[int, float] = {}

    @property
    def program_cpu_seconds(self) -> float:
        """Of the descendants that are not providers: Node, or a language host."""
        return sum(self._program_cpu.values())

    def sample(self, root: int) -> None:
        resident = 0
        for pid in sorted(_all_pids() - self._strangers):
            with suppress(OSError):  # It has just ended.
                resident += self._visit(pid, root)
        self.peak_kib = max(self.peak_kib, resident, self.own_peak_kib)

    def _visit(self, pid: int, root: int) -> int:
        name, parent, peak, resident = _status(pid).groups()
        if pid == root:
            self.own_peak_kib = int(peak)
        elif int(parent) not in self._members:
            self._strangers.add(pid)
            return 0
        elif not name.startswith(PROVIDER_NAMES):
            self._program_cpu[pid] = cpu_seconds(pid)
        self._members.add(pid)
        return int(resident)
