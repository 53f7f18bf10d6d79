"""Shared state: what file:// and s3:// do alike."""

import gzip
import json
import os
import signal
from pathlib import Path

import pytest
from harness.buckets import S3, Folder
from harness.checkpoints import CHECKPOINT, JOURNAL, LOCKS, latest, names, open_operations
from harness.project import Project
from harness.resources import COMMAND, file, resource
from harness.system import wait_until

FOREIGN_LOCK = {"pid": 1, "username": "ada", "hostname": "far", "timestamp": "2026-01-02T03:04:05Z"}
# A command that says when it has begun, and ends once the file `go` exists.
GATE = "echo $$ >> begun; until test -e go; do sleep 0.02; done"


@pytest.fixture(params=["file", pytest.param("s3", marks=pytest.mark.plugins)])
def bucket(request, project, tmp_path):
    bucket = Folder(tmp_path) if request.param == "file" else S3(request.getfixturevalue("moto"))
    project.env |= bucket.env
    yield bucket
    (project.path / "go").touch()


@pytest.fixture
def folder(project, tmp_path):
    folder = Folder(tmp_path)
    project.env |= folder.env
    yield folder
    (project.path / "go").touch()


def colleague(project, root: Path):
    """The same program on another disk."""
    other = Project(root / "colleague")
    other.env |= {
        key: value for key, value in project.env.items() if key.startswith(("AWS", "PULUMI"))
    }
    other.write("Pulumi.yaml", project.read("Pulumi.yaml"))
    return other


def start_until_gate(project):
    slow = resource(COMMAND, {"dependsOn": ["${b}"]}, create=GATE)
    project.resources({"a": file("a"), "b": file("b", dependsOn=["${a}"]), "slow": slow})
    runner = project.start("up", "--yes")
    wait_until((project.path / "begun").exists, lambda: "the slow step did not begin")
    return runner


def kill(runner):
    os.killpg(runner.pid, signal.SIGKILL)
    runner.communicate()


def move_locks_to_another_machine(bucket):
    for key in bucket.keys(LOCKS):
        bucket.put(key, json.dumps(FOREIGN_LOCK).encode())


def test_a_run_leaves_pulumis_layout_and_nothing_local(project, bucket, tmp_path):
    project.resources({"b": file("b", dependsOn=["${a}"]), "a": file("a")})
    assert project.plan().changes == {"a": "create", "b": "create"}
    assert bucket.keys("") == []

    assert project.up().plan["backend"].startswith(bucket.url)
    assert bucket.get(".pulumi/meta.yaml") == b"version: 1\n"
    assert json.loads(bucket.get(CHECKPOINT))["checkpoint"]["stack"] == "organization/test/dev"
    assert names(latest(bucket)["resources"]) == ["a", "b"]
    assert bucket.keys(LOCKS) == bucket.keys(JOURNAL) == []
    (record,) = [key for key in bucket.keys(".pulumi/history/") if key.endswith(".history.json")]
    assert json.loads(bucket.get(record))["result"] == "succeeded"
    assert json.loads(bucket.get(record))["resourceChanges"] == {"create": 2}
    assert bucket.get(record.replace(".history.json", ".checkpoint.json")) == bucket.get(CHECKPOINT)
    assert not (project.path / ".belay").exists()
    assert set(colleague(project, tmp_path).state()) == {"a", "b"}


def test_a_colleague_learns_how_long_steps_take(project, folder, tmp_path):
    project.resources({"a": file("a")})
    project.up()
    other = colleague(project, tmp_path)
    other.resources({"a": file("a"), "b": file("b")})
    assert all(step["expectedSeconds"] > 0 for step in other.plan("--refresh=false")["steps"])


@pytest.mark.slow
def test_stack_and_state_commands(project, bucket):
    project.resources({"a": file("a"), "b": file("b")})
    project.up()
    project.run("state", "rename", "a", "c")
    project.run("state", "rm", "b", "--yes")
    assert set(project.state()) == {"c"}
    assert [run["result"] for run in project.history()] == ["done"] * 3
    assert "create" in project.run("stack", "history", "1").stdout
    first = project.run("stack", "export", "--version", "1").stdout
    project.run("stack", "import", "--yes", stdin=first)
    assert project.plan().changes == {}

    project.run("stack", "init", "prod", "--no-select")
    assert "already exists" in project.run("stack", "init", "prod", status=1).stderr
    assert "cannot name a stack" in project.run("stack", "init", "..", status=1).stderr
    stacks = project.json("stack", "ls", "--json")
    assert [(s["name"], s["resourceCount"] > 0) for s in stacks] == [("dev", True), ("prod", False)]
    project.run("stack", "rm", "dev", "--yes", status=1)
    project.run("stack", "rm", "dev", "--yes", "--force")
    assert [key for key in bucket.keys("") if "/dev" in key] == [CHECKPOINT + ".bak"]


@pytest.mark.slow
def test_one_of_twenty_racers_wins(project, bucket):
    project.resources({"slow": resource(COMMAND, create=GATE)})
    racers = [project.start("up", "--yes") for _ in range(20)]
    wait_until(lambda: sum(racer.poll() is None for racer in racers) <= 1, lambda: "several won")
    wait_until((project.path / "begun").exists, lambda: "the slow step did not begin")
    (project.path / "go").touch()
    errors = [racer.communicate()[1] for racer in racers]
    assert sorted(racer.returncode for racer in racers) == [0] + [1] * 19
    assert sum("is locked by" in error for error in errors) == 19
    assert len(project.read("begun").split()) == 1
    assert bucket.keys(LOCKS) == []


def test_a_runner_that_dies_with_its_disk_loses_nothing(project, bucket, tmp_path):
    kill(start_until_gate(project))
    move_locks_to_another_machine(bucket)
    assert names(latest(bucket)["resources"]) == []

    other = colleague(project, tmp_path)
    seen = other.deployment()
    assert (names(seen["resources"]), open_operations(seen)) == (["a", "b"], ["slow"])
    assert "ada@far (pid 1)" in other.run("up", "--yes", status=1).stderr

    other.run("stack", "unlock", "--yes")
    assert bucket.keys(LOCKS) == bucket.keys(JOURNAL) == []
    assert (names(latest(bucket)["resources"]), open_operations(latest(bucket))) == (
        ["a", "b"],
        ["slow"],
    )
    assert [run["result"] for run in other.history()] == ["interrupted"]


def test_a_dead_runners_lock_yields_on_its_own_machine(project, folder):
    kill(start_until_gate(project))
    assert project.plan(status=3).hazards("pending")
    project.run("state", "resolve", "slow", "--discard")
    assert folder.keys(LOCKS) == []
    (project.path / "go").touch()
    assert project.up().steps() == ["create:slow"]
    assert [run["result"] for run in project.history()] == ["done", "done", "interrupted"]


def test_a_holder_whose_lock_was_broken_writes_no_more(project, folder):
    runner = start_until_gate(project)
    project.run("stack", "unlock", "--yes")
    recovered = folder.get(CHECKPOINT)
    (project.path / "go").touch()
    said = "".join(runner.communicate())
    assert "lock was broken" in said and "stays locked" not in said
    assert runner.returncode == 1
    assert folder.get(CHECKPOINT) == recovered
    assert open_operations(project.deployment()) == ["slow"]


def test_creates_survive_a_checkpoint_written_past_the_journal(project, folder):
    kill(start_until_gate(project))
    for key in folder.keys(LOCKS):
        folder.remove(key)
    folder.put(CHECKPOINT, folder.get(CHECKPOINT) + b"\n")

    assert "unfinished run" in project.run("state", "ls").stderr
    assert sorted(open_operations(project.deployment())) == ["a", "b", "slow"]
    project.run("state", "resolve", "b", "--discard")
    assert sorted(open_operations(latest(folder))) == ["a", "slow"]
    assert folder.keys(JOURNAL) == []


@pytest.mark.parametrize("is_open", [False, True], ids=["unknown", "open"])
def test_a_salvaged_create_keeps_its_id(project, folder, is_open):
    kill(start_until_gate(project))
    (made,) = project.json("state", "ls", "a", "--json")
    checkpoint = json.loads(folder.get(CHECKPOINT))
    if is_open:
        intent = {key: made[key] for key in ("urn", "type", "custom")}
        operations = [{"type": "creating", "resource": intent}]
        checkpoint["checkpoint"]["latest"]["pending_operations"] = operations
    folder.put(CHECKPOINT, json.dumps(checkpoint).encode() + b"\n")

    project.run("state", "resolve", "b", "--discard")
    assert folder.keys(JOURNAL) == []
    (salvaged,) = project.json("state", "ls", "a", "--json")
    assert (salvaged["operation"], salvaged["id"]) == ("creating", made["id"])
    assert f"--adopt {made['id']}" in project.text("preview", status=3)
    project.run("state", "resolve", "a", "--adopt", salvaged["id"])
    assert project.state()["a"]["id"] == made["id"]


def test_the_newest_variant_is_read_and_stays_compressed(project, folder):
    project.resources({"a": file("a")})
    project.up()
    folder.put(CHECKPOINT + ".gz", gzip.compress(folder.get(CHECKPOINT)))
    folder.put(CHECKPOINT, b"older")
    os.utime(folder.root / CHECKPOINT, (1, 1))
    project.resources({"a": file("a"), "b": file("b")})
    assert project.up().steps() == ["create:b"]
    assert b"::b" in gzip.decompress(folder.get(CHECKPOINT + ".gz"))
    assert "create" in project.run("stack", "history", "2").stdout


@pytest.mark.slow
def test_secrets_are_encrypted_in_every_copy_and_anew(project, folder):
    project.use_passphrase("old")
    project.resources({"a": file("a", {"fn::secret": "canary-text"})})
    project.up()
    salt = latest(folder)["secrets_providers"]["state"]["salt"].encode()
    project.run("stack", "change-passphrase", stdin="new\n")
    everything = b"".join(folder.get(key) for key in folder.keys(""))
    assert b"canary-text" not in everything and salt not in everything
    project.run("state", "ls", status=1)
    project.use_passphrase("new")
    assert (
        "canary-text" in project.run("stack", "export", "--version", "1", "--show-secrets").stdout
    )


def test_a_stack_reference_reaches_another_project(project, folder, tmp_path):
    project.program({"outputs": {"zone": "north"}})
    project.up()
    other = colleague(project, tmp_path)
    reference = {
        "type": "pulumi:pulumi:StackReference",
        "properties": {"name": "organization/test/dev"},
    }
    other.program(
        {
            "name": "app",
            "resources": {"base": reference},
            "outputs": {"zone": '${base.outputs["zone"]}'},
        }
    )
    other.up()
    assert other.outputs() == {"zone": "north"}


def test_the_flag_beats_the_variable_which_beats_the_project(project):
    for name in "flag", "variable", "project":
        (project.path / name).mkdir()
    project.program({"backend": {"url": "file://project"}})
    assert project.plan()["backend"] == f"file://{project.path}/project"
    project.env["PULUMI_BACKEND_URL"] = "file://./variable"
    assert project.plan()["backend"] == f"file://{project.path}/variable"
    assert project.plan("--backend", "file://flag")["backend"] == f"file://{project.path}/flag"


@pytest.mark.parametrize(
    "url, message",
    [
        ("https://ada:hunter2@cloud.invalid", "pulumi stack export"),
        ("gs://bucket", "cannot use gs://"),
        ("file://missing", "does not exist"),
        ("file://.?no_tmp_dir=true&prefix=team/", "whole path"),
        ("state", "begins with file://"),
    ],
)
def test_a_backend_that_cannot_be_served_is_refused(project, url, message):
    project.resources({"a": file("a")})
    error = project.run("up", "--yes", "--backend", url, status=1).stderr
    assert message in error and "hunter2" not in error


KMS = {"version": 3, "checkpoint": {"latest": {"secrets_providers": {"type": "cloud"}}}}


@pytest.mark.parametrize(
    "key, content, message",
    [
        (".pulumi/stacks/dev.json", b"{}", "pulumi state upgrade"),
        (".pulumi/meta.yaml", b"version: 2\n", "version: 1"),
        (CHECKPOINT + ".zst", b"\x28\xb5\x2f\xfd", "zstd"),
        (CHECKPOINT, b'{"version": 3, "checkp', "cut short"),
        (CHECKPOINT, b"", "empty"),
        (CHECKPOINT, b"{}", "no checkpoint"),
        (CHECKPOINT, json.dumps(KMS).encode(), "change-secrets-provider"),
        (LOCKS + "other.json", b"garbled", "is locked by"),
    ],
)
def test_what_cannot_be_read_is_left_as_it_is(project, folder, key, content, message):
    project.resources({"a": file("a")})
    folder.put(key, content)
    assert message in project.run("up", "--yes", status=1).stderr
    assert folder.keys("") == [key] and folder.get(key) == content


def test_an_unreadable_stack_is_listed_and_stops_no_other(project, folder):
    project.resources({"a": file("a")})
    project.up()
    whole = folder.get(CHECKPOINT)
    folder.put(CHECKPOINT, whole[:50])

    listing = project.run("stack", "ls")
    assert "unreadable" in listing.stdout and "cut short" in listing.stderr
    project.run("stack", "init", "prod")
    dev, prod = project.json("stack", "ls", "--json")
    assert (dev["resourceCount"], prod["resourceCount"]) == (None, 0)
    assert "cut short" in dev["error"] and "error" not in prod
    project.run("stack", "rm", "prod", "--yes")

    complaint = project.run("stack", "rm", "dev", "--yes", "--force", status=1).stderr
    assert CHECKPOINT + ".bak" in complaint and ".pulumi/history/test/dev/" in complaint
    assert folder.get(CHECKPOINT) == whole[:50]
    (copy,) = [key for key in folder.keys(".pulumi/history/") if key.endswith(".checkpoint.json")]
    folder.put(CHECKPOINT, folder.get(copy))
    assert project.plan().changes == {}


def test_an_empty_type_is_taken_from_the_urn(project, folder):
    project.resources({"a": file("a")})
    project.up()
    checkpoint = json.loads(folder.get(CHECKPOINT))
    for entry in checkpoint["checkpoint"]["latest"]["resources"]:
        entry["type"] = ""
    folder.put(CHECKPOINT, json.dumps(checkpoint).encode())
    assert project.plan().changes == {}
    assert project.destroy().steps() == ["delete:a"]


def test_foreign_files_in_the_journals_folder_are_left_alone(project, folder):
    foreign = [JOURNAL + ".DS_Store", JOURNAL + "._none-00000001.json", JOURNAL + "notes.json"]
    for key in foreign:
        folder.put(key, b"\0\0\0\1")
    project.resources({"a": file("a")})
    assert project.up().steps() == ["create:a"]
    assert folder.keys(JOURNAL) == foreign


def test_removing_a_stack_again_keeps_its_backup(project, folder):
    project.resources({"a": file("a")})
    project.up()
    last = folder.get(CHECKPOINT)
    for _ in range(2):
        project.run("stack", "rm", "dev", "--yes", "--force")
        assert folder.keys(".pulumi/stacks/") == [CHECKPOINT + ".bak"]
        assert folder.get(CHECKPOINT + ".bak") == last


def test_an_import_is_refused_or_can_be_read_back_however_deep(project, folder):
    project.resources({"a": file("a")})
    project.up()
    export = project.json("stack", "export")
    outputs = export["deployment"]["resources"][-1]["outputs"]
    for depth, status in ((200, 0), (211, 1)):
        outputs["x"] = json.loads("[" * depth + "]" * depth)
        project.run("stack", "import", "--yes", stdin=json.dumps(export), status=status)
        project.run("state", "ls")


def test_an_empty_state_warns_where_pulumi_has_deployed(project):
    project.resources({"a": {"type": "belay:random:String", "properties": {"length": 4}}})
    assert not project.plan().hazards("collision")
    project.write(CHECKPOINT, "{}")
    (hazard,) = project.plan().hazards("collision")
    in_place, moved = hazard["fixes"]
    assert "PULUMI_BACKEND_URL" in in_place and "stack import" in moved
