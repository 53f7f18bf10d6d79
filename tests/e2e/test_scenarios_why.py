"""Every replace is explained, down to its root."""

import json
import os
import re
from pathlib import Path

import pytest
from harness.cloud import thing
from harness.resources import file, resource


def test_the_root_is_the_forcing_property_and_its_consequence_is_linked(project, cloud, terminal):
    uses_name = thing("object", "${bucket.triggers[0]}")
    cloud.deploy(bucket=thing("bucket", "logs", TAG="red"), object=uses_name)
    project.resources({"bucket": thing("bucket", "archive", TAG="blue"), "object": uses_name})

    plan = project.plan()
    root = ("bucket", "triggers", "code")
    assert plan.why("bucket") == [root]
    assert plan.why("object") == [("object", "triggers", "upstream"), root]
    assert [row["otherWhys"] for row in plan["resources"]] == [[], []]
    assert plan.forcing("bucket") == {"triggers"}
    assert "environment.SET_TAG" in {change["path"] for change in plan.resource("bucket")["diff"]}
    line = int(plan.resource("object")["why"][-1]["source"].removeprefix("Pulumi.yaml:"))
    assert "archive" in project.read("Pulumi.yaml").splitlines()[line]  # Under `triggers:`.

    assert project.text("preview").count("Root cause") == 1
    why = project.text("why", "object")
    assert "comes from bucket.triggers[0]" in why and '"logs" → "archive"' in why
    assert "TAG" not in why

    terminal.review()
    terminal.select("object")
    terminal.wait_for(re.compile("◆.*bucket.*root"), "comes from bucket.triggers[0]")


def test_every_root_of_a_replace_is_shown(project, cloud):
    both = thing("both", ["${left.stdout}", "${right.stdout}"])
    cloud.deploy(left=thing("left", 1), right=thing("right", 1), both=both)
    project.resources({"left": thing("left", 2), "right": thing("right", 1), "both": both})

    row = project.plan("--replace", "right").resource("both")
    roots = {chain[-1]["name"]: chain[-1]["cause"] for chain in [row["why"], *row["otherWhys"]]}
    assert roots == {"left": "code", "right": "operator"}


@pytest.mark.slow
def test_a_property_that_only_a_read_returns_is_drift(project, aws, terminal):
    statement = {"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}
    document = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
    project.resources({"policy": resource("aws_iam_policy", name="read", policy=document)})
    project.up()
    iam = aws.client("iam")
    iam.delete_policy(PolicyArn=project.state()["policy"]["id"])
    iam.create_policy(PolicyName="read", PolicyDocument=document, Description="by hand")

    plan = project.plan("--save-plan", "plan.json")
    assert plan.why("policy") == [("policy", "description", "drift")]
    assert plan.resource("policy")["why"][0]["needsRefresh"]
    [change] = [change for change in plan.resource("policy")["diff"] if change["forcesReplace"]]
    assert (change["old"] or None, change["live"], change["new"]) == (None, "by hand", None)

    text = project.text("review", "plan.json")
    assert re.search("stored.*live.*desired", text, re.IGNORECASE)
    assert "Only refresh shows this" in text and "--ignore policy:description" in text
    assert not re.search(r"\b(pin|set it|set description)\b", text, re.IGNORECASE)
    assert project.plan("--refresh=false").changes == {}

    terminal.review()
    terminal.wait_for("Only refresh shows this", "by hand")
    terminal.press("i")
    terminal.wait_for("Keep as it is", "description")
    terminal.press("Enter")
    terminal.wait_gone("will be replaced")


def install_as(project, provider, version):
    """Makes the plugin at hand the only one, under another version."""
    folders = map(Path, os.environ["BELAY_PLUGIN_PATH"].split(":"))
    real = next(path for folder in folders for path in folder.glob(f"*/hashicorp/{provider}/*"))
    plugins = project.path / f"plugins-{version}"
    link = plugins / "registry.terraform.io/hashicorp" / provider / version
    link.parent.mkdir(parents=True)
    link.symlink_to(real)
    project.env["BELAY_PLUGIN_PATH"] = str(plugins)


@pytest.mark.plugins
def test_a_provider_upgrade_is_one_cause_for_all_that_it_replaces(project):
    """The state is made to lack `min_upper`, as if the older version had had no such default."""
    project.use_passphrase()
    names = [f"name{number}" for number in range(20)]
    project.resources(dict.fromkeys(names, resource("random_string", length=8)))
    install_as(project, "random", "3.0.0")
    project.up()
    export = project.json("stack", "export")
    for entry in export["deployment"]["resources"]:
        entry.get("outputs", {}).pop("min_upper", None)
    project.run("stack", "import", "--yes", stdin=json.dumps(export))
    install_as(project, "random", "3.1.0")

    plan = project.plan()
    assert plan["summary"]["replace"] == 20
    assert all(plan.why(name)[0][1] == "min_upper" for name in names)
    roots = [plan.resource(name)["why"][-1] for name in names]
    [(cause, detail)] = {(root["cause"], root["detail"]) for root in roots}
    assert cause == "provider" and re.search(r"tf-random.*3\.0\.0.*3\.1\.0", detail)
    text = project.text("preview")
    assert text.count("Root cause") == 1 and "min_upper" in text and detail in text


def test_an_unknown_that_resolves_to_its_old_value_replaces_nothing(project, cloud):
    user = thing("user", "${source.stdout}", deleteBeforeReplace=True)
    cloud.deploy(source=thing("source", SIZE=1), user=user)
    project.resources({"source": thing("source", SIZE=2), "user": user})

    row = project.plan().resource("user")
    assert (row["action"], row["certain"]) == ("replace", False)
    assert "may be replaced" in project.text("preview")

    run = project.up()
    assert cloud.calls() == ["update source"]
    assert sorted(run.steps("skipped")) == ["create:user", "delete:user"]
    assert "turned out unchanged" in run.messages
    assert run[-1]["ok"] and run[-1]["summary"]["replace"] == 0

    project.edit("Pulumi.yaml", "SIZE: 2", "SIZE: 3")
    assert "turned out unchanged" in project.text("up", "--yes")
    assert project.plan().steps == []


def test_one_replace_is_one_row_with_two_steps(project, terminal):
    project.resources({"page": file("old.txt")})
    project.up()
    project.resources({"page": file("new.txt")})

    plan = project.plan()
    assert [row["name"] for row in plan["resources"]] == ["page"]
    assert {action: count for action, count in plan["summary"].items() if count} == {"replace": 1}
    assert plan.steps == ["create:page", "delete:page"]
    text = project.text("preview")
    assert text.count("forces replace") == 1 and "1 replace" in text
    assert "1 create" not in text.replace("1 + create", "") and "1 delete" not in text

    screen = terminal.review()
    assert screen.count("± page") == 1 and "±1 replace" in screen
    assert "+ create page" in screen and "- delete page" in screen


def test_protected_resources_all_show_and_block(project, cloud):
    cloud.describe(data=True)
    names = ("orders", "users", "legacy")
    cloud.deploy(**{name: thing(name, "v1", protect=True) for name in names})
    kept = {name: thing(name, "v2", protect=True) for name in names[:2]}
    project.resources(kept | {"extra": thing("extra")})

    plan = project.plan(status=3)
    assert plan.changes == dict.fromkeys(kept, "replace") | {"legacy": "delete", "extra": "create"}
    assert all(plan.forcing(name) == {"triggers"} for name in kept)
    blocks = [(hazard["names"], hazard["blocking"]) for hazard in plan.hazards("protected")]
    assert sorted(blocks) == [([name], True) for name in sorted(names)]
    assert plan.steps == ["create:extra"]

    text = project.text("up", "--yes", status=3)
    assert text.count("forces replace") == 2
    assert all(f"{name} is protected" in text for name in names)
    assert cloud.calls() == []


def test_drift_that_changes_nothing_stays_out_of_the_way(project):
    project.resources({"page": file("page.txt", "one")})
    project.up()
    project.write("page.txt", "two")
    project.resources({"page": file("page.txt", "two")})

    assert project.plan("--expect-no-changes").steps == []
    assert "outside belay" not in project.text("preview")
