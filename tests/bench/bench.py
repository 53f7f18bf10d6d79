"""Times belay, alone and beside its peers, and prints Markdown. `make bench BENCH_FLAGS=...` runs
it, and docs/benchmarks.md gives the method."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import alone
import beside_peers
from graphs import SHAPES
from session import Session
from targets import print_targets
from timing import Budget, Failure

# In the order in which they run. Those with a target come first, in case the run is stopped.
PARTS = ("large", "frame", "growth", "aws", "peer", "pulumi", "programs", "features", "shapes")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--parts", choices=PARTS, nargs="+", default=PARTS, help="the tables to make")
    add("--runs", type=positive, default=5, help="the most runs of a task")
    add("--budget", type=float, default=3, help="seconds after which a task is not run again")
    add("--shapes", choices=SHAPES, nargs="+", help="for peer, shapes, large and growth")
    add("--sizes", type=positive, nargs="+", default=[1, 100, 1000, 5000], help="for peer")
    add("--shape-size", type=positive, default=730, help="for shapes")
    add("--feature-size", type=positive, default=1000, help="for features")
    add("--pulumi-size", type=positive, nargs="+", default=[100, 1000], help="for pulumi")
    add("--large", type=positive, default=10_000, help="the size for large and frame")
    add("--growth", type=positive, default=2000, help="the size from which growth starts")
    add("--program", action="append", default=[], help="a compiled benchmark, for programs")
    return parser.parse_args()


def print_machine(budget: Budget) -> None:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(
        f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores, load "
        f"{os.getloadavg()[0]:.1f} at the start. Runs of a task: {budget.runs}, or fewer once they "
        f"total {budget.seconds:g} s. Cells are medians: seconds / peak MiB of the process tree.",
        flush=True,
    )


def run_part(part: str, session: Session, options: argparse.Namespace) -> None:
    match part:
        case "large":
            for shape in options.shapes or ["layers"]:
                alone.time_features(session, shape, options.large)
        case "frame":
            alone.time_first_frames(session, options.large)
        case "growth":
            alone.time_growth(session, options.shapes or list(SHAPES), options.growth)
        case "aws":
            beside_peers.compare_on_aws(session)
        case "peer":
            shapes = options.shapes or ["layers"]
            beside_peers.compare_life_cycles(session, "Beside OpenTofu", shapes, options.sizes)
        case "pulumi":
            beside_peers.compare_with_pulumi(session, options.pulumi_size)
        case "programs":
            for program in options.program:
                print(f"\n## {Path(program).name}\n", flush=True)
                subprocess.run([program], check=True)
        case "features":
            beside_peers.compare_features(session, options.feature_size)
        case "shapes":
            shapes = options.shapes or ["chain", "wide", "tangle"]
            beside_peers.compare_life_cycles(session, "Other shapes", shapes, [options.shape_size])


def try_part(part: str, session: Session, options: argparse.Namespace) -> bool:
    """A part that fails does not stop the others."""
    start = time.monotonic()
    try:
        run_part(part, session, options)
    except (Failure, subprocess.CalledProcessError) as failure:
        print(f"The part {part} failed: {failure}", file=sys.stderr)
        return False
    print(f"The part {part} took {time.monotonic() - start:.0f} s.", file=sys.stderr)
    return True


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="belay-bench-") as scratch:
        session = Session(Path(scratch), Budget(options.runs, options.budget))
        print_machine(session.budget)
        try:
            passed = [try_part(part, session, options) for part in options.parts]
        finally:
            print_targets(session)
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
