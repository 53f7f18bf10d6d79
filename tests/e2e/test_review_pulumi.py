"""`belay review` on Pulumi's previews and event streams."""

import json
import os

import pytest
from harness.plans import command_in, recorded, review, review_text
from harness.system import belay_binary

PREVIEW = recorded("pulumi/preview")
EVENTS = recorded("pulumi/events")
both = pytest.mark.parametrize("source", [PREVIEW, EVENTS], ids=["preview", "events"])


def step(op, name, old=None, new=None, kind="aws:iam/role:Role", **marks):
    def state(inputs):
        return inputs and {"custom": True, "id": name, "inputs": inputs, **marks}

    return {
        "op": op,
        "urn": f"urn:pulumi:dev::shop::{kind}::{name}",
        "oldState": state(old),
        "newState": state(new),
    }


def preview(*steps, **more):
    return json.dumps({"steps": steps, **more})


@both
def test_replaces_have_their_order_and_their_roots(project, source):
    plan = review(project, source)
    replaces = {
        row["name"]: (
            row["strategy"],
            row["certain"],
            row["why"][-1]["name"],
            row["why"][-1]["cause"],
        )
        for row in plan["resources"]
        if row["action"] == "replace"
    }
    assert replaces == {
        "seed": ("create-first", True, "seed", "config"),
        "name": ("create-first", False, "seed", "config"),
        "lock": ("delete-first", True, "lock", "code"),
        "holder": ("delete-first", True, "lock", "code"),
    }
    assert plan.resource("name")["why"][0].get("inferred", False) == (source is EVENTS)
    halves = [step for step in plan.steps if step.endswith((":lock", ":holder"))]
    assert halves == ["delete:holder", "delete:lock", "create:lock", "create:holder"]
    assert plan.steps[-1] == "delete:seed"


@both
def test_a_value_that_turns_secret_shows_on_neither_side(project, source):
    plan = review(project, source)
    (entry,) = plan.resource("login")["diff"]
    assert entry["old"] == entry["new"] == {"secret": True}
    assert "CANARY" not in json.dumps(plan) + review_text(project, source, "--unfold")


@both
def test_a_switch_cascades_by_pulumis_rules(project, source):
    flags = ("--delete-first", "seed", "--create-first", "lock")
    plan = review(project, source, *flags)
    assert plan.resource("name")["strategy"] == "delete-first"
    assert plan.resource("holder")["strategy"] == "create-first"
    assert "seed:\n    options:\n      deleteBeforeReplace: true" in review_text(
        project, source, *flags
    )


def test_decisions_become_options_and_flags(project):
    assert "name" not in review(project, PREVIEW, "--ignore", "seed:length").changes
    text = review_text(project, PREVIEW, "--rename", "old=new", "--target", "login")
    assert "aliases:\n        - name: old" in text
    assert command_in(text) == [
        "pulumi",
        "up",
        "--target",
        "urn:pulumi:dev::shop::command:local:Command::login",
    ]


def test_a_renamed_role_collides_since_pulumi_deletes_last(project):
    role = {"name": "app"}
    source = preview(step("create", "b", new=role), step("delete", "a", old=role))
    (hazard,) = review(project, source, status=3).hazards("collision")
    assert "Pulumi runs the create first" in hazard["message"]
    assert review(project, source, "--rename", "a=b").steps == []


def test_two_blinded_names_are_not_one_key(project):
    role = {"name": "[secret]"}
    assert not review(
        project, preview(step("create", "a", new=role), step("create", "b", new=role))
    )["hazards"]


def test_protected_retained_and_unknown_steps_show_for_what_they_are(project):
    source = preview(
        step("delete", "guarded", old={"name": "a"}, protect=True),
        step("delete", "retained", old={"name": "b"}, retainOnDelete=True),
        step("teleport", "odd", new={"name": "c"}),
    )
    plan = review(project, source, status=3)
    assert plan.changes == {"guarded": "delete", "retained": "forget", "odd": "undetermined"}
    assert "pulumi state unprotect" in plan.hazards("protected")[0]["fixes"][0]


def test_a_failed_preview_blocks_and_says_why(project):
    source = preview(diagnostics=[{"severity": "error", "message": "error: no such zone"}])
    plan = review(project, source, status=3)
    assert plan["diagnostics"][0]["message"] == "Pulumi says: no such zone"


def test_a_stream_without_its_end_is_refused(project):
    lines = EVENTS.splitlines(keepends=True)
    assert "cut short" in project.run("review", "-", stdin="".join(lines[:5]), status=1).stderr


def event(kind, op, name, **old):
    state = {"custom": True, "id": name, **old}
    metadata = {"op": op, "urn": step(op, name)["urn"], "old": state}
    return {kind: {"metadata": metadata if op == "delete" else {**metadata, "new": state}}}


def stream(*events):
    return "".join(json.dumps(each) + "\n" for each in [*events, {"cancelEvent": {}}])


def test_a_refresh_tells_apart_the_objects_that_share_a_urn(project):
    superseded = {"id": "former", "delete": True}
    source = stream(
        event("resourcePreEvent", "refresh", "a"),
        event("resourcePreEvent", "refresh", "a", **superseded),
        event("resOutputsEvent", "delete", "a"),
        event("resOutputsEvent", "update", "a", **superseded),
        {"summaryEvent": {}},
    )
    assert [row["action"] for row in review(project, source)["resources"]] == ["delete", "update"]


def test_a_refresh_that_runs_the_program_shows_what_it_found(project):
    source = stream(
        event("resourcePreEvent", "same", "unread"),
        event("resourcePreEvent", "refresh", "gone"),
        event("resOutputsEvent", "delete", "gone"),
        event("resourcePreEvent", "same", "gone"),
        {"summaryEvent": {}},
    )
    assert review(project, source).changes == {"gone": "delete"}


@both
def test_a_preview_with_no_refresh_does_not_claim_one(project, source):
    assert "without reading the live state" in review_text(project, source)


def test_a_stream_that_ends_with_no_summary_blocks(project):
    assert review(project, stream({"preludeEvent": {}}), status=3).hazards("incomplete")


def test_a_provider_whose_name_starts_with_default_is_not_the_default_one(project):
    def role(name, provider):
        reference = f"urn:pulumi:dev::shop::pulumi:providers:aws::{provider}::id"
        return step("create", name, new={"name": "app"}, provider=reference)

    assert not review(project, preview(role("a", "default_7"), role("b", "default-eu")))["hazards"]


def stand_in_for_pulumi(project, status=0):
    project.program({"resources": {}})
    project.write("answer.json", PREVIEW)
    project.put_on_path("pulumi", f'#!/bin/sh\necho "$@" > asked\ncat answer.json\nexit {status}\n')


def test_a_preview_that_fails_only_by_its_exit_status_blocks(project):
    stand_in_for_pulumi(project, status=255)
    assert "preview failed" in project.run("review", status=3).stdout


def test_in_a_project_it_asks_pulumi_for_every_step(project):
    stand_in_for_pulumi(project)
    assert "±4 replace" in project.run("-s", "prod", "review", "--", "--refresh").stdout
    asked = project.read("asked")
    assert asked.startswith("preview --json") and asked.endswith("--stack prod --refresh\n")
    assert "--show-sames --show-replacement-steps" in asked


def test_a_piped_stream_shows_as_it_comes_and_keys_work(project, terminal):
    pipe = project.path / "pipe"
    os.mkfifo(pipe)
    terminal.start_command("sh", "-c", f"cat pipe | {belay_binary()} review -")
    head, mark, tail = EVENTS.partition("summaryEvent")
    with pipe.open("w") as stream:
        stream.write(head + mark)
        stream.flush()
        terminal.wait_for("planning", "shop/dev", "replace")
        terminal.press("?")
        terminal.wait_for("Keys", "Decide")
        terminal.press("Escape")
        stream.write(tail)
    terminal.wait_gone("planning")
    terminal.press("X")
    terminal.wait_for("only that tool can run it")
    terminal.select("lock")
    terminal.press("s")
    terminal.wait_for("1 decision")
    terminal.press("q")
    assert terminal.wait_exit() == 0
    assert "deleteBeforeReplace: false" in terminal.tmux("capture-pane", "-p", "-S", "-")
