"""belay is killed at seeded random moments of real runs. BELAY_KILLS sets how often, and BELAY_SEED
gives other moments."""

import os
import random
import signal
import time
from pathlib import Path

import pytest
from harness.system import descendants, is_running, wait_until

KILLS = int(os.environ.get("BELAY_KILLS", "48"))
SEED = int(os.environ.get("BELAY_SEED", "0"))
KILLS_PER_STACK = 8


def random_program(chance):
    """Returns resources, and what they put in objects/. Any two programs differ by creates,
    updates, replaces in both orders, and deletes. Creating an object twice fails."""
    resources, objects = {}, {}
    for number in sorted(chance.sample(range(12), 9)):
        name = f"o{number}-{chance.randrange(2)}"
        path, content = f"objects/{name}", f"version {chance.randrange(2)}"
        if number % 3:
            kind, properties = "File", {"path": path, "content": content}
        else:
            content = "made"
            create = f"set -C; printf {content} > {path}"
            kind = "Command"
            properties = {"create": create, "delete": f"rm -f {path}", "triggers": [path]}
        needs = chance.sample(sorted(resources), min(len(resources), chance.randrange(3)))
        resources[f"o{number}"] = {
            "type": f"belay:local:{kind}",
            "properties": properties,
            "options": {
                "dependsOn": [f"${{{other}}}" for other in needs],
                "deleteBeforeReplace": chance.random() < 0.5,
            },
        }
        objects[path] = content
    return resources, objects


def live_objects(project):
    return {f"objects/{path.name}": path.read_text() for path in project.path.glob("objects/*")}


def path_of(entry):
    return entry["inputs"].get("path") or entry["inputs"]["triggers"][0]


def paths_in(entries):
    return {path_of(entry) for entry in entries if entry["type"].startswith("belay:local:")}


def is_in_use(folder):
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            if link.readlink() == folder:
                return True
        except OSError:
            continue
    return False


def kill_a_run(project, chance):
    """Counts events before it counts time, to land in the run on a machine of any speed.
    Returns whether the run was still going."""
    with project.start("up", "--yes", "--json") as process:
        for _ in range(chance.randrange(16)):
            process.stdout.readline()
        time.sleep(chance.choice([0, 0.001, 0.01]) * chance.random())
        process.kill()
    assert process.returncode in (0, -signal.SIGKILL)
    wait_until(lambda: not is_in_use(project.path), lambda: "a command is still running")
    return process.returncode != 0


def settle(project, operation):
    """Does what an operator would, after a look at what exists."""
    entry = operation["resource"]
    made = operation["type"] == "creating" and path_of(entry) in live_objects(project)
    if made and entry["type"] == "belay:local:File":
        project.run("state", "resolve", entry["urn"], "--adopt", path_of(entry), "--yes")
        return
    if made:
        (project.path / path_of(entry)).unlink()
    project.run("state", "resolve", entry["urn"], "--discard", "--yes")


@pytest.mark.parametrize("stack", range(-(-KILLS // KILLS_PER_STACK)))
def test_a_killed_run_loses_nothing_and_the_next_converges(project, stack):
    chance = random.Random(f"{SEED}/{stack}")
    (project.path / "objects").mkdir()
    kills = interrupted = 0

    while kills < KILLS_PER_STACK:
        resources, objects = random_program(chance)
        project.resources(resources)
        kills += kill_a_run(project, chance)

        deployment = project.deployment()
        operations = deployment.get("pending_operations") or []
        known = paths_in((deployment.get("resources") or []) + [o["resource"] for o in operations])
        strays = set(live_objects(project)) - known
        # An update that is killed just before its rename leaves a draft, until the next one.
        assert all("/.belay-" in path for path in strays)
        assert len(strays) <= [operation["type"] for operation in operations].count("updating")
        if operations:
            interrupted += 1
            assert project.plan(status=3).hazards("pending")
        for operation in operations:
            settle(project, operation)

        project.up()
        assert live_objects(project) == objects
        assert project.plan().steps == []
    assert interrupted, "no kill landed in an operation"


@pytest.mark.plugins
def test_no_plugin_outlives_a_killed_belay(project):
    project.use_passphrase()
    project.resources(
        {
            "idle": {"type": "random_id", "properties": {"byte_length": 4}},
            "busy": {
                "type": "time_sleep",
                "properties": {"create_duration": "1h", "triggers": {"after": "${idle.id}"}},
            },
        }
    )
    with project.start("up", "--yes", "--json") as process:
        next(line for line in process.stdout if '"started"' in line and '"busy"' in line)
        children = descendants(process.pid)
        programs = " ".join(Path(f"/proc/{pid}/cmdline").read_text() for pid in children)
        process.kill()
    try:
        assert "terraform-provider-random" in programs and "terraform-provider-time" in programs
        wait_until(lambda: not any(map(is_running, children)), lambda: "a plugin lives on", 20)
    finally:
        for pid in filter(is_running, children):
            os.kill(pid, signal.SIGKILL)
