"""Only what was approved runs, and a run can end anywhere without losing anything."""

import json
import os
import re
import resource as limits
import signal

import pytest
from harness.cloud import thing
from harness.resources import COMMAND, file, resource
from harness.results import Run
from harness.system import belay_binary, descendants, is_running, wait_for_rest, wait_until

CHAIN = {"first": thing("first"), "second": thing("second", "${first.stdout}")}


def events_of(process):
    return Run(map(json.loads, process.stdout))


def test_the_operator_runs_the_third_step_skips_the_first_and_stops(project, cloud, terminal):
    project.resources({name: thing(name) for name in ("one", "two", "three")})
    first, second, third = project.plan().steps
    terminal.review()
    terminal.press("X", ".")
    terminal.wait_until(lambda screen: len(re.findall(r"create \w+ +.*?ready", screen)) >= 3)

    terminal.press("G", ".")
    terminal.wait_for("1/3")
    terminal.press("g", "-")
    terminal.wait_for("skipped")
    terminal.press("Q")
    terminal.wait_for("Stopped")
    terminal.press("q")
    assert terminal.wait_exit() == 3

    assert cloud.calls() == [third.replace(":", " ")]
    project.run("stack", "import", "--yes", stdin=project.run("stack", "export").stdout)
    assert project.plan().steps == [first, second]


def test_skipping_a_step_skips_what_needs_it(project, cloud, terminal):
    project.resources(CHAIN | {"other": thing("other")})
    terminal.review()
    terminal.press("X", ".")
    terminal.wait_for(re.compile("create first.*ready"))
    terminal.select("first")
    terminal.press("-", "c")
    terminal.wait_for("Stopped")
    assert cloud.calls() == ["create other"]


def test_up_into_a_pager_changes_nothing(project, cloud, terminal):
    project.resources(CHAIN)
    terminal.start_command("sh", "-c", '"$0" up 2>&1 | cat', str(belay_binary()))
    terminal.wait_for("first", "not approved")
    terminal.wait_exit()
    assert cloud.calls() == []


@pytest.mark.parametrize("style", ["--plain", "--json"])
def test_no_new_change_starts_once_the_pager_has_quit(project, cloud, style):
    project.resources(CHAIN)
    with cloud.held("create first"):
        process = project.start("up", "--yes", style)
        cloud.wait_for("create first")
        process.stdout.close()
        assert "stopping" in process.stderr.readline()
    with process:
        assert process.wait() != 0
    assert cloud.calls() == ["create first"]
    assert project.plan().steps == ["create:second"]


def test_no_new_change_starts_once_the_terminal_is_lost(project, cloud, terminal):
    project.resources(CHAIN)
    with cloud.held("create first"):
        terminal.start("up", "--yes")
        cloud.wait_for("create first")
        pid = int(terminal.variable("pane_pid"))
        terminal.hang_up()
    wait_until(lambda: not is_running(pid), lambda: "belay is still running")
    assert cloud.calls() == ["create first"]
    assert project.plan().steps == ["create:second"]


@pytest.mark.parametrize("what", ["code", "state"])
def test_a_plan_that_goes_stale_in_review_does_not_run(project, cloud, terminal, what):
    cloud.deploy(kept=thing("kept"))
    project.resources({"kept": thing("kept"), "new": thing("new")})
    terminal.review()
    if what == "code":
        project.resources({"new": thing("new")})
    else:
        project.run("state", "rm", "kept", "--yes")

    terminal.press("X", "y")
    action = "delete" if what == "code" else "create"
    terminal.wait_for("The plan has changed", re.compile(f"kept.*{action}"))
    assert cloud.calls() == []


def test_a_saved_plan_is_refused_when_the_live_state_asks_for_more(project):
    project.resources({"kept": file("kept")})
    project.up()
    project.resources({"kept": file("kept"), "new": file("new")})
    project.run("preview", "--save-plan", "plan.json")
    project.write("kept", "by hand")

    assert "kept" in project.run("up", "--plan", "plan.json", "--yes", status=3).stderr
    assert project.read("kept") == "by hand" and not (project.path / "new").exists()


@pytest.mark.parametrize(
    "program, calls",
    [
        ({"db": thing("db", 2, deleteBeforeReplace=True)}, ["create db"]),
        ({"db": thing("db", 1, deleteBeforeReplace=True)}, ["create db"]),
        ({}, []),
    ],
    ids=["retried", "reverted", "removed"],
)
def test_after_a_delete_first_whose_create_failed(project, cloud, program, calls):
    cloud.deploy(db=thing("db", 1, deleteBeforeReplace=True))
    project.edit("Pulumi.yaml", "- 1", "- 2")
    with cloud.broken("create db"):
        assert project.up(status=1).steps("failed") == ["create:db"]
    assert cloud.calls() == ["delete db"]

    project.resources(program)
    assert "an earlier run deleted it" in project.text("why", "db")
    project.up()
    assert cloud.calls() == calls
    assert list(project.state()) == cloud.names() == list(program)
    assert project.plan().steps == []


@pytest.fixture
def half_replaced(project, cloud):
    """`db` has been created anew, and its old object is still there."""
    cloud.deploy(db=thing("db", 1), app=thing("app", PEER="${db.stdout}"))
    project.edit("Pulumi.yaml", "- 1", "- 2")
    with cloud.broken("delete db"):
        assert project.up(status=1).steps("failed") == ["delete:db"]
    assert cloud.calls() == ["create db", "update app"]


def test_after_a_create_first_whose_delete_failed(project, cloud, half_replaced):
    plan = project.plan()
    assert plan.steps == ["delete:db"]
    actions = [row["action"] for row in plan["resources"]]
    assert sorted(actions) == ["delete", "same", "same"]
    assert plan["summary"] == {action: actions.count(action) for action in plan["summary"]}
    text = project.text("preview")
    assert "1 delete" in text and "did not delete the old object" in text

    current = project.state()["app"]["inputs"]["environment"]["SET_PEER"]
    project.up()
    assert cloud.calls() == ["delete db"] and cloud.names() == ["app", "db"]
    assert project.state()["db"]["outputs"]["stdout"] == current


def test_only_the_old_object_can_be_forgotten(project, cloud, half_replaced):
    project.run("state", "rm", "db", "--superseded", status=3)
    assert "no superseded" in project.text("state", "rm", "app", "--superseded", "--yes", status=2)

    project.run("state", "rm", "db", "--superseded", "--yes")
    state = project.state()
    assert state["app"]["dependencies"] == [state["db"]["urn"]]
    assert project.plan().steps == [] and cloud.names() == ["app", "db", "db"]


def test_destroy_deletes_both_halves_of_a_replace(project, cloud, half_replaced):
    project.destroy()
    assert cloud.calls() == ["delete app", "delete db", "delete db"]
    assert project.state() == {}


@pytest.fixture
def killed(project):
    """belay is killed once three Commands have each made their object."""
    script = "echo made >> {0}; test -e calm || sleep 600"
    names = ("web1", "web2", "web3")
    project.resources({n: resource(COMMAND, create=script.format(n)) for n in names})
    for name in names:
        project.write(name, "")
    with project.start("up", "--yes") as process:
        wait_until(lambda: all(map(project.read, names)), lambda: "nothing was made")
        process.kill()
    project.write("calm", "")
    return lambda: [project.read(name).count("made") for name in names]


def test_a_killed_create_is_unknown_until_it_is_settled(project, killed):
    hazards = project.up(status=3).plan.hazards("pending")
    assert sorted(hazard["names"] for hazard in hazards) == [["web1"], ["web2"], ["web3"]]
    text = project.text("preview", status=3)
    assert "unknown whether it exists" in text and "state resolve web1 --adopt ID" in text
    assert "interrupted" in project.text("stack", "history")

    project.run("state", "resolve", "web*", "--adopt", "id", "--yes", status=2)
    project.run("state", "resolve", "web1", "--adopt", "id", "--yes")
    assert len(project.up(status=3).plan.hazards("pending")) == 2
    assert killed() == [1, 1, 1]

    project.run("state", "resolve", "web*", "--discard", "--yes")
    assert sorted(project.up().steps()) == ["create:web2", "create:web3"]
    assert killed() == [1, 2, 2]


def test_killed_creates_are_left_adopted_and_discarded_in_the_tui(project, killed, terminal):
    terminal.start("up")
    terminal.wait_for("cut short", "web1", "web2", "web3")
    terminal.press("Escape")
    terminal.wait_gone("cut short")
    terminal.press("P", "a")
    terminal.wait_for("The id of the object")
    terminal.press("id", "Enter")
    terminal.wait_until(lambda screen: "cut short" in screen and "web1  local" not in screen)
    assert killed() == [1, 1, 1]
    terminal.press("M", "d", "y")
    terminal.wait_until(lambda screen: "Planned again" in screen and "pending" not in screen)
    terminal.run_all()
    assert killed() == [1, 2, 2]


@pytest.mark.parametrize("call", ["update db", "delete db"])
def test_a_killed_update_or_delete_is_run_again_once_discarded(project, cloud, call):
    cloud.deploy(db=thing("db", SIZE=1))
    project.resources({"db": thing("db", SIZE=2)} if call == "update db" else {})
    with cloud.held(call), project.start("up", "--yes") as process:
        cloud.wait_for(call)
        children = descendants(process.pid)
        process.kill()
        wait_until(lambda: not any(map(is_running, children)), lambda: "a command lives on")
    for mark in project.path.glob("cloud/busy/*"):
        mark.rmdir()

    assert project.up(status=3).plan.hazards("pending")
    project.run("state", "resolve", "db", "--discard", "--yes")
    project.up()
    assert cloud.calls() == [call]


def test_a_swap_that_fails_halfway_is_finished_by_the_next_run(project, cloud):
    cloud.deploy(a=thing("a", 1, key=1), b=thing("b", 2, key=2))
    project.resources({"a": thing("a", 2, key=2), "b": thing("b", 1, key=1)})
    with cloud.broken("create a"):
        project.up(status=1)
    project.up()
    assert [cloud.settings(name)["KEY"] for name in "ab"] == ["2", "1"]


def test_an_old_object_stays_while_its_user_fails_to_move(project, cloud):
    cloud.deploy(db=thing("db"), app=thing("app", PEER="${db.stdout}"))
    with cloud.broken("update app"):
        project.up("--replace", "db", "--continue-on-error", status=1)
    assert cloud.calls() == ["create db"]
    project.up()
    assert cloud.calls() == ["update app", "delete db"]


def test_a_failure_stops_the_run(project, cloud):
    project.resources(CHAIN | {"other": thing("other")})
    with cloud.broken("create first"):
        run = project.up("--parallel", "1", "--order", "create:first,create:other", status=1)
    assert "out of order" in run.messages and run[-1]["outcome"] == "failed"
    assert cloud.calls() == [] and project.state() == {}


def test_continue_on_error_does_all_that_does_not_need_the_failure(project, cloud):
    cloud.deploy(base=thing("base"), first=thing("first", ON="${base.stdout}"), old=thing("old"))
    others = {"other": thing("other"), "late": thing("late", "${other.stdout}")}
    project.resources(CHAIN | others)
    with cloud.broken("update first"):
        run = project.up("--continue-on-error", "--parallel", "1", status=1)

    assert cloud.calls() == ["create other", "create late", "delete old"]
    assert sorted(run.steps("skipped")) == ["create:second", "delete:base"]
    assert project.up().steps() == ["update:first", "create:second", "delete:base"]


@pytest.mark.parametrize("how", ["option", "flag"])
def test_a_call_that_hangs_times_out_and_is_unknown(project, cloud, how):
    options = {"customTimeouts": {"create": "200ms"}} if how == "option" else {}
    project.resources(CHAIN | {"first": thing("first", **options)})
    with cloud.held("create first"):
        run = project.up(*([] if options else ["--timeout", "1s"]), status=1)
    assert run.steps("failed") == ["create:first"] and re.search("time", run.messages)
    assert project.plan(status=3).hazards("pending")[0]["names"] == ["first"]


def test_a_cancelled_step_is_unknown(project, cloud):
    project.resources(CHAIN)
    with cloud.held("create first"), project.start("up", "--yes") as process:
        cloud.wait_for("create first")
        for answer in ("stopping", "cancelling"):
            process.send_signal(signal.SIGINT)
            assert answer in process.stderr.readline()
        assert process.wait() in (1, 3)
    assert project.plan(status=3).hazards("pending")[0]["names"] == ["first"]


@pytest.mark.plugins
def test_a_provider_that_crashes_loses_nothing(project):
    project.use_passphrase()
    slow = resource("time_sleep", {"dependsOn": ["${quick}"]}, create_duration="1h")
    project.resources({"quick": resource("time_static"), "slow": slow})
    with project.start("up", "--yes", "--json") as process:
        next(line for line in process.stdout if '"started"' in line and '"slow"' in line)
        wait_until(lambda: project.deployment().get("pending_operations"), lambda: "no intent")
        wait_for_rest(process.pid)  # The call follows its intent.
        programs = {pid: os.readlink(f"/proc/{pid}/exe") for pid in descendants(process.pid)}
        for pid, program in programs.items():
            if "terraform-provider-time" in program:
                os.kill(pid, signal.SIGKILL)
        run = events_of(process)
    assert process.returncode == 1 and run.steps("failed") == ["create:slow"]
    assert "time" in run.messages and "may have taken effect" in run.messages
    assert set(project.state()) == {"quick"}
    assert project.plan(status=3).hazards("pending")[0]["names"] == ["slow"]


def test_a_step_is_told_as_done_before_the_next_as_started(project, cloud):
    project.resources(CHAIN)
    told = [f"{event['name']} {event['status']}" for event in project.up().events("step")]
    assert told == ["first started", "first done", "second started", "second done"]


def test_a_full_disk_stops_the_run_and_loses_nothing(project, cloud):
    """A limit on the size of files stands in for the disk."""
    project.resources(CHAIN)
    with cloud.held("create first"):
        process = project.start("up", "--yes", "--json")
        cloud.wait_for("create first")
        limits.prlimit(process.pid, limits.RLIMIT_FSIZE, (1, 1))
    with process:
        run = events_of(process)
    assert process.returncode == 1
    assert "could not be saved" in run.messages and "state.db" in run.messages
    assert cloud.calls() == ["create first"] and run.steps() == []
    assert project.plan(status=3).hazards("pending")[0]["names"] == ["first"]


def test_a_second_belay_is_told_who_holds_the_stack(project, cloud):
    project.resources(CHAIN)
    with cloud.held("create first"):
        process = project.start("up", "--yes")
        cloud.wait_for("create first")
        for command in ("up", "destroy", "refresh"):
            assert f"pid {process.pid}" in project.text(command, "--yes", status=1)
        preview = project.text("preview", status=None)
        assert "another belay is creating first" in preview and "state resolve" not in preview
        project.run("state", "resolve", "first", "--discard", "--yes", status=1)
    process.communicate()
    assert process.returncode == 0
    assert cloud.calls() == ["create first", "create second"]


def test_history_has_each_run_with_its_decisions_steps_and_state(project, cloud):
    cloud.deploy(db=thing("db", 1))
    before = project.deployment()["resources"]
    project.edit("Pulumi.yaml", "- 1", "- 2")
    project.up("--delete-first", "db")

    assert "--delete-first db" in project.text("stack", "history")
    steps = project.text("stack", "history", "2")
    assert re.search(r"delete db .* m?s done create db .* m?s done", steps)
    export = project.json("stack", "export", "--version", "1")
    assert export["deployment"]["resources"] == before
