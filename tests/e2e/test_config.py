"""belay config, and what it does to Pulumi.<stack>.yaml."""

import json

import pytest
import yaml

FILE = "Pulumi.dev.yaml"


@pytest.fixture(autouse=True)
def program(project):
    project.program("config: {size: {default: 2}, token: {type: string, secret: true}}")


def config(project, *args, **options):
    return project.run("config", *args, **options).stdout


def test_values_are_set_read_listed_and_removed(project):
    config(project, "set", "mode", "0644")
    config(project, "set", "tf-aws:region", "eu-west-1")
    config(project, "set", "--", "offset", "-1")
    assert config(project, "get", "test:mode") == "0644\n"
    assert config(project).split() == (
        "test:mode 0644 test:offset -1 test:size 2 tf-aws:region eu-west-1".split()
    )

    config(project, "rm", "offset")
    stored = {"test:mode": "0644", "tf-aws:region": "eu-west-1"}
    assert yaml.safe_load(project.read(FILE)) == {"config": stored}
    assert "no config offset" in project.run("config", "get", "offset", status=1).stderr
    assert "does not set it" in project.run("config", "rm", "offset", status=1).stderr


def test_a_path_builds_a_structure(project):
    for path, value in [("net.zones[0]", "a"), ("net.zones[1]", "007"), ("net.count", "3")]:
        config(project, "set", "--path", path, value)
    config(project, "rm", "--path", "net.zones[0]")
    entry = json.loads(config(project, "get", "net", "--json"))
    assert entry["objectValue"] == {"zones": ["007"], "count": 3}
    assert config(project, "get", "--path", "net.zones[0]") == "007\n"


def test_an_edit_touches_only_its_own_line(project):
    before = b"\xef\xbb\xbf# Production\r\nconfig:\r\n  test:z: 1  # last\r\n\r\n  test:a: 'x'\r\n"
    (project.path / FILE).write_bytes(before)
    config(project, "set", "z", "two")
    assert (project.path / FILE).read_bytes() == before.replace(b"z: 1", b"z: two")


def test_a_refused_edit_changes_nothing(project):
    config(project, "set", "name", "x")
    before = project.read(FILE)
    config(project, "set", "--path", "list[3]", "x", status=1)
    config(project, "set", "--path", "db.secure", "x", status=1)
    config(project, "set", "a:b:c", "x", status=2)
    config(project, "set", "name", status=2)
    assert "PULUMI_CONFIG_PASSPHRASE" in project.run("config", "set", "token", "x", status=1).stderr
    assert project.read(FILE) == before


def test_a_secret_is_shown_only_when_asked_for(project):
    project.use_passphrase()
    config(project, "set", "--secret", "--path", "db.password", stdin="canary-one\n")
    config(project, "set", "--path", "db.password", "canary-two")
    assert config(project, "get", "--path", "db.password") == "canary-two\n"

    project.use_passphrase("wrong")
    config(project, "get", "db", status=1)
    assert "canary" not in project.read(FILE) + config(project) + config(project, "--json")
    assert '{"password":"[secret]"}' in config(project)


def test_a_declared_secret_is_asked_for_without_echo(project, terminal):
    project.use_passphrase()
    terminal.start("config", "set", "token")
    terminal.wait_for("Value:")
    terminal.type("canary-typed")
    terminal.press("Enter")
    assert terminal.wait_exit() == 0
    assert "canary" not in terminal.screen() + project.read(FILE)
    assert "canary-typed" in config(project, "--show-secrets")


def test_edits_at_once_are_each_kept_or_refused(project):
    writers = {f"test:k{i}": project.start("config", "set", f"k{i}", "v") for i in range(6)}
    for writer in writers.values():
        writer.communicate()
    kept = {key for key, writer in writers.items() if writer.returncode == 0}
    assert kept == set(yaml.safe_load(project.read(FILE))["config"])


@pytest.mark.parametrize("word", ["-hunter2", "--hunter2", "--secret=hunter2"])
def test_a_secret_that_is_taken_for_a_flag_is_not_echoed(project, word):
    assert "hunter2" not in project.run("config", "set", "token", word, status=2).stderr
