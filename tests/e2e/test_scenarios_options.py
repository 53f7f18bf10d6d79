"""Resource options, parts of a plan, and resources that belay does not create."""

import re

import pytest
from harness.cloud import thing
from harness.moto import PROVIDER_CONFIG
from harness.resources import COMMAND, file, resource


def test_protect_and_retain_on_delete_pass_from_a_parent(project, cloud):
    cloud.deploy(
        top=thing("top", protect=True, retainOnDelete=True),
        heir=thing("heir", parent="${top}"),
        rebel=thing("rebel", parent="${top}", protect=False, retainOnDelete=False),
    )
    hazards = project.destroy(status=3).plan.hazards("protected")
    assert sorted(hazard["names"][0] for hazard in hazards) == ["heir", "top"]

    project.run("state", "unprotect", "*")
    assert project.destroy().plan.changes == {"top": "forget", "heir": "forget", "rebel": "delete"}
    assert cloud.calls() == ["delete rebel"] and project.state() == {}


def test_a_change_of_options_alone_is_stored(project, cloud):
    cloud.deploy(db=thing("db"))
    cloud.deploy(db=thing("db", protect=True))
    project.destroy(status=3)
    cloud.deploy(db=thing("db"))
    project.destroy()
    assert cloud.calls() == ["delete db"]


@pytest.mark.parametrize("order", ["--create-first", "--delete-first"])
def test_retain_on_delete_keeps_the_old_object_of_a_replace(project, cloud, order):
    cloud.deploy(db=thing("db", retainOnDelete=True))
    project.up("--replace", "db", order, "db")
    assert cloud.calls() == ["create db"]
    assert project.plan().steps == []


def test_deleted_with_spares_the_call_only_if_the_owner_goes(project, cloud):
    children = {name: thing(name, deletedWith="${owner}") for name in ("early", "late")}
    cloud.deploy(owner=thing("owner"), **children)
    project.resources({"owner": thing("owner"), "late": children["late"]})
    project.up()
    project.destroy()
    assert cloud.calls() == ["delete early", "delete owner"]


def test_ignore_changes_holds_a_property_until_a_replace(project, cloud):
    ignoring = {"ignoreChanges": ["environment.SET_SIZE"]}
    cloud.deploy(db=thing("db", 1, SIZE=1, TAG="a", **ignoring))
    cloud.deploy(db=thing("db", 1, SIZE=2, TAG="b", **ignoring))
    assert cloud.settings("db") == {"SIZE": "1", "TAG": "b"}
    cloud.deploy(db=thing("db", 2, SIZE=2, TAG="b", **ignoring))
    assert cloud.settings("db") == {"SIZE": "2", "TAG": "b"}


def test_the_operator_ignores_a_forcing_property_for_one_run(project, cloud):
    cloud.deploy(db=thing("db", 1, TAG="a"))
    project.resources({"db": thing("db", 2, TAG="b")})
    project.up("--ignore", "db:triggers")
    assert cloud.calls() == ["update db"]
    assert project.plan().changes == {"db": "replace"}


def test_options_that_ask_for_a_replace_are_its_cause(project, cloud):
    def program(version):
        return {
            "watched": thing("watched", SIZE=version, replaceOnChanges=["environment.*"]),
            "triggered": thing("triggered", replacementTrigger=version),
            "follower": thing("follower", replaceWith=["${triggered}"]),
        }

    cloud.deploy(**program(1))
    project.resources(program(2))
    plan = project.up().plan
    assert plan.changes == dict.fromkeys(program(2), "replace")
    assert plan.why("watched") == [("watched", "environment.SET_SIZE", "option")]
    assert plan.why("follower") == [("follower", None, "upstream"), ("triggered", None, "option")]
    assert len(cloud.calls()) == 6 and project.plan().steps == []


@pytest.mark.parametrize(
    "alias", ["old", {"name": "old"}, f"urn:pulumi:dev::test::{COMMAND}::old"], ids=str
)
def test_an_alias_renames_without_a_call(project, cloud, alias):
    cloud.deploy(old=thing("db"), app=thing("app", "${old.stdout}"))
    project.resources({"new": thing("db", aliases=[alias]), "app": thing("app", "${new.stdout}")})
    project.up()
    state = project.state()
    assert cloud.calls() == [] and state["app"]["dependencies"] == [state["new"]["urn"]]


def test_an_alias_moves_a_resource_under_a_parent(project, cloud):
    cloud.deploy(top=thing("top"), db=thing("db"))
    moved = thing("db", parent="${top}", aliases=[{"noParent": True}])
    project.resources({"top": thing("top"), "db": moved})
    project.up()
    assert cloud.calls() == []
    project.destroy()
    assert cloud.calls() == ["delete db", "delete top"]


def test_hide_diffs_shows_the_path_and_no_value(project):
    project.resources({"page": file("page", "long before", hideDiffs=["content"])})
    project.up()
    project.edit("Pulumi.yaml", "before", "after")
    text = project.text("preview")
    assert "content" in text and "long" not in text + str(project.plan())


def test_additional_secret_outputs_are_masked_and_encrypted(project):
    project.use_passphrase()
    name = resource("belay:random:String", {"additionalSecretOutputs": ["result"]}, length=20)
    project.program({"resources": {"name": name}, "outputs": {"name": "${name.result}"}})
    shown = project.text("up", "--yes") + project.text("stack", "export")
    assert project.outputs()["name"] not in shown


def test_a_misspelt_property_to_ignore_draws_a_warning(project):
    project.resources({"page": file("page", "one")})
    project.up()
    text = project.text("preview", "--ignore", "page:contnet")
    assert "contnet, which page does not have" in text
    for fitting in "page:content", "page:*", "*:contnet":
        assert "does not have" not in project.text("preview", "--ignore", fitting)


def rule(port, cidr):
    return {"protocol": "tcp", "from_port": port, "to_port": port, "cidr_blocks": [cidr]}


def group(rules, *ignored):
    return resource("aws_security_group", {"ignoreChanges": ignored}, name="web", ingress=rules)


@pytest.mark.slow
def test_a_path_among_the_items_of_a_set_can_be_patched_but_not_ignored(project, aws):
    web, ssh = rule(443, "0.0.0.0/0"), rule(22, "10.0.0.0/8")
    project.resources({"group": group([web, ssh], "ingress[*].cidr_blocks")})
    assert "ingress[*].cidr_blocks cannot be ignored" in project.complaints()

    patch = resource("belay:index:Patch", target="${group}", set={"ingress[0].to_port": 444})
    project.resources({"group": group([web, ssh]), "patch": patch})
    project.up()
    assert project.plan().changes == {}

    project.resources({"group": group([ssh], "ingress[*].cidr_blocks")})
    assert "ingress[*].cidr_blocks cannot be ignored" in project.complaints()


@pytest.mark.slow
def test_objects_of_two_types_with_one_id_are_each_renamed_by_import(project, aws):
    kinds = {"user": "aws_iam_user", "group": "aws_iam_group"}
    project.resources({name: resource(kind, name="ops") for name, kind in kinds.items()})
    project.up()
    project.resources(
        {f"{name}2": resource(kind, {"import": "ops"}, name="ops") for name, kind in kinds.items()}
    )
    changes = {"user": "forget", "group": "forget", "user2": "import", "group2": "import"}
    assert project.plan().changes == changes


@pytest.mark.plugins
def test_a_path_that_needs_no_other_spelling_is_stored_as_written(project):
    project.use_passphrase()
    project.resources({"pet": resource("random_pet", {"replaceOnChanges": ["keepers.*"]})})
    project.up()
    assert project.state()["pet"]["replaceOnChanges"] == ["keepers.*"]


def test_an_import_adopts_and_then_updates(project):
    project.write("page", "found")
    project.resources({"page": file("page", "wanted", **{"import": "page"})})
    text = project.text("preview", "--plain")
    assert "will be imported and updated" in text and "=1 import ~1 update after import" in text
    assert project.up().steps() == ["import:page", "update:page"]
    assert project.read("page") == "wanted"
    assert project.plan().steps == []

    project.resources({"page": file("page", "wanted")})
    assert project.plan().steps == []


@pytest.mark.parametrize(
    "id, message", [("other", "would replace it"), ("missing", 'has the id "missing"')]
)
def test_an_import_that_does_not_fit_is_refused(project, id, message):
    project.write("other", "text")
    project.resources({"page": file("page", **{"import": id})})
    assert message in project.text("up", "--yes", status=1)
    assert project.state() == {} and project.read("other") == "text"


@pytest.mark.parametrize(
    "heir",
    [file("page", **{"import": "page"}), {"type": "belay:local:File", "get": {"id": "page"}}],
    ids=["import", "get"],
)
def test_an_object_that_another_name_takes_up_is_not_deleted(project, heir):
    project.resources({"old": file("page")})
    project.up()
    project.resources({"new": heir})
    assert "forget:old" in project.plan().steps
    project.up()
    assert project.read("page") == "text" and set(project.state()) == {"new"}


def test_get_reads_an_object_and_never_deletes_it(project):
    project.write("source", "one")
    source = {"type": "belay:local:File", "get": {"id": "source"}}
    project.resources({"source": source, "copy": file("copy", "${source.content}")})
    assert project.up().plan.changes == {"source": "read", "copy": "create"}
    assert project.plan().steps == []

    project.write("source", "two")
    assert project.up().plan.why("copy")[-1][2] == "drift"
    assert project.read("copy") == "two"
    assert project.destroy().plan.changes == {"source": "forget", "copy": "delete"}
    assert project.read("source") == "two"


@pytest.mark.plugins
def test_a_data_source_waits_for_what_it_reads(project):
    project.use_passphrase()
    read = {"function": "tf-local:index:local_file", "arguments": {"filename": "${source.path}"}}
    project.program(
        {
            "variables": {"data": {"fn::invoke": read}},
            "resources": {"source": file("source", "one"), "copy": file("copy", "${data.content}")},
        }
    )
    project.up()
    assert project.plan().steps == []

    project.edit("Pulumi.yaml", "one", "two")
    assert project.up().plan.why("copy")[-1] == ("source", "content", "code")
    assert project.read("copy") == "two"


@pytest.mark.plugins
def test_a_data_source_with_a_new_result_is_the_cause(project):
    project.use_passphrase()
    project.write("image", "one")
    project.write("other", "three")
    data = {"fn::tf-local:index:local_file": {"filename": "image"}}
    project.program({"variables": {"data": data}, "resources": {"vm": file("${data.content}")}})
    project.up()

    project.write("image", "two")
    [link] = project.plan().resource("vm")["why"]
    assert (link["cause"], link["source"]) == ("drift", "Pulumi.yaml:4")
    assert link["detail"] == 'local_file now returns something else, "one" → "two"'
    project.edit("Pulumi.yaml", "image", "other")
    assert project.plan().why("vm") == [("vm", "path", "code")]


@pytest.mark.slow
def test_an_explicit_provider_is_inherited_and_outlives_its_resources(project, aws):
    def program(region):
        settings = PROVIDER_CONFIG | {"region": region}
        return {
            "far": resource("pulumi:providers:tf-aws", **settings),
            "topic": resource("aws_sns_topic", {"provider": "${far}"}, name="topic"),
            "child": resource("aws_sns_topic", {"parent": "${topic}"}, name="child"),
        }

    def topics(region):
        return len(aws.client("sns", region).list_topics()["Topics"])

    project.resources(program("eu-west-1"))
    assert "eu-west-1" in project.text("up", "--yes")
    assert topics("eu-west-1") == 2

    project.resources(program("eu-west-2"))
    # This provider leaves each object in the region that its state names.
    assert project.up().plan.changes == {"far": "update"}

    project.resources({})
    assert project.up().steps() == ["delete:child", "delete:topic", "delete:far"]
    assert topics("eu-west-1") == 0


@pytest.mark.plugins
def test_a_provider_may_be_configured_from_another_resource(project):
    project.use_passphrase()
    url = "http://127.0.0.1:1/${path.result}"
    project.resources(
        {
            "path": resource("belay:random:String", length=4),
            "tls": resource("pulumi:providers:tf-tls", proxy={"url": url}),
            "key": resource("tls_private_key", {"provider": "${tls}"}, algorithm="ED25519"),
        }
    )
    assert project.up().steps() == ["create:path", "create:tls", "create:key"]
    key = project.state()["key"]["id"]

    project.up("--replace", "path")
    assert project.state()["key"]["id"] == key
    assert project.plan().steps == []


def test_refresh_stores_what_it_finds_and_changes_no_object(project):
    project.resources({name: file(name) for name in ("edited", "gone", "kept")})
    project.up()
    project.write("edited", "by hand")
    (project.path / "gone").unlink()
    before = project.deployment()["resources"]
    assert project.plan().changes == {"edited": "update", "gone": "create"}
    assert project.plan("--refresh=false").changes == {}
    project.run("refresh", status=3)
    assert project.deployment()["resources"] == before

    assert project.refresh().plan.changes == {"edited": "update", "gone": "forget"}
    assert project.read("edited") == "by hand"
    assert project.plan("--refresh=false").changes == {"edited": "update", "gone": "create"}


def tree(size):
    return {
        "root": thing("root", SIZE=size),
        "leaf": thing("leaf", SIZE=size, dependsOn=["${root}"]),
        "tip": thing("tip", SIZE=size, dependsOn=["${leaf}"]),
        "other": thing("other", SIZE=size),
    }


@pytest.mark.parametrize(
    "flags, updated",
    [
        ("--target leaf", "leaf"),
        ("--target root --target-dependents", "leaf root tip"),
        ("--target *o*", "other root"),
        ("--target leaf --exclude leaf", ""),
        ("--exclude leaf", "other root tip"),
        ("--exclude leaf --target-dependents", "other root"),
    ],
)
def test_a_part_of_the_plan_runs_and_the_rest_remains(project, cloud, flags, updated):
    cloud.deploy(**tree(1), legacy=thing("legacy"))
    project.resources(tree(2))
    text = project.text("preview", "--plain", *flags.split())
    assert f"Decisions: {flags}" in text.replace("'", "")
    project.up(*flags.split())
    deletes = ["delete legacy"] * flags.startswith("--exclude")
    assert sorted(cloud.calls()) == deletes + [f"update {name}" for name in updated.split()]
    assert set(project.plan().changes) - {"legacy"} == set(tree(2)) - set(updated.split())


def test_a_target_is_refused_without_what_it_needs_or_what_needs_it(project, cloud):
    project.resources(tree(1))
    assert "leaf needs root" in project.text("up", "--yes", "--target", "leaf", status=1)
    assert project.up("--exclude", "root").steps() == ["create:other"]
    cloud.deploy(**tree(1))

    assert "tip needs it" in project.text("destroy", "--yes", "--target", "leaf", status=1)
    project.destroy("--target", "leaf", "--target-dependents")
    assert cloud.calls() == ["delete tip", "delete leaf"]


def test_a_dependent_that_is_left_out_of_a_replace_is_a_hazard(project, cloud):
    uses = {"held": thing("held", "${db.stdout}"), "app": thing("app", PEER="${db.stdout}")}
    cloud.deploy(db=thing("db", 1), **uses)
    project.edit("Pulumi.yaml", "- 1", "- 2")
    for order in ("--create-first", "--delete-first"):
        [hazard] = project.up("--target", "db", order, "db", status=3).plan.hazards("incomplete")
        assert "--target held" in hazard["fixes"] and cloud.calls() == []
        plan = project.plan("--target", "db", order, "db", "--exclude", "held", status=3)
        assert plan.hazards("incomplete")[0]["fixes"][0] == "do without --exclude held"

    [hazard] = project.up("--exclude", "app").plan.hazards("outage")
    assert hazard["names"] == ["app", "db"]
    assert project.up().steps() == ["update:app"]


def test_a_stack_reference_follows_the_other_stacks_outputs(project):
    project.write("Pulumi.base.yaml", {"config": {}})

    def publish(address):
        project.program({"outputs": {"address": address}})
        project.up("-s", "base")
        base = resource("pulumi:pulumi:StackReference", name="base")
        project.resources({"base": base, "page": file("page", '${base.outputs["address"]}')})

    for address in ("10.0.0.1", "10.0.0.2"):
        publish(address)
        project.up()
        assert project.read("page") == address
        assert project.plan().steps == []

    project.edit("Pulumi.yaml", "name: base", "name: absent")
    assert re.search(r"Pulumi.yaml:\d+.*absent", project.text("preview", status=1))


def test_an_excluded_dependent_of_a_target_is_not_deleted(project):
    project.resources({"a": file("a"), "b": file("b", "${a.sha256}")})
    project.up()
    flags = ["--target", "a", "--target-dependents", "--exclude", "b"]
    assert "while b needs it" in project.text("destroy", "--yes", *flags, status=1)
    assert set(project.state()) == {"a", "b"}


@pytest.mark.plugins
def test_sensitive_inputs_are_masked_while_their_provider_is_unknown(project):
    login = {"username": "me", "password": "proxy-password"}
    proxy = resource("pulumi:providers:tf-tls", proxy={"url": "${name.result}"} | login)
    project.write("key.pem", "private-key")
    request = resource(
        "tls_cert_request", {"provider": "${proxy}"}, private_key_pem={"fn::readFile": "key.pem"}
    )
    name = resource("belay:random:String", length=8)
    project.resources({"name": name, "proxy": proxy, "request": request})
    shown = project.text("preview") + project.text("preview", "--json")
    assert "private_key_pem: [secret]" in shown and 'username: "me"' in shown
    assert "private-key" not in shown and "proxy-password" not in shown


@pytest.mark.plugins
@pytest.mark.parametrize("path", ["subject.common_name", "subject[0].common_name"])
def test_a_path_reaches_into_a_block_that_is_written_as_one_object(project, path):
    project.use_passphrase()
    key = resource("tls_private_key", algorithm="ED25519")
    request = resource(
        "tls_cert_request",
        {"additionalSecretOutputs": [path]},
        private_key_pem="${key.private_key_pem}",
        subject={"common_name": "hidden-name"},
    )
    project.resources({"key": key, "request": request})
    assert "hidden-name" not in project.text("preview")


@pytest.mark.slow
def test_a_path_with_an_index_reaches_into_a_single_block(project, aws):
    paths = ["image_scanning_configuration[0].scan_on_push"]
    options = {"replaceOnChanges": paths, "hideDiffs": paths}
    block = {"image_scanning_configuration": [{"scan_on_push": True}]}
    project.resources({"images": resource("aws_ecr_repository", options, name="shop", **block)})
    project.up()
    project.edit("Pulumi.yaml", "true", "false")
    text = project.text("preview")
    assert "will be replaced" in text and "values hidden" in text


@pytest.mark.slow
def test_replace_on_changes_with_a_wildcard_watches_only_its_path(project, aws):
    def deploy(command, *rules):
        options = {"replaceOnChanges": ["ingress[*].to_port"]}
        project.resources({"g": resource("aws_security_group", options, name="web", ingress=rules)})
        return command()

    web, ssh = rule(443, "10.0.0.0/8"), rule(22, "10.1.0.0/16")
    deploy(project.up, web)
    assert deploy(project.plan, web | {"description": "new"}).changes == {"g": "update"}
    for rules in [web | {"to_port": 444}], [web, ssh], []:
        assert deploy(project.plan, *rules).changes == {"g": "replace"}


@pytest.mark.plugins
def test_a_short_value_at_a_secret_path_is_masked_in_the_diff(project):
    project.use_passphrase()
    options = {"additionalSecretOutputs": ["keepers.pin"]}
    project.resources({"pet": resource("random_pet", options, keepers={"pin": "q7z"})})
    assert "q7z" not in project.text("preview")


@pytest.mark.plugins
def test_a_secret_that_a_provider_quotes_is_masked(project):
    project.use_passphrase()
    secret = {"fn::secret": 'open"sesame\\\nplease'}
    project.resources({"key": resource("tls_private_key", algorithm=secret)})
    assert 'got: "[secret]"' in project.complaints()
