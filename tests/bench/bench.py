"""Times belay beside its peers, with the same provider binaries and default settings, and prints
Markdown. `make bench BENCH_FLAGS=...` runs it."""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from graphs import (
    SHAPES,
    Graph,
    builtin_resources,
    pulumi_resources,
    pulumi_typescript,
    random_resources,
)
from harness.moto import Moto
from harness.opentofu import OpenTofu, as_module
from harness.project import Project
from harness.real_pulumi import Pulumi
from harness.sdk import Sdk
from harness.system import ROOT, belay_binary, descendants, tool

PARTS = ("peer", "pulumi", "aws", "large", "programs")
# Each task: its name, what it runs, the release that the program is at, and what it must plan.
TASKS = (
    ("Plan from empty", "plan", "1", "create"),
    ("Apply", "apply", "1", None),
    ("No-op plan", "plan", "1", "same"),
    ("Plan that replaces all", "plan", "2", "replace"),
    ("Destroy", "destroy", "1", None),
)
BELAY = {"plan": ["preview"], "apply": ["up", "--yes"], "destroy": ["destroy", "--yes"]}
TOFU = {
    "plan": ["plan"],
    "apply": ["apply", "-auto-approve"],
    "destroy": ["destroy", "-auto-approve"],
}
PULUMI = {
    "plan": ["preview", "--refresh"],
    "apply": ["up", "--yes", "--refresh"],
    "destroy": ["destroy", "--yes", "--refresh"],
}


@dataclass
class Figures:
    seconds: list[float] = field(default_factory=list)
    peak_mib: float = 0

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def cells(self) -> list[str]:
        return [f"{self.median:.3f}", f"{self.peak_mib:.0f}"]


def resident_kib(pid: int, measure: str) -> int:
    try:
        match = re.search(rf"{measure}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return int(match[1]) if match else 0


def watch_memory(process: "subprocess.Popen[bytes]") -> float:
    """The peak of the whole process tree, in MiB."""
    peak = 0
    while process.poll() is None:
        tree = sum(resident_kib(pid, "VmRSS") for pid in [process.pid, *descendants(process.pid)])
        peak = max(peak, tree, resident_kib(process.pid, "VmHWM"))
        time.sleep(0.002)
    return peak / 1024


def measure(
    place: Project | OpenTofu | Pulumi, args: list[str], figures: Figures, warm_up: bool
) -> None:
    """Watching memory costs time, so only the warm-up is watched, and only the others are timed."""
    peer = "tofu" if isinstance(place, OpenTofu) else "pulumi"
    program = belay_binary() if isinstance(place, Project) else tool(peer)
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        with subprocess.Popen(
            [program, *args],
            cwd=place.path,
            env=place.env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        ) as process:
            if warm_up:
                figures.peak_mib = watch_memory(process)
        if not warm_up:
            figures.seconds.append(time.perf_counter() - start)
        if process.returncode != 0:
            output.seek(0)
            sys.exit(f"{program} {' '.join(args)} failed:\n{output.read()[-2000:]}")


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row(columns)
    print_row(["---", *["---:"] * (len(columns) - 1)])


def print_comparison(task: str, size: int, ours: Figures, theirs: Figures) -> None:
    print_row([task, size, *ours.cells(), *theirs.cells(), f"{theirs.median / ours.median:.1f}x"])


def print_comparison_heading(title: str, peer: str = "OpenTofu") -> None:
    print_heading(title, "Task", "Resources", "belay s", "MiB", f"{peer} s", "MiB", "Speed-up")


def check_plans(project: Project, tofu: OpenTofu | None, action: str, size: int) -> None:
    """A figure counts only if the tools plan what the task's name says."""
    counts = [project.plan()["summary"][action]]
    if tofu:
        counts.append([verdict for verdict, _ in tofu.verdicts().values()].count(action))
    if set(counts) != {size}:
        sys.exit(f"expected {size} times {action}, but the plans have {counts}")


def compare_on_graph(folder: Path, graph: Graph, runs: int) -> None:
    project, tofu = Project(folder / "belay"), OpenTofu(folder / "tofu")
    project.use_passphrase()
    results = [(Figures(), Figures()) for _ in TASKS]
    for run in range(1 + runs):
        for (_, verb, release, action), (ours, theirs) in zip(TASKS, results):
            resources = random_resources(graph, release)
            project.resources(resources)
            tofu.configure(as_module(resources))
            if action and run == 0:
                check_plans(project, tofu, action, len(graph))
            measure(project, BELAY[verb], ours, run == 0)
            measure(tofu, TOFU[verb], theirs, run == 0)
    for task, (ours, theirs) in zip(TASKS, results):
        print_comparison(task[0], len(graph), ours, theirs)


def compare_with_pulumi(folder: Path, graph: Graph, language: str, runs: int) -> None:
    project = Project(folder)
    project.use_passphrase()
    if language == "YAML":
        project.resources(pulumi_resources(graph))
    else:
        Sdk(project, folder)
        project.write("Pulumi.yaml", "name: bench\nruntime: nodejs\n")
        project.write("package.json", "{}")
        project.write("index.ts", pulumi_typescript(graph))
    pulumi = Pulumi(project)
    pulumi.run("stack", "init", "dev")

    results = {task: (Figures(), Figures()) for task in TASKS if task[2] == "1"}
    for run in range(1 + runs):
        for (_, verb, _, action), (ours, theirs) in results.items():
            if action and run == 0:
                check_plans(project, None, action, len(graph))
            measure(project, BELAY[verb], ours, run == 0)
            measure(pulumi, PULUMI[verb], theirs, run == 0)
    for task, (ours, theirs) in results.items():
        print_comparison(f"{task[0]}, {language}", len(graph), ours, theirs)


def compare_on_aws(folder: Path, runs: int) -> None:
    resources = yaml.safe_load((ROOT / "tests/bench/aws.yaml").read_text())
    project, tofu = Project(folder / "belay"), OpenTofu(folder / "tofu")
    ours, theirs = Figures(), Figures()
    with closing(Moto(project.path.parent)) as first, closing(Moto(tofu.path.parent)) as second:
        first.connect(project)
        project.resources(resources)
        project.up()
        tofu.env |= second.env
        tofu.configure(as_module(resources))
        tofu.apply()
        check_plans(project, tofu, "same", len(resources))
        for run in range(1 + runs):
            measure(project, BELAY["plan"], ours, run == 0)
            measure(tofu, TOFU["plan"], theirs, run == 0)
    print_comparison("No-op plan", len(resources), ours, theirs)


def time_builtins(folder: Path, graph: Graph, runs: int) -> None:
    project = Project(folder)
    results: dict[str, Figures] = {}
    for run in range(1 + runs):
        for name, verb, release, action in TASKS:
            project.resources(builtin_resources(graph, release))
            if action and run == 0:
                check_plans(project, None, action, len(graph))
            for form in ("plain", "json") if verb == "plan" else ("plain",):
                figures = results.setdefault(f"{name}, `--{form}`", Figures())
                measure(project, [*BELAY[verb], f"--{form}"], figures, run == 0)
    for name, figures in results.items():
        print_row([name, len(graph), *figures.cells()])


def run_program(program: str) -> None:
    output = subprocess.check_output([program], text=True).strip()
    print(f"\n## {Path(program).name}\n")
    print(output if output.startswith("|") else f"```\n{output}\n```")


def print_machine(runs: int) -> None:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(
        f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores, load "
        f"{os.getloadavg()[0]:.1f} at the start. Median seconds of {runs} after a warm-up, and the "
        "peak memory of the process tree."
    )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--sizes", type=int, nargs="+", default=[1, 100, 1000], help="resources, beside OpenTofu")
    add("--pulumi-size", type=int, default=100, help="resources, beside Pulumi")
    add("--shapes", choices=SHAPES, nargs="+", default=["layers"], help="shapes of graph")
    add("--runs", type=int, default=3, help="timed runs of each task")
    add("--large", type=int, default=10_000, help="built-in resources, for belay alone")
    add("--parts", choices=PARTS, nargs="+", default=PARTS, help="the tables to make")
    add("--program", action="append", default=[], help="a compiled benchmark to run")
    options = parser.parse_args()
    if min(options.runs, options.large, options.pulumi_size, *options.sizes) < 1:
        parser.error("sizes and runs must be at least 1")
    return options


def main() -> None:
    options = parse_options()
    print_machine(options.runs)
    with tempfile.TemporaryDirectory(prefix="belay-bench-") as name:
        folder = Path(name)
        for shape in options.shapes if "peer" in options.parts else ():
            print_comparison_heading(f"The random provider: {shape}")
            for size in options.sizes:
                compare_on_graph(folder / f"{shape}-{size}", SHAPES[shape](size), options.runs)
        if "pulumi" in options.parts and shutil.which("pulumi"):
            print_comparison_heading("Pulumi's random provider: layers", "Pulumi")
            graph = SHAPES["layers"](options.pulumi_size)
            for language in ("YAML", "TypeScript"):
                compare_with_pulumi(folder / language, graph, language, options.runs)
        if "aws" in options.parts:
            print_comparison_heading("The AWS provider, on moto")
            compare_on_aws(folder / "aws", options.runs)
        for shape in options.shapes if "large" in options.parts else ():
            print_heading(f"Built-in resources: {shape}", "Task", "Resources", "belay s", "MiB")
            time_builtins(folder / shape, SHAPES[shape](options.large), options.runs)
    for program in options.program if "programs" in options.parts else ():
        run_program(program)


if __name__ == "__main__":
    main()
