"""The parts that time belay alone."""

import shlex
import statistics
from collections.abc import Sequence
from pathlib import Path

from graphs import SHAPES, builtin_resources, random_resources
from harness.buckets import Folder
from session import Session, Subject
from sources import RELEASE, replacing_tofu_plan, yaml_source
from stacks import BelayStack, Stack
from tables import print_heading, print_row, run_counts, three_digits, time_and_memory
from tasks import APPLY, FEATURES, INTERFACES, LIFE_CYCLE, REPLACE, TUI, Task
from timing import Cue

GROWTH = 10
STARTS = 15
PROVIDER_DELAY = 0.5  # Seconds
OPEN = Task("First frame", "preview", cues=(Cue("Graph", "q"),))


def _builtin_stack(session: Session, subject: Subject) -> Stack:
    project = session.project()
    state = None
    if subject.kind == "file://":
        backend = Folder(project.path.parent)
        project.env |= backend.env
        state = backend.root
    stack = BelayStack(project, state)
    stack.warm_up(yaml_source(builtin_resources(SHAPES["layers"](1), RELEASE)))
    stack.load(yaml_source(builtin_resources(SHAPES[subject.shape](subject.size), RELEASE)))
    return stack


def _print_interfaces(
    session: Session, stack: Stack, subject: Subject, task: Task, name: str
) -> None:
    figures = {each: session.time(stack, subject, task, each) for each in task.interfaces}
    cells = [time_and_memory(figures[each]) if each in figures else "" for each in INTERFACES]
    print_row(name, *cells, run_counts(*figures.values()))


def time_features(session: Session, shape: str, size: int) -> None:
    title = f"belay alone, on {size:,} built-in resources: {shape}"
    print_heading(title, "Task", "Text", "JSON", "TUI", "Runs")
    subject = Subject("built-in", size, shape)
    stack = _builtin_stack(session, subject)
    (stack.folder / "tofu.json").write_text(replacing_tofu_plan(SHAPES[shape](size)))
    for task in *LIFE_CYCLE, *FEATURES:
        _print_interfaces(session, stack, subject, task, task.name)

    subject = Subject("file://", size, shape)
    stack = _builtin_stack(session, subject)
    for task in *LIFE_CYCLE, REPLACE:
        figures = session.time(stack, subject, task)
        print_row(f"{task.name}, on `file://`", time_and_memory(figures), "", "", figures.runs)


def time_growth(session: Session, shapes: Sequence[str], size: int) -> None:
    title = f"From {size:,} to {size * GROWTH:,} built-in resources"
    print_heading(
        f"{title}: seconds, and growth of time / memory",
        "Shape",
        *(task.name for task in LIFE_CYCLE),
    )
    for shape in shapes:
        subjects = Subject("built-in", size, shape), Subject("built-in", size * GROWTH, shape)
        stacks = {subject: _builtin_stack(session, subject) for subject in subjects}
        cells = []
        for task in LIFE_CYCLE:
            small, large = (session.time(stacks[subject], subject, task) for subject in subjects)
            time, memory = large.seconds / small.seconds, large.peak_mib / small.peak_mib
            case = f"{task.name}, {shape}"
            session.time_growth[case], session.memory_growth[case] = time, memory
            cells.append(f"{three_digits(large.seconds)}, {time:.1f}x / {memory:.1f}x")
        print_row(shape, *cells)


def _late_provider_stack(session: Session, size: int) -> Stack:
    """Its provider is the real one, behind a script that waits before starting it."""
    project = session.project()
    project.use_passphrase()
    stack = BelayStack(project)
    stack.load(yaml_source(random_resources(SHAPES["layers"](size), RELEASE)))
    stack.run(APPLY)
    plugins = session.folder()
    for folder in map(Path, stack.env["BELAY_PLUGIN_PATH"].split(":")):
        for real in folder.glob("*/hashicorp/random/*/*/terraform-provider-random*"):
            late = plugins / real.relative_to(folder)
            late.parent.mkdir(parents=True)
            late.write_text(f"#!/bin/sh\nsleep {PROVIDER_DELAY}\nexec {shlex.quote(str(real))}\n")
            late.chmod(0o755)
    stack.env["BELAY_PLUGIN_PATH"] = str(plugins)
    return stack


def time_first_frames(session: Session, size: int) -> None:
    print_heading(f"The first frame, over {STARTS} starts", "Stack", "Median ms", "Worst ms")
    builtins = _builtin_stack(session, Subject("built-in", size))
    builtins.run(APPLY)
    stacks = {
        f"{size:,} built-in resources": builtins,
        f"100 whose provider takes {PROVIDER_DELAY} s to start": _late_provider_stack(session, 100),
    }
    for name, stack in stacks.items():
        times = [stack.run(OPEN, TUI).seconds * 1000 for _ in range(STARTS)]
        session.first_frames[name] = statistics.median(times)
        print_row(name, f"{statistics.median(times):.1f}", f"{max(times):.1f}")
