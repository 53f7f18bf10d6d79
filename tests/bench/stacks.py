"""A stack of belay, OpenTofu or Pulumi, on which tasks can be timed again and again."""

import copy
import os
import re
import shutil
from abc import ABC, abstractmethod
from pathlib import Path

from harness.opentofu import OpenTofu
from harness.project import Project
from harness.real_pulumi import Pulumi
from harness.system import belay_binary, tool
from sources import RELEASE, Source
from tasks import APPLY, DESTROY, JSON, PLAIN, TUI, Task
from timing import Command, Failure, Figures, time_command, time_on_terminal


def _copy_folder(source: Path, target: Path) -> None:
    """Durably, or else the first sync of a timed run would pay for the copy."""
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target)
    for path in filter(Path.is_file, target.rglob("*")):
        with path.open() as file:
            os.fsync(file.fileno())


class Stack(ABC):
    """Its resources must exist only in its state, so that a copy of that brings them back."""

    def __init__(self, name: str, folder: Path, env: dict[str, str], state: Path) -> None:
        self.name = name
        self.folder = folder
        self.env = env
        self._state = state
        self._in_place = "empty"  # Which copy the state is the same as, if any.
        self._source = Source("", "", 0, "")

    @abstractmethod
    def _words(self, task: Task, interface: str) -> list[str]:
        """The command."""

    @abstractmethod
    def _summary(self, action: str, count: int) -> str:
        """A pattern for what the tool prints of such a plan."""

    def variant(self, name: str, env: dict[str, str]) -> "Stack":
        """The same stack with more in its environment, for tasks that do not write."""
        other = copy.copy(self)
        other.name, other.env = name, self.env | env
        return other

    def load(self, source: Source) -> None:
        self._source = source
        self._write_program(1)

    def warm_up(self, small: Source) -> None:
        """Fills the caches, and leaves an empty state that has been used before."""
        self.load(small)
        self.run(APPLY)
        self.run(DESTROY)
        self._keep("empty")

    def run(self, task: Task, interface: str = PLAIN) -> Figures:
        self._write_program(task.release)
        if self._in_place != task.state:
            _copy_folder(self.folder.parent / task.state, self._state)
        self._in_place = "" if task.writes else task.state
        words = [word.format(leaf=self._source.leaf) for word in self._words(task, interface)]
        command = Command(words, self.folder, self.env)
        if interface == TUI:
            return time_on_terminal(command, task.cues)
        with (self.folder / task.output).open("wb") as output:
            figures = time_command(command, output)
        self._check(task)
        if task is APPLY:
            self._keep("deployed")
        return figures

    def _write_program(self, release: int) -> None:
        (self.folder / self._source.file).write_text(
            self._source.text.replace(RELEASE, f"v{release}")
        )

    def _keep(self, name: str) -> None:
        _copy_folder(self._state, self.folder.parent / name)
        self._in_place = name

    def _check(self, task: Task) -> None:
        """A figure counts only if the tool did what the task's name says."""
        if not task.plans:
            return
        summary = self._summary(task.plans, task.count or self._source.size)
        output = (self.folder / task.output).read_text()
        if not re.search(summary, output):
            raise Failure(f"{task.name}: {self.name} did not print {summary}\n{output[-2000:]}")


class BelayStack(Stack):
    def __init__(self, project: Project, state: Path | None = None) -> None:
        env = project.env | {"TERM": "xterm-256color"}
        del env["G_SLICE"], env["G_DEBUG"]
        super().__init__("belay", project.path, env, state or project.path / ".belay")

    def _words(self, task: Task, interface: str) -> list[str]:
        words = [str(belay_binary()), *task.belay.split()]
        if interface == TUI:
            return [word for word in words if word != "--yes"]
        return [*words, JSON] if interface == JSON else words

    def _summary(self, action: str, count: int) -> str:
        return rf'(Summary|No changes): \D?({count}|{count:,}) {action}|"{action}": ?{count}\b'


class TofuStack(Stack):
    def __init__(self, name: str, tofu: OpenTofu) -> None:
        """A workspace other than the default has its state in a folder of its own."""
        tofu.run("workspace", "new", "bench")
        super().__init__(name, tofu.path, tofu.env, tofu.path / "terraform.tfstate.d")

    def _words(self, task: Task, interface: str) -> list[str]:
        return [tool("tofu"), *task.tofu.split()]

    def _summary(self, action: str, count: int) -> str:
        if action == "same":
            return r"No changes\."
        added, destroyed = count * (action != "delete"), count * (action != "create")
        return rf"\D{added} (to add|added), 0 \D+, {destroyed} (to )?destroy"


class PulumiStack(Stack):
    def __init__(self, pulumi: Pulumi) -> None:
        pulumi.run("stack", "init", "dev")
        super().__init__("Pulumi", pulumi.path, pulumi.env, pulumi.backend)

    def _words(self, task: Task, interface: str) -> list[str]:
        return [tool("pulumi"), *task.pulumi.split()]

    def _summary(self, action: str, count: int) -> str:
        """Pulumi counts the stack's root too, which is never replaced."""
        words = "unchanged" if action == "same" else f"to {action}"
        return rf"\D{count + (action != 'replace')} {words}"
