"""belay:index:Patch updates a resource a second time in one run."""

import re

import pytest
from harness.cloud import thing
from harness.resources import file, resource


def patch(target, **settings):
    paths = {f"environment.SET_{name}": value for name, value in settings.items()}
    return resource("belay:index:Patch", target=f"${{{target}}}", set=paths)


def site(app=None, cert=None):
    return {
        "app": app or thing("app", 1, CERT="none", SIZE=1),
        "dns": thing("dns", "${app.environment.SET_CERT}", dependsOn=["${app}"]),
        "cert": cert or thing("cert", "${dns.stdout}"),
        "bind": patch("app", CERT="${cert.stdout}"),
    }


def assert_bound(project, cloud):
    assert cloud.settings("app")["CERT"] == project.state()["cert"]["outputs"]["stdout"]
    assert project.plan("--expect-no-changes").steps == []


def test_one_run_binds_the_certificate_and_the_next_plan_is_empty(project, cloud):
    project.program(
        {
            "resources": site(),
            "outputs": {
                "before": "${app.environment.SET_CERT}",
                "after": "${bind.outputs.environment.SET_CERT}",
            },
        }
    )
    assert re.search("app.*dns.*cert.*bind", project.text("graph"))
    project.up()
    assert cloud.calls() == ["create app", "create dns", "create cert", "update app"]
    assert_bound(project, cloud)
    assert project.outputs() == {"before": "none", "after": cloud.settings("app")["CERT"]}

    project.up()
    project.refresh()
    assert cloud.calls() == []
    assert_bound(project, cloud)


@pytest.mark.parametrize("call", ["create cert", "update app"])
def test_a_stop_between_the_phases_resumes(project, cloud, call):
    project.resources(site())
    with cloud.broken(call):
        project.up(status=1)
    done = cloud.calls()

    project.up()
    assert done + cloud.calls() == ["create app", "create dns", "create cert", "update app"]
    assert_bound(project, cloud)


def test_destroy_unbinds_first(project, cloud):
    cloud.deploy(**site())
    project.destroy()
    assert cloud.calls() == ["update app", "delete cert", "delete dns", "delete app"]
    assert project.state() == {}


def test_removing_a_patch_writes_back_before_what_it_refers_to_goes(project, cloud):
    cloud.deploy(**site())
    project.resources({"app": site()["app"]})
    project.up()
    assert cloud.calls() == ["update app", "delete cert", "delete dns"]
    assert cloud.settings("app") == {"CERT": "none", "SIZE": "1"}
    assert project.plan().steps == []


def test_removing_a_patch_while_its_target_changes(project, cloud):
    cloud.deploy(**site())
    project.resources({"app": thing("app", 1, CERT="own", SIZE=2)})
    project.up()
    assert cloud.settings("app") == {"CERT": "own", "SIZE": "2"}
    assert project.plan().steps == []


def test_changing_a_patch_updates_its_target(project, cloud):
    cloud.deploy(**site())
    project.resources(site() | {"bind": patch("app", MODE="strict")})
    assert project.up().plan.changes == {"bind": "update"}
    assert cloud.calls() == ["update app"]
    assert cloud.settings("app") == {"CERT": "none", "SIZE": "1", "MODE": "strict"}
    assert project.plan().steps == []


def test_an_update_of_the_target_keeps_the_patch(project, cloud):
    cloud.deploy(**site())
    project.resources(site(app=thing("app", 1, CERT="none", SIZE=2)))
    project.up()
    assert cloud.calls() == ["update app"] and cloud.settings("app")["SIZE"] == "2"
    assert_bound(project, cloud)


@pytest.mark.parametrize("order", ["--create-first", "--delete-first"])
def test_replacing_the_target_applies_the_patch_again(project, cloud, order):
    cloud.deploy(**site())
    project.up("--replace", "app", order, "app")
    assert cloud.names() == ["app", "cert", "dns"]
    assert_bound(project, cloud)


@pytest.mark.parametrize(
    "order, calls",
    [
        ("--create-first", ["create cert", "update app", "delete cert"]),
        ("--delete-first", ["update app", "delete cert", "create cert", "update app"]),
    ],
)
def test_the_target_never_refers_to_a_deleted_certificate(project, cloud, order, calls):
    cloud.deploy(**site())
    project.up("--replace", "cert", order, "cert")
    assert cloud.calls() == calls
    assert_bound(project, cloud)


def test_patches_of_one_target_never_overlap_and_all_hold(project, cloud):
    patches = {f"set{name}": patch("app", **{name: "on"}) for name in "ABCDEF"}
    project.resources({"app": thing("app")} | patches)
    statuses = [event["status"] for event in project.up().events("step")]
    assert statuses == ["started", "done"] * 7
    assert cloud.settings("app") == dict.fromkeys("ABCDEF", "on")

    del patches["setA"], patches["setD"]
    cloud.deploy(app=thing("app"), **patches)
    assert cloud.settings("app") == dict.fromkeys("BCEF", "on")
    assert project.plan().steps == []


@pytest.mark.parametrize("exists", [False, True], ids=["new", "existing"])
def test_a_patch_that_would_replace_its_target_is_refused_in_the_plan(project, cloud, exists):
    if exists:
        cloud.deploy(app=thing("app", 1))
    bad = resource("belay:index:Patch", target="${app}", set={"triggers": ["${cert.stdout}"]})
    project.resources({"app": thing("app", 1), "cert": thing("cert"), "bind": bad})
    text = project.text("up", "--yes", status=1)
    assert re.search(r"Pulumi.yaml:\d+.*setting triggers would replace app", text)
    assert cloud.calls() == []


def test_two_patches_of_one_property_are_refused_in_the_plan(project, cloud):
    project.resources({"app": thing("app"), "p": patch("app", X="a"), "q": patch("app", X="b")})
    assert "both p and q set environment.SET_X of app" in project.text("up", "--yes", status=1)
    assert cloud.calls() == []


def test_a_patch_takes_over_from_one_that_the_state_forgot(project, cloud):
    cloud.deploy(**site())
    for _ in range(3):
        project.run("state", "rm", "bind", "--yes")
        project.up("--replace", "cert")
        assert_bound(project, cloud)


def test_nothing_is_deleted_while_the_patch_cannot_come_off(project, cloud):
    cloud.deploy(**site())
    with cloud.broken("update app"):
        project.destroy("--continue-on-error", status=1)
    assert cloud.calls() == []
    assert_bound(project, cloud)


def test_a_patch_moves_to_another_target(project, cloud):
    apps = {"blue": thing("blue", LIVE="no"), "green": thing("green", LIVE="no")}
    cloud.deploy(**apps, switch=patch("blue", LIVE="yes"))
    cloud.deploy(**apps, switch=patch("green", LIVE="yes"))
    assert [cloud.settings(name)["LIVE"] for name in apps] == ["no", "yes"]
    assert project.plan().steps == []


def test_renaming_a_patch_or_its_target_keeps_the_patch_on(project, cloud):
    cloud.deploy(app=thing("app", LIVE="no"), switch=patch("app", LIVE="yes"))
    cloud.deploy(app=thing("app", LIVE="no"), toggle=patch("app", LIVE="yes"))
    assert cloud.settings("app") == {"LIVE": "yes"}

    project.resources({"web": thing("app", LIVE="no"), "toggle": patch("web", LIVE="yes")})
    project.up("--rename", "app=web")
    assert cloud.calls() == []
    assert project.plan().steps == []


def test_a_patched_value_that_drifts_is_set_again(project):
    fill = resource("belay:index:Patch", target="${page}", set={"content": "patched"})
    project.resources({"page": file("page", "own"), "fill": fill})
    project.up()
    for damage in (lambda path: path.write_text("by hand"), lambda path: path.unlink()):
        damage(project.path / "page")
        project.up()
        assert project.read("page") == "patched"
        assert project.plan().steps == []


def test_a_cycle_suggests_the_patch_that_breaks_it(project, cloud):
    app = thing("app", CERT="${cert.stdout}")
    project.resources({"app": app, "cert": thing("cert", "${app.stdout}")})
    text = project.text("preview", status=1)
    assert "cycle" in text and "belay:index:Patch" in text and "target: ${app}" in text


@pytest.mark.slow
def test_a_short_sensitive_input_stays_encrypted_beneath_a_patch(project, aws):
    pin = resource("aws_ssm_parameter", name="pin", type="String", value="q-y")
    note = resource("belay:index:Patch", target="${pin}", set={"description": "patched"})
    project.resources({"pin": pin, "note": note})
    project.up()
    project.edit("Pulumi.yaml", "q-y", "q-z")
    assert "update:pin" in project.up().steps()
    assert '"q-z"' not in project.run("stack", "export").stdout
