"""Runs a command, with its output in a file or on a pseudo-terminal, and measures it."""

import fcntl
import os
import re
import select
import signal
import statistics
import struct
import subprocess
import tempfile
import termios
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from harness.system import PATIENCE, descendants
from process_tree import ProcessTree, cpu_seconds

SAMPLING_SHARE = 0.02  # Of one core. More at the very start, or a short run would get no sample.
ROWS, COLUMNS = 50, 160


class Failure(Exception):
    """A command failed, or did not do what its task says."""


class Command(NamedTuple):
    words: Sequence[str]
    folder: Path
    env: dict[str, str]


class Cue(NamedTuple):
    """Once the terminal has shown `pattern`, press `keys`."""

    pattern: str
    keys: str


class Figures(NamedTuple):
    seconds: float
    peak_mib: float  # Of the whole process tree.
    own_peak_mib: float
    own_cpu: float
    provider_cpu: float
    program_cpu: float
    runs: int = 1


@dataclass(frozen=True)
class Budget:
    runs: int
    seconds: float

    def spend(self, run: Callable[[], Figures]) -> Figures:
        """Runs it until either is used up, and gives the median of each figure."""
        runs = [run()]
        while len(runs) < self.runs and sum(each.seconds for each in runs) < self.seconds:
            runs.append(run())
        return Figures._make(map(statistics.median, zip(*runs)))._replace(runs=len(runs))


class Process:
    def __init__(self, command: Command, stdin: int, stdout: int, stderr: int) -> None:
        self._tree = ProcessTree()
        self._started = self._next_sample = time.perf_counter()
        self.child = subprocess.Popen(
            command.words,
            cwd=command.folder,
            env=command.env,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
        )
        self.exit_fd = os.pidfd_open(self.child.pid)

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    def wait(self, *others: int) -> list[int]:
        """Samples if that is due, and waits until the next time. Gives the descriptors that are
        ready, of `others` and `exit_fd`."""
        if time.perf_counter() >= self._next_sample:
            before = time.thread_time()
            self._tree.sample(self.child.pid)
            rest = (time.thread_time() - before) / SAMPLING_SHARE
            self._next_sample = time.perf_counter() + min(rest, self.seconds / 2)
        pause = max(self._next_sample - time.perf_counter(), 0)
        return select.select([self.exit_fd, *others], [], [], pause)[0]

    def reap(self, seconds: float) -> Figures:
        own = cpu_seconds(self.child.pid)
        _, status, usage = os.wait4(self.child.pid, 0)
        self.child.returncode = os.waitstatus_to_exitcode(status)
        tree = self._tree
        program = tree.program_cpu_seconds
        providers = max(usage.ru_utime + usage.ru_stime - own - program, 0)
        mib = tree.peak_kib / 1024, tree.own_peak_kib / 1024
        return Figures(seconds, *mib, own, providers, program)

    def close(self) -> None:
        """Ends what is still running. Pulumi's plugins would outlive it."""
        os.close(self.exit_fd)
        if self.child.returncode is None:
            for pid in self.child.pid, *descendants(self.child.pid):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)


@contextmanager
def _started(command: Command, stdin: int, stdout: int) -> Iterator[Process]:
    with tempfile.TemporaryFile("w+") as errors:
        process = Process(command, stdin, stdout, errors.fileno())
        try:
            yield process
        finally:
            process.close()
        if status := process.child.wait():
            errors.seek(0)
            raise Failure(
                f"{' '.join(command.words)} exited with {status}\n{errors.read()[-2000:]}"
            )


def time_command(command: Command, output: IO[bytes]) -> Figures:
    with _started(command, subprocess.DEVNULL, output.fileno()) as process:
        while not process.wait():
            continue
        return process.reap(process.seconds)


def _follow(process: Process, terminal: int, cue: Cue) -> None:
    shown = b""
    deadline = process.seconds + PATIENCE
    while not re.search(cue.pattern.encode(), shown):
        ready = process.wait(terminal)
        if terminal in ready:
            shown = shown[-2000:] + os.read(terminal, 1 << 16)
        if ready == [process.exit_fd] or process.seconds > deadline:
            raise Failure(f"{process.child.args!r} never showed {cue.pattern}\n{shown!r}")
    os.write(terminal, cue.keys.encode())


def time_on_terminal(command: Command, cues: Sequence[Cue]) -> Figures:
    """The clock stops at the last cue, whose keys must end the command."""
    terminal, line = os.openpty()
    try:
        fcntl.ioctl(line, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        leader = command._replace(words=["setsid", "--ctty", *command.words])
        with _started(leader, line, line) as process:
            for cue in cues:
                _follow(process, terminal, cue)
            seconds = process.seconds
            while process.exit_fd not in (ready := process.wait(terminal)):
                if ready:
                    os.read(terminal, 1 << 16)
                if process.seconds > seconds + PATIENCE:
                    raise Failure(f"{' '.join(command.words)} did not quit")
            return process.reap(seconds)
    finally:
        os.close(terminal)
        os.close(line)
