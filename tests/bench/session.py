"""What the parts of one run of the benchmark share."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from harness.project import Project
from stacks import Stack
from tasks import PLAIN, Task
from timing import Budget, Figures


class Subject(NamedTuple):
    """What a stack holds. `kind` is random, aws, YAML, TypeScript, built-in or file://."""

    kind: str
    size: int
    shape: str = "layers"


class Key(NamedTuple):
    subject: Subject
    task: Task
    tool: str = "belay"
    interface: str = PLAIN


@dataclass
class Session:
    scratch: Path
    budget: Budget
    results: dict[Key, Figures] = field(default_factory=dict)
    # These are by the name of the case.
    first_frames: dict[str, float] = field(default_factory=dict)
    time_growth: dict[str, float] = field(default_factory=dict)
    memory_growth: dict[str, float] = field(default_factory=dict)

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def project(self) -> Project:
        return Project(self.folder(), cache=self.scratch / "cache")

    def time(self, stack: Stack, subject: Subject, task: Task, interface: str = PLAIN) -> Figures:
        figures = self.budget.spend(lambda: stack.run(task, interface))
        self.results[Key(subject, task, stack.name, interface)] = figures
        return figures
