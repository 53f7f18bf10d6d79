"""belay's targets for speed and memory, each beside what this run measured."""

from collections.abc import Iterator
from typing import NamedTuple

from session import Key, Session, Subject
from tables import print_heading, print_row, three_digits
from tasks import APPLY, CREATE_PLAN, DESTROY, LIFE_CYCLE, NO_OP_PLAN, REPLACE_PLAN

SPEED_UPS = (
    *(
        (Key(Subject("random", size), task, "OpenTofu"), factor)
        for task, factor in ((NO_OP_PLAN, 5), (APPLY, 4), (DESTROY, 4))
        for size in (1000, 5000)
    ),
    (Key(Subject("random", 5000), REPLACE_PLAN, "OpenTofu"), 12),
    (Key(Subject("aws", 15), NO_OP_PLAN, "OpenTofu"), 6),
    *(
        (Key(Subject(language, 1000), task, "Pulumi"), factor)
        for language, factor in (("YAML", 5), ("TypeScript", 2))
        for task in (CREATE_PLAN, NO_OP_PLAN, REPLACE_PLAN, APPLY)
    ),
)
LARGE = Subject("built-in", 10_000)
LARGE_SECONDS = {NO_OP_PLAN: 0.5, APPLY: 5}
LARGE_MIB = 100
FIRST_FRAME_MS = 30
TENFOLD_GROWTH = 12


class Verdict(NamedTuple):
    name: str
    target: str
    measured: str
    met: bool


def _at_most(name: str, limit: float, unit: str, figures: dict[str, float]) -> Iterator[Verdict]:
    """Judges the worst of `figures`, if any was measured."""
    if figures:
        case, worst = max(figures.items(), key=lambda item: item[1])
        yield Verdict(
            name, f"{limit}{unit}", f"{three_digits(worst)}{unit} ({case})", worst <= limit
        )


def _speed_ups(session: Session) -> Iterator[Verdict]:
    for key, factor in SPEED_UPS:
        if theirs := session.results.get(key):
            speed_up = theirs.seconds / session.results[key._replace(tool="belay")].seconds
            name = f"{key.task.name}, {key.subject.size:,}, {key.subject.kind}"
            yield Verdict(name, f"{factor}x {key.tool}", f"{speed_up:.1f}x", speed_up >= factor)


def _large(session: Session) -> Iterator[Verdict]:
    results = {key: figures for key, figures in session.results.items() if key.subject == LARGE}
    for task, limit in LARGE_SECONDS.items():
        times = {key.interface: each.seconds for key, each in results.items() if key.task is task}
        yield from _at_most(f"{task.name}, {LARGE.size:,}, built-in", limit, " s", times)
    for name, is_main in ("life cycle", True), ("other commands", False):
        peaks = {
            f"{key.task.name}, {key.subject.kind}, {key.interface}": each.own_peak_mib
            for key, each in session.results.items()
            if key.subject.size == LARGE.size and (key.task in LIFE_CYCLE) == is_main
        }
        yield from _at_most(f"Own peak memory, {LARGE.size:,}, {name}", LARGE_MIB, " MiB", peaks)


def print_targets(session: Session) -> None:
    verdicts = [*_speed_ups(session), *_large(session)]
    verdicts += _at_most("First frame", FIRST_FRAME_MS, " ms", session.first_frames)
    for name, growth in ("time", session.time_growth), ("memory", session.memory_growth):
        verdicts += _at_most(f"Ten times the resources: {name}", TENFOLD_GROWTH, "x", growth)
    if verdicts:
        print_heading("Targets", "Task", "Target", "Measured (the worst case)", "Result")
    for name, target, measured, met in verdicts:
        print_row(name, target, measured, "met" if met else "**missed**")
