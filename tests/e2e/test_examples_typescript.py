"""Each of the examples in TypeScript, used as their README says."""

import json
import shutil
import subprocess

import pytest
from harness.system import ROOT

EXAMPLES = ROOT / "examples/typescript"
pytestmark = pytest.mark.slow


@pytest.fixture
def example(project, sdk):
    def use(name):
        for shared in ("cloud.ts", "package.json", "tsconfig.json"):
            shutil.copy(EXAMPLES / shared, project.path.parent)
        project.copy_example(f"typescript/{name}")
        shutil.rmtree(project.path / ".cloud", ignore_errors=True)
        project.use_passphrase()

    return use


def cloud(project):
    return {path.stem: json.loads(path.read_text()) for path in project.path.glob(".cloud/*.json")}


def review(terminal, *texts):
    terminal.start()
    return terminal.wait_for("planned in", *texts)


def test_they_pass_the_type_checker(project, sdk):
    shutil.copytree(EXAMPLES, project.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules"))
    compiler = sdk.folder / "node_modules/.bin/tsc"
    subprocess.run([compiler, "--noEmit"], cwd=project.path, env=project.env, check=True)


def test_unexplained_replace(project, terminal, example):
    example("unexplained-replace")
    project.up()
    project.write(".cloud/upgraded", "")
    review(terminal, "2 replace", "zoneRedundant", "refresh")
    terminal.press("i", "Enter")
    terminal.wait_for("2 same")


def test_rename_and_swap(project, terminal, example):
    example("rename-and-swap")
    project.up()
    untouched = (project.path / ".cloud/rule-10.json").stat().st_mtime_ns
    project.run("config", "set", "changed", "true")
    review(terminal, "1 delete")
    terminal.select("admin")
    terminal.press("R")
    terminal.wait_gone("1 delete")
    terminal.run_all()

    ports = {name: rule["port"] for name, rule in cloud(project).items()}
    assert ports == {"rule-10": 22, "rule-100": 443, "rule-200": 80}
    assert (project.path / ".cloud/rule-10.json").stat().st_mtime_ns == untouched


def test_hidden_records(project, terminal, example):
    example("hidden-records")
    project.up()
    project.run("config", "set", "changed", "true")
    review(terminal, "2 undetermined", "1 delete")
    terminal.press("X", "y")
    terminal.wait_for("The plan has changed")
    terminal.press("Escape")
    terminal.wait_gone("The plan has changed")
    terminal.run_all()

    objects = cloud(project)
    [zone] = [name for name, thing in objects.items() if "region" in thing]
    records = sorted((thing["host"], thing["zone"]) for thing in objects.values() if "host" in thing)
    assert objects[zone]["region"] == "south"
    assert records == [("mail", zone), ("www", zone)]


def test_two_phase(project, example):
    example("two-phase")
    assert project.up().steps() == ["create:app", "create:certificate", "create:bind"]
    assert cloud(project)["app"]["certificate"] in cloud(project)
    assert project.plan().changes == {}
    project.destroy()
    assert cloud(project) == {}


def test_missing_output(project, terminal, example):
    example("missing-output")
    warnings = project.run("up", "--yes").stderr
    assert "warning: index.ts:19:63: cluster.endpoint is undefined" in warnings
    assert "`endpoint: undefined`" in warnings
    assert project.outputs() == {"connection": {"id": "cluster"}}

    review(terminal)
    terminal.press("a", "3")
    terminal.wait_for("kafka.example.com:9092")

    project.edit("index.ts", "{ ...args }", "{ ...args, endpoint: undefined }")
    assert "warning" not in project.run("up", "--yes").stderr
    assert project.outputs()["connection"]["endpoint"] == "kafka.example.com:9092"
