"""`belay review` on the plans of OpenTofu and Terraform."""

import json
import shlex

import pytest
from harness.plans import change, command_in, recorded, review, review_text, tofu_plan
from harness.results import Plan

EXPECTED = json.loads(recorded("tofu/expected"))["plans"]
COLLIDING = ("aws-nacl-swap", "aws-rename-security-group-rule")
CASCADE = recorded("tofu/aws-vpc-cidr-cascade")
MODULES = recorded("tofu/modules-for-each-count-cascade")


def names_with(plan, field):
    return {row["name"]: row[field] for row in plan["resources"] if field in row}


def causes(plan, name):
    return [(link["name"], link["cause"]) for link in plan.resource(name)["why"]]


def waits_for(plan, later, earlier):
    steps = dict(zip(plan.steps, plan["steps"]))
    pending, seen = [steps[later]["id"]], set()
    while pending:
        fresh = set(plan["steps"][pending.pop()]["after"]) - seen
        seen |= fresh
        pending += fresh
    return steps[earlier]["id"] in seen


@pytest.mark.parametrize("name", EXPECTED)
def test_a_recorded_plan_reads_as_expected(project, name):
    expected = EXPECTED[name]
    source = recorded(f"tofu/{name.removesuffix('.json')}")
    plan = review(project, source, status=3 if name.startswith(COLLIDING) else 0)

    summary = plan["summary"] | {
        "no-op": plan["summary"]["same"] + plan["summary"].get("import", 0)
    }
    assert {action: summary.get(action, 0) for action in expected["counts"]} == expected["counts"]
    for replace in expected["replaces"]:
        assert plan.resource(replace["address"])["strategy"] == f"{replace['actions'][0]}-first"
        assert plan.forcing(replace["address"]) == {path[0] for path in replace["replace_paths"]}
    assert {old: new for new, old in names_with(plan, "renamedFrom").items()} == expected["moved"]
    assert list(names_with(plan, "imported")) == expected["imports"]
    assert list(names_with(plan, "superseded")) == expected["deposed"]
    assert {name: [what] for name, what in names_with(plan, "drift").items()} == expected["drift"]

    roots = expected.get("root_causes", [])
    for root in roots:
        for consequence in (root["address"], *root["cascade_replaces"], *root["cascade_updates"]):
            row = plan.resource(consequence)
            assert {why[-1]["name"] for why in (row["why"], *row["otherWhys"])} == {root["address"]}
        for consequence, nearest in root["cascade_replaces"].items():
            assert plan.resource(consequence)["why"][1]["name"] == nearest
    if roots:
        found = {row["why"][-1]["name"] for row in plan["resources"] if row["action"] == "replace"}
        assert found == {root["address"] for root in roots}
    assert all(max(step["after"], default=-1) < step["id"] for step in plan["steps"])


@pytest.mark.parametrize(
    "flags", ["--json", "--markdown", "--unfold --show-sames", "--side-by-side"]
)
@pytest.mark.parametrize("name", [name for name in EXPECTED if EXPECTED[name]["contains_canary"]])
def test_the_canary_shows_nowhere(project, name, flags):
    source = recorded(f"tofu/{name.removesuffix('.json')}")
    result = project.run("review", "-", *flags.split(), stdin=source)
    assert "secret" in result.stdout
    assert "CANARY" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    "masks",
    [
        {"before_sensitive": True, "after_sensitive": True},
        {"before_sensitive": {"keys": [False, True]}, "after_sensitive": {"keys": [False, True]}},
        {"before_sensitive": {"keys": True}, "after_sensitive": {}},
        {"before_sensitive": False, "after_sensitive": {"keys": [False, True]}},
        {"after_sensitive": {"keys": True}},
    ],
)
def test_the_union_of_the_masks_is_masked(project, masks):
    source = tofu_plan(
        change(
            "a.a", "update", {"keys": ["x", "old-CANARY"]}, {"keys": ["x", "new-CANARY"]}, **masks
        ),
        change("b.copy", "update", {"url": "u:old-CANARY@h"}, {"url": "u:new-CANARY@h"}),
    )
    plan = review(project, source)
    assert [entry["path"] for entry in plan.resource("a.a")["diff"]] == ["keys"]
    assert "CANARY" not in json.dumps(plan) + review_text(project, source, "--unfold")


def test_a_root_is_told_by_its_kind(project):
    assert causes(review(project, CASCADE), "aws_vpc.main") == [("aws_vpc.main", "config")]
    drift = review(project, recorded("tofu/aws-drift-with-refresh"))
    assert causes(drift, "aws_iam_role.app") == [("aws_iam_role.app", "drift")]
    path = drift.resource("aws_iam_role.app")["diff"][0]
    assert (path["old"], path["live"], path["new"]) == ("/service/", "/console/", "/service/")


def test_a_link_through_a_local_is_marked_as_inferred(project):
    plan = review(project, MODULES)
    links = plan.resource("random_string.tail")["why"]
    assert [link.get("inferred", False) for link in links] == [False, False, True, False]
    assert "random_string.root.result (inferred)" in review_text(project, MODULES)
    new = 'create:module.svc["worker"].random_string.name'
    assert waits_for(plan, new, "create:random_string.root")


def test_a_cause_that_the_plan_lacks_says_how_to_find_it(project):
    document = json.loads(recorded("tofu/tainted-replace-flag-triggered-by"))
    del document["prior_state"]
    (link,) = review(project, json.dumps(document)).resource("random_string.triggered")["why"]
    assert "lifecycle block" in link["hint"]


def test_a_chain_passes_through_a_deferred_read_and_is_certain(project):
    plan = review(project, recorded("tofu/deferred-data-read"))
    chain = [name for name, _ in causes(plan, "random_string.consumer")]
    assert chain == ["random_string.consumer", "data.local_file.read", "local_file.src"]
    assert plan.resource("random_string.consumer")["certain"]


def test_one_added_action_in_a_policy_is_one_line_and_reordered_keys_are_formatting(project):
    def policy(actions, **options):
        return {"policy": json.dumps({"Effect": "Allow", "Action": actions}, **options)}

    actions = [f"s3:GetSomethingLong{number}" for number in range(8)]
    added = tofu_plan(change("p.p", "update", policy(actions), policy([*actions, "s3:Put"])))
    signed = [line.strip() for line in review_text(project, added).splitlines()]
    assert [line for line in signed if line[:2] in ("+ ", "- ")] == ['+ [8]: "s3:Put"']
    moved = tofu_plan(change("p.p", "update", policy(actions), policy(actions, sort_keys=True)))
    assert "formatting only" in review_text(project, moved)
    assert review(project, moved).steps == ["update:p.p"]


def test_an_unknown_action_shows_under_its_own_name(project):
    source = tofu_plan(change("a.a", "frobnicate", {}, {}), change("a.b", "forget create", {}, {}))
    plan = review(project, source)
    assert plan.resource("a.a")["toolAction"] == "frobnicate"
    assert plan.changes == {"a.a": "undetermined", "a.b": "replace"}
    assert plan.steps == ["forget:a.b", "create:a.b"]
    assert 'the action "frobnicate"' in review_text(project, source)


def test_a_plan_that_failed_blocks(project):
    assert review(project, tofu_plan(errored=True), status=3).hazards("incomplete")


def test_a_renamed_rule_races_until_it_is_moved(project):
    source = recorded("tofu/aws-rename-security-group-rule")
    (hazard,) = review(project, source, status=3).hazards("collision")
    assert "race" in hazard["message"]
    flags = [shlex.split(fix) for fix in hazard["fixes"] if fix.startswith("--")]
    rename, delete_first = flags
    assert review(project, source, *rename).steps == []
    old, new = hazard["names"]
    assert f"moved {{\n    from = {old}\n    to   = {new}\n  }}" in review_text(
        project, source, *rename
    )
    assert waits_for(review(project, source, *delete_first), f"create:{new}", f"delete:{old}")


def test_create_first_of_a_named_topic_is_a_silent_loss(project):
    topic = {"name": "alerts", "region": "us-east-1"}
    source = tofu_plan(change("aws_sns_topic.t", "create delete", topic, topic))
    (hazard,) = review(project, source, status=3).hazards("collision")
    assert "silent loss" in hazard["message"]
    text = review_text(project, source, "--delete-first", "aws_sns_topic.t")
    assert "create_before_destroy = false" in text


def test_a_key_is_only_taken_within_its_provider(project):
    def source(second):
        blocks = [("aws_iam_role.a", "aws"), ("aws_iam_role.b", second)]
        resources = [{"address": address, "provider_config_key": key} for address, key in blocks]
        roles = [change(address, "create", None, {"name": "app"}) for address, _ in blocks]
        return tofu_plan(*roles, configuration={"root_module": {"resources": resources}})

    assert not review(project, source("aws.other"))["hazards"]
    assert review(project, source("aws"), status=3).hazards("collision")


def test_create_first_spreads_to_dependencies_and_moves_the_update_ahead(project):
    update, delete = "update:aws_internet_gateway.gw", "delete:aws_vpc.main"
    assert waits_for(review(project, CASCADE), update, delete)
    flags = ("--create-first", "aws_subnet.app[0]")
    plan = review(project, CASCADE, *flags)
    switched = {
        name for name, order in names_with(plan, "strategy").items() if order == "create-first"
    }
    assert switched == {"aws_subnet.app[0]", "aws_subnet.app[1]", "aws_vpc.main"}
    assert waits_for(plan, delete, update)
    assert "lifecycle {\n    create_before_destroy = true\n  }" in review_text(
        project, CASCADE, *flags
    )
    refused = project.run(
        "review", "-", *flags, "--delete-first", "aws_vpc.main", stdin=CASCADE, status=3
    )
    assert "switch that one too" in refused.stderr


def test_ignoring_the_root_takes_back_the_cascade(project):
    flags = ("--ignore", "aws_vpc.main:cidr_block")
    assert review(project, CASCADE, *flags).changes == {}
    assert "ignore_changes = [cidr_block]" in review_text(project, CASCADE, *flags)


def test_an_order_that_makes_a_cycle_is_refused(project):
    order = "create:aws_subnet.app[0],create:aws_vpc.main"
    assert "cycle" in project.run("review", "-", "--order", order, stdin=CASCADE, status=3).stderr


def test_of_two_opposite_orders_the_later_wins(project):
    first, second = "create:aws_subnet.app[0]", "create:aws_subnet.app[1]"
    plan = review(project, CASCADE, "--order", f"{first},{second}", "--order", f"{second},{first}")
    assert plan.steps.index(second) < plan.steps.index(first)


def test_targets_show_what_they_pull_in_with_quoted_flags(project):
    targets = ['module.svc["api"].random_string.name', 'random_string.keyed["c"]']
    flags = [word for target in targets for word in ("--target", target)]
    assert set(review(project, MODULES, *flags).changes) >= {*targets, "random_string.root"}
    text = review_text(project, MODULES, *flags)
    assert command_in(text) == ["tofu", "apply", *(f"-target={name}" for name in reversed(targets))]
    assert "That pulls in:\n  random_string.root\n\n" in text


def test_terraform_has_no_exclude_so_the_rest_is_targeted(project):
    source = tofu_plan(
        change("a.a", "create", None, {}), change("a.b", "create", None, {}), applyable=True
    )
    text = review_text(project, source, "--exclude", "a.a")
    assert command_in(text) == ["terraform", "apply", "-target=a.b"]


def test_delete_first_is_not_put_down_to_a_key_that_the_tool_does_not_know(project):
    topic = {"name": "alerts", "region": "us-east-1"}
    text = review_text(project, tofu_plan(change("aws_sns_topic.t", "delete create", topic, topic)))
    assert "that is the default for OpenTofu; create first would collide" in text


def test_the_tool_accepts_the_target_flags_when_a_resource_has_moved(project, tofu):
    def strings(**lengths):
        return {"resource": {"random_string": {name: {"length": n} for name, n in lengths.items()}}}

    move = {"from": "random_string.old", "to": "random_string.new"}
    tofu.configure(strings(old=8, wanted=8, other=8))
    tofu.apply()
    tofu.configure(strings(new=9, wanted=9, other=9) | {"moved": [move]})
    project.env["TF_CLI_CONFIG_FILE"] = tofu.env["TF_CLI_CONFIG_FILE"]
    command = ("-C", str(tofu.path), "review")
    text = project.run(*command, "--target", "random_string.wanted").stdout
    assert "That pulls in:\n  random_string.new\n\n" in text
    targeted = project.json(*command, "--json", "--", *command_in(text)[2:])
    assert set(Plan(targeted).changes) == {"random_string.new", "random_string.wanted"}
    refusal = project.run(*command, "--exclude", "random_string.new").stderr
    assert "OpenTofu will refuse to leave out random_string.new" in refusal


def test_it_runs_the_projects_own_plan_and_shows_a_binary_one(project, tofu):
    def module(length):
        return {
            "variable": {"length": {"default": length}},
            "resource": {"random_string": {"a": {"length": "${var.length}"}}},
        }

    tofu.configure(module(8))
    tofu.apply()
    tofu.configure(module(9))
    tofu.run("plan", "-out=saved.plan")
    project.env["TF_CLI_CONFIG_FILE"] = tofu.env["TF_CLI_CONFIG_FILE"]
    files = set(tofu.path.iterdir())

    def changes(*args):
        return Plan(project.json("-C", str(tofu.path), "review", "--json", *args)).changes

    assert changes() == changes(str(tofu.path / "saved.plan")) == {"random_string.a": "replace"}
    assert changes("--", "-var", "length=8") == {}
    assert changes("-s", "default") == changes()
    mistyped = project.run("-C", str(tofu.path), "review", "-s", "prdo", status=1)
    assert "`tofu workspace list` has no prdo" in mistyped.stderr
    assert set(tofu.path.iterdir()) == files
    assert "`belay review`" in project.run("-C", str(tofu.path), status=1).stderr
    failed = project.run("-C", str(tofu.path), "review", "--", "-var", "nosuch=1", status=1)
    assert "`tofu plan` failed" in failed.stderr and "\x1b" not in failed.stderr
