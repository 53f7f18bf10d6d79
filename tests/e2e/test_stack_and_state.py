"""`belay stack` and `belay state`, on states that are imported unless a run matters."""

import json
import shutil

import pytest

CANARY = "canary-4711"
SECRET = {
    "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270",
    "plaintext": json.dumps(CANARY),
}
ROOT = "urn:pulumi:dev::test::pulumi:pulumi:Stack::test-dev"
PROVIDER = "urn:pulumi:dev::test::pulumi:providers:cloud::default"


def urn(name, kind="Thing"):
    return f"urn:pulumi:dev::test::cloud:index:{kind}::{name}"


def thing(name, kind="Thing", **fields):
    return {
        "urn": urn(name, kind),
        "type": f"cloud:index:{kind}",
        "custom": True,
        "id": f"id-{name}",
        "parent": ROOT,
        "provider": f"{PROVIDER}::p1",
    } | fields


def export_of(*things, outputs=None, **fields):
    root = {"urn": ROOT, "type": "pulumi:pulumi:Stack", "custom": False, "outputs": outputs or {}}
    provider = {"urn": PROVIDER, "type": "pulumi:providers:cloud", "custom": True, "id": "p1"}
    deployment = {"resources": [root, provider, *things]} | fields
    return json.dumps({"version": 3, "deployment": deployment})


def seed(project, *things, **fields):
    project.run("stack", "import", "--yes", stdin=export_of(*things, **fields))


@pytest.fixture(autouse=True)
def empty_program(project):
    project.program({})


@pytest.fixture
def network(project):
    links = {"dependencies": [urn("vpc")], "propertyDependencies": {"vpc": [urn("vpc")]}}
    seed(project, thing("vpc"), thing("subnet", **links), thing("db", dependencies=[urn("subnet")]))


def test_stacks_are_made_selected_and_removed(project):
    project.write("Pulumi.staging.yaml", "config: {}")
    project.run("stack", "init", "prod")
    stacks = {stack["name"]: stack["current"] for stack in project.json("stack", "ls", "--json")}
    assert stacks == {"dev": False, "prod": True, "staging": False}
    assert "already exists" in project.run("stack", "init", "prod", status=1).stderr
    assert "only dev, prod, staging" in project.run("stack", "select", "prd", status=1).stderr
    project.run("stack", "init", "../up", status=2)

    project.run("stack", "rm", "prod", "--yes")
    project.run("stack", "rm", "staging", "--yes")
    stacks = project.json("stack", "ls", "--json")
    assert [(s["name"], s["current"]) for s in stacks] == [("dev", True)]
    assert not (project.path / "Pulumi.staging.yaml").exists()


def test_a_stack_with_resources_is_removed_only_by_force_and_stays_gone(project, network):
    assert "belay destroy" in project.run("stack", "rm", "dev", "--yes", status=1).stderr
    project.run("stack", "rm", "dev", "--yes", "--force")
    shutil.rmtree(project.path / ".belay")
    assert project.state() == {}


@pytest.mark.parametrize(
    "command", ["state rm db", "stack import", "stack rm dev --force", "stack unlock"]
)
def test_no_terminal_is_no_consent(project, network, command):
    project.run(*command.split(), status=3, stdin=export_of())
    assert set(project.state()) == {"vpc", "subnet", "db"}


def test_consent_on_a_terminal_lapses_if_the_state_changes(project, network, terminal):
    terminal.start("state", "rm", "db")
    terminal.wait_for("Remove db", "test/dev", ".belay/state.db")
    project.run("state", "protect", "db")
    terminal.type("yes")
    terminal.press("Enter")
    assert terminal.wait_exit() == 1
    assert "db" in project.state()


def test_outputs_are_exact_for_scripts(project):
    outputs = {"url": "a\tb", "ports": [80, 9007199254740993]}
    seed(project, outputs=outputs)
    assert project.outputs() == outputs
    assert project.run("stack", "output", "url").stdout == "a\tb\n"
    assert project.run("stack", "output", "ports").stdout == "[80,9007199254740993]\n"
    assert "it has ports, url" in project.run("stack", "output", "uri", status=1).stderr


def test_stored_text_cannot_steer_the_terminal(project):
    text = "\x1b[2J"
    seed(project, thing(f"a{text}", id=text, inputs={text: text}), outputs={text: text})
    for command in ("state ls", "state show a*", "stack output", "state protect a*"):
        assert "\x1b" not in project.run(*command.split()).stdout


def test_a_secret_shows_only_when_asked_for(project):
    project.use_passphrase()
    db = thing("db", id=f"db/{CANARY}", inputs={"password": SECRET}, initErrors=[f"bad {CANARY}"])
    seed(project, db, outputs={"password": SECRET})
    for command in ("state ls", "state show db", "state show db --json", "stack output"):
        shown = project.run(*command.split()).stdout
        assert "[secret]" in shown and CANARY not in shown
    project.run("stack", "export", "--file", "state.json")
    for file in project.path.parent.rglob("*"):
        assert not file.is_file() or CANARY.encode() not in file.read_bytes(), file

    project.run("stack", "import", "--yes", "--file", "state.json")
    revealed = project.json("stack", "export", "--show-secrets")
    assert revealed["deployment"]["resources"][2].items() >= db.items()
    del project.env["PULUMI_CONFIG_PASSPHRASE"]
    assert "PULUMI_CONFIG_PASSPHRASE" in project.run("stack", "output", status=1).stderr


def test_a_new_passphrase_opens_config_and_history(project):
    project.use_passphrase("old")
    project.run("config", "set", "--secret", "token", CANARY)
    seed(project, outputs={"password": SECRET})
    seed(project)
    project.run("stack", "change-passphrase", status=1)
    project.run("stack", "change-passphrase", stdin="new\n")
    assert "wrong" in project.run("stack", "export", "--version", "1", status=1).stderr

    project.use_passphrase("new")
    assert CANARY in project.run("stack", "export", "--version", "1", "--show-secrets").stdout
    assert CANARY in project.run("config", "get", "token").stdout


def test_an_unsound_import_changes_nothing_unless_forced(project, network):
    unsound = export_of(thing("db", dependencies=[urn("gone")]))
    refusal = project.run("stack", "import", "--yes", stdin=unsound, status=1).stderr
    assert "db refers to a resource that is missing" in refusal
    assert len(project.state()) == 3
    project.run("stack", "import", "--yes", "--force", stdin=unsound)
    assert set(project.state()) == {"db"}


def test_an_edit_is_in_history_and_can_be_undone(project, network):
    project.run("state", "rm", "db", "--yes")
    runs = project.history()
    assert [(run["version"], run["command"]) for run in runs] == [
        (2, "state rm"),
        (1, "stack import"),
    ]
    (step,) = project.json("stack", "history", "2", "--json")["steps"]
    assert (step["op"], step["name"]) == ("forget", "db")
    project.run("stack", "export", "--version", "3", status=1)

    earlier = project.run("stack", "export", "--version", "1").stdout
    project.run("stack", "import", "--yes", stdin=earlier)
    assert set(project.state()) == {"vpc", "subnet", "db"}


def test_rm_guards_dependents_and_protection(project, network):
    assert "subnet" in project.run("state", "rm", "vpc", "--yes", status=1).stderr
    project.run("state", "rm", "default", "--yes", "--force", status=1)
    project.run("state", "protect", "db")
    refusal = project.run("state", "rm", "vpc", "--yes", "--target-dependents", status=1)
    assert "protected: db" in refusal.stderr

    project.run("state", "rm", "vpc", "--yes", "--force")
    assert urn("vpc") not in json.dumps(project.deployment())
    project.run("state", "unprotect", "*")
    project.run("state", "rm", "subnet", "--yes", "--target-dependents")
    assert project.state() == {}


def test_rename_carries_references_along(project, network):
    project.run("state", "rename", "vpc", "db", status=1)
    project.run("state", "rename", "vpc", urn("vpc", "Other"), status=2)
    project.run("state", "rename", "*", "x", status=2)
    project.run("state", "rename", "vpc", "main")
    state = project.state()
    assert state["main"]["id"] == "id-vpc"
    assert state["subnet"]["dependencies"] == [urn("main")]
    assert state["subnet"]["propertyDependencies"] == {"vpc": [urn("main")]}


def test_an_unknown_or_ambiguous_name_lists_candidates(project):
    seed(project, thing("logs", "Queue"), thing("logs", "Bucket"))
    assert 'did you mean "logs"' in project.run("state", "show", "log", status=2).stderr
    assert urn("logs", "Queue") in project.run("state", "show", "logs", status=2).stderr
    (shown,) = project.json("state", "show", urn("logs", "Bucket"), "--json")
    assert shown["type"] == "cloud:index:Bucket"


def test_open_operations_show_and_block_edits(project):
    seed(project, thing("db"), pending_operations=[{"type": "deleting", "resource": thing("db")}])
    assert "open operation: deleting" in project.run("state", "ls").stdout
    assert [row.get("operation") for row in project.json("state", "show", "db", "--json")] == [
        None,
        "deleting",
    ]
    assert "state resolve" in project.run("state", "rename", "db", "x", status=1).stderr


def test_a_cleaned_project_says_where_its_state_comes_from(project, network):
    shutil.rmtree(project.path / ".belay")
    result = project.run("state", "ls")
    assert "subnet" in result.stdout
    assert "To start with an empty state" in result.stderr
    project.run("state", "protect", "db")
    assert project.run("state", "ls").stderr == ""
    assert len(project.state()) == 3


def test_a_held_lock_lets_readers_through_and_can_be_broken(project, terminal):
    project.use_passphrase()
    project.run("config", "set", "--secret", "token", CANARY)
    seed(project, thing("db"))
    terminal.start("stack", "change-passphrase")
    terminal.wait_for("New passphrase")

    assert "db" in project.state()
    assert "(pid " in project.run("state", "protect", "db", status=1).stderr
    assert "Broke the lock" in project.run("stack", "unlock", "--yes").stdout
    project.run("state", "protect", "db")


@pytest.mark.parametrize("command", ["stack export --file", "preview --save-plan"])
def test_a_written_file_is_private_and_its_link_stays(project, command):
    project.resources({})
    real, link = project.path / "real.json", project.path / "link.json"
    real.touch(0o644)
    link.symlink_to(real)
    project.run(*command.split(), "link.json")
    assert link.is_symlink() and json.loads(real.read_text())
    assert real.stat().st_mode & 0o777 == 0o600
