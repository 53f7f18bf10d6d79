"""The parts that time belay beside OpenTofu and Pulumi."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import closing

import yaml
from graphs import SHAPES, Graph, pulumi_resources, random_resources
from harness.moto import Moto
from harness.opentofu import OpenTofu, as_module
from harness.project import Project
from harness.real_pulumi import Pulumi
from harness.results import Json
from harness.sdk import Sdk
from harness.system import ROOT
from session import Session, Subject
from sources import PROJECT, RELEASE, Source, tofu_source, typescript_source, yaml_source
from stacks import BelayStack, PulumiStack, Stack, TofuStack
from tables import print_heading, print_row, run_counts, time_and_memory
from tasks import APPLY, DESTROY, FEATURES, LIFE_CYCLE, NO_OP_PLAN, Task

# Each OpenTofu that is timed, and what its environment has beside the defaults.
TOFUS = {"OpenTofu": {}, "Tuned": {"TF_LOG_SDK": "off", "GOGC": "400"}}
# A destroy runs no program, so it is timed in one language.
PULUMI_TASKS = {"YAML": LIFE_CYCLE, "TypeScript": [t for t in LIFE_CYCLE if t is not DESTROY]}
ONE_RESOURCE = SHAPES["layers"](1)


def _print_heading(title: str, peers: Iterable[str], shares: str = "belay + provider") -> None:
    columns = [column for peer in peers for column in (peer, "Speed-up")]
    print_heading(title, "Task", "Size", "belay", *columns, f"CPU s: {shares}", "Own MiB", "Runs")


def _compare(
    session: Session, stacks: Sequence[Stack], subject: Subject, task: Task, note: str = ""
) -> None:
    """Prints a row. The first stack is belay's."""
    ours, *theirs = [session.time(stack, subject, task) for stack in stacks]
    cells = [f"{task.name}, {note}" if note else task.name, f"{subject.size:,}"]
    cells.append(time_and_memory(ours))
    for peer in theirs:
        cells += time_and_memory(peer), f"{peer.seconds / ours.seconds:.1f}x"
    shares = f"{ours.own_cpu:.2f} + {ours.provider_cpu:.2f}"
    if subject.kind == "TypeScript":
        shares += f" + {ours.program_cpu:.2f}"
    print_row(*cells, shares, f"{ours.own_peak_mib:.0f}", run_counts(ours, *theirs))


def _tofu_stack(session: Session, name: str, resources: Json) -> Stack:
    tofu = OpenTofu(session.folder())
    tofu.env |= TOFUS[name]
    tofu.configure(as_module(resources))
    return TofuStack(name, tofu)


def _random_stacks(session: Session, subject: Subject) -> list[Stack]:
    small = random_resources(ONE_RESOURCE, RELEASE)
    resources = random_resources(SHAPES[subject.shape](subject.size), RELEASE)
    project = session.project()
    project.use_passphrase()
    stacks = [BelayStack(project), *(_tofu_stack(session, name, small) for name in TOFUS)]
    for stack in stacks:
        source = tofu_source if stack.name in TOFUS else yaml_source
        stack.warm_up(source(small))
        stack.load(source(resources))
    return stacks


def compare_life_cycles(
    session: Session, title: str, shapes: Sequence[str], sizes: Sequence[int]
) -> None:
    _print_heading(title, TOFUS)
    for subject in (Subject("random", size, shape) for shape in shapes for size in sizes):
        stacks = _random_stacks(session, subject)
        for task in LIFE_CYCLE:
            _compare(session, stacks, subject, task, "" if shapes == ["layers"] else subject.shape)


def compare_features(session: Session, size: int) -> None:
    _print_heading("Other commands, beside OpenTofu", TOFUS)
    subject = Subject("random", size)
    stacks = _random_stacks(session, subject)
    for stack in stacks:
        stack.run(APPLY)
    for task in FEATURES:
        if task.tofu:
            _compare(session, stacks, subject, task)


def compare_on_aws(session: Session) -> None:
    """Both OpenTofus plan for one deployment, which is in another account than belay's."""
    _print_heading("The AWS provider, on moto", TOFUS)
    resources = yaml.safe_load((ROOT / "tests/bench/aws.yaml").read_text())
    with closing(Moto(session.folder())) as ours, closing(Moto(session.folder())) as theirs:
        project = session.project()
        ours.connect(project)
        belay, tofu = BelayStack(project), _tofu_stack(session, "OpenTofu", resources)
        tofu.env |= theirs.env
        belay.load(yaml_source(resources))
        tofu.load(tofu_source(resources))
        for stack in belay, tofu:
            stack.run(APPLY)
        stacks = belay, tofu, tofu.variant("Tuned", TOFUS["Tuned"])
        _compare(session, stacks, Subject("aws", len(resources)), NO_OP_PLAN)


def _pulumi_project(session: Session, language: str) -> Project:
    project = session.project()
    project.use_passphrase()
    if language == "TypeScript":
        Sdk(project)
        project.write("package.json", "{}")
        shutil.copy(ROOT / "tests/bench/index.ts", project.path)
    project.program({"name": PROJECT, "runtime": "yaml" if language == "YAML" else "nodejs"})
    return project


def _pulumi_source(language: str, graph: Graph) -> Source:
    if language == "YAML":
        return yaml_source(pulumi_resources(graph, RELEASE))
    return typescript_source(graph)


def compare_with_pulumi(session: Session, sizes: Sequence[int]) -> None:
    if not (shutil.which("pulumi") and shutil.which("pulumi-resource-random")):
        print("\nNothing was timed beside Pulumi: it or its random provider is not on PATH.")
        return
    _print_heading("Beside Pulumi", ["Pulumi"], "belay + provider + Node")
    for language, tasks in PULUMI_TASKS.items():
        belay = BelayStack(_pulumi_project(session, language))
        stacks = belay, PulumiStack(Pulumi(_pulumi_project(session, language)))
        for stack in stacks:
            stack.warm_up(_pulumi_source(language, ONE_RESOURCE))
        for size in sizes:
            for stack in stacks:
                stack.load(_pulumi_source(language, SHAPES["layers"](size)))
            for task in tasks:
                _compare(session, stacks, Subject(language, size), task, language)
