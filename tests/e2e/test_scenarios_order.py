"""Steps come in an order that works, and the operator can change it."""

import re

import pytest
from harness.cloud import thing
from harness.resources import file, resource


def cascade(version, **options):
    return {
        "a": thing("a", version, deleteBeforeReplace=True),
        "b": thing("b", "${a.stdout}", **options),
        "c": thing("c", PEER="${a.stdout}"),
        "d": thing("d", dependsOn=["${a}"]),
    }


def test_delete_first_takes_down_only_what_it_must(project, cloud):
    cloud.deploy(**cascade(1))
    project.resources(cascade(2))

    plan = project.plan()
    assert plan.steps == ["delete:b", "delete:a", "create:a", "create:b", "update:c"]
    [stranded] = [hazard for hazard in plan.hazards("outage") if "without" in hazard["message"]]
    assert sorted(stranded["names"]) == ["a", "c", "d"] and not stranded["blocking"]
    assert {"--create-first a", "--replace c", "--replace d"} <= set(stranded["fixes"])
    assert "c and d still refer to a, and run without it meanwhile" in project.text("preview")

    project.up()
    calls = cloud.calls()
    assert calls[:3] == ["delete b", "delete a", "create a"]
    assert sorted(calls[3:]) == ["create b", "update c"]
    assert project.plan().steps == []


def test_replace_on_changes_of_the_link_joins_the_cascade(project, cloud):
    user = thing("user", PEER="${a.stdout}", replaceOnChanges=["environment.SET_PEER"])
    cloud.deploy(a=cascade(1)["a"], user=user)
    project.resources({"a": cascade(2)["a"], "user": user})

    assert project.up().plan.resource("user")["strategy"] == "delete-first"
    assert cloud.calls() == ["delete user", "delete a", "create a", "create user"]


@pytest.mark.parametrize("order", ["--create-first", "--delete-first"])
def test_a_child_that_goes_with_its_owner_is_recreated_without_a_delete(project, cloud, order):
    child = thing("child", deletedWith="${owner}")
    cloud.deploy(owner=thing("owner", 1), child=child)
    project.resources({"owner": thing("owner", 2), "child": child})

    assert project.up(order, "owner").plan.why("child")[-1] == ("owner", "triggers", "code")
    assert sorted(cloud.calls()) == ["create child", "create owner", "delete owner"]
    assert project.plan().steps == []


@pytest.mark.plugins
def test_a_providers_delete_first_can_be_switched_and_switched_back(project):
    project.use_passphrase()
    project.resources({"page": resource("local_file", filename="old", content="text")})
    project.up()
    project.edit("Pulumi.yaml", "old", "new")

    steps = ["delete:page", "create:page"]
    assert project.plan().steps == steps
    assert project.plan("--create-first", "page", "--delete-first", "page").steps == steps
    assert project.up("--create-first", "page").steps() == steps[::-1]
    assert project.read("new") == "text" and not (project.path / "old").exists()


def test_an_unknown_fixed_name_is_switched_to_delete_first(project, cloud, terminal):
    cloud.describe(unique=[])
    cloud.deploy(db=thing("db", 1, key="main"), app=thing("app", "${db.stdout}"))
    project.edit("Pulumi.yaml", "- 1", "- 2")
    assert "main is taken" in project.up(status=1).messages

    def panes(screen):
        return re.sub(r"[↑↓]|\s", "", screen[screen.index("╭") : screen.index("╰─────")])

    terminal.review()
    terminal.select("db")
    original = terminal.wait_for("db will be replaced, create first")
    terminal.press("s")
    assert panes(terminal.wait_for("db will be replaced, delete first")) != panes(original)
    terminal.press("s")
    assert panes(terminal.wait_for("db will be replaced, create first")) == panes(original)
    terminal.press("s")
    terminal.run_all()
    assert cloud.calls() == ["delete app", "delete db", "create db", "create app"]


def test_a_known_fixed_name_is_deleted_first_whatever_the_option(project, cloud):
    cloud.deploy(db=thing("db", 1, key="main", deleteBeforeReplace=False))
    project.edit("Pulumi.yaml", "- 1", "- 2")

    assert project.plan("--create-first", "db").steps == ["create:db", "delete:db"]
    assert project.up().plan.hazards("collision")
    assert cloud.calls() == ["delete db", "create db"]


REFUSING = file("rule", "allow")
UPSERTING = resource("local_file", filename="rule", content="allow")


@pytest.mark.parametrize("rule", [REFUSING, pytest.param(UPSERTING, marks=pytest.mark.plugins)])
def test_a_renamed_rule_collides_and_exists_afterwards(project, rule):
    project.use_passphrase()
    project.resources({"ssh": rule})
    project.up()

    project.resources({"admin": rule})
    run = project.up()
    [collision] = run.plan.hazards("collision")
    assert sorted(collision["names"]) == ["admin", "ssh"] and not collision["blocking"]
    assert "--rename ssh=admin" in collision["fixes"]
    assert run.steps() == ["delete:ssh", "create:admin"]
    assert project.read("rule") == "allow"

    written = (project.path / "rule").stat().st_mtime_ns
    project.resources({"bastion": rule})
    assert "--rename admin=bastion" in project.text("preview")
    assert project.up("--rename", "admin=bastion").steps("started") == []
    assert (project.path / "rule").stat().st_mtime_ns == written
    assert set(project.state()) == {"bastion"}


@pytest.mark.plugins
@pytest.mark.parametrize(
    "value", [resource("random_password", length=16), resource("random_shuffle", input=["a"])]
)
def test_a_random_value_is_replaced_though_the_new_one_has_its_id(project, value):
    project.use_passphrase()
    project.resources({"a": value})
    project.up()
    assert project.up("--replace", "a", "--create-first", "a").steps() == ["create:a", "delete:a"]


def group(name):
    return {
        name: thing("group", key="group"),
        f"{name}-rule": thing("rule", f"${{{name}.stdout}}", key=22, parent=f"${{{name}}}"),
    }


def test_renaming_a_parent_takes_its_children_along(project, cloud):
    cloud.deploy(**group("web"))
    project.resources(group("site"))

    fixes = {fix for hazard in project.plan().hazards("collision") for fix in hazard["fixes"]}
    assert fixes == {"--rename web=site", "--rename web-rule=site-rule"}
    project.up("--rename", "web=site")
    assert cloud.calls() == []
    state = project.state()
    assert set(state) == {"site", "site-rule"}
    assert state["site-rule"]["parent"] == state["site"]["urn"]
    assert project.plan().steps == []

    project.resources(group("shop"))
    project.up()
    assert cloud.calls() == ["delete rule", "delete group", "create group", "create rule"]


@pytest.mark.parametrize(
    "choice, calls",
    [("--rename db=main", []), ("--delete-first db", ["delete db", "create db"])],
)
def test_a_renamed_database_is_blocked_until_the_operator_chooses(project, cloud, choice, calls):
    cloud.describe(data=True)
    cloud.deploy(db=thing("db", key="shop"))
    project.resources({"main": thing("db", key="shop")})

    [collision] = project.up(status=3).plan.hazards("collision")
    assert collision["blocking"] and choice in collision["fixes"]
    assert choice in project.text("up", "--yes", status=3)
    assert cloud.calls() == []

    project.up(*choice.split())
    assert cloud.calls() == calls
    assert set(project.state()) == {"main"}


def test_a_delete_is_moved_ahead_of_an_overlapping_create(project, cloud, terminal):
    cloud.deploy(wide=thing("wide"), host=thing("host", "${wide.stdout}"))
    project.resources({"narrow": thing("narrow")})

    assert project.plan().steps == ["create:narrow", "delete:host", "delete:wide"]
    moved = ["delete:host", "delete:wide", "create:narrow"]
    assert project.plan("--delete-first", "wide").steps == moved
    assert project.plan("--order", "delete:wide,create:narrow").steps == moved

    terminal.review()
    terminal.select("wide")
    terminal.press("s")
    terminal.run_all()
    assert cloud.calls() == ["delete host", "delete wide", "create narrow"]


@pytest.mark.parametrize("others", [{}, {"other": thing("other")}], ids=["alone", "among others"])
@pytest.mark.parametrize("move", ["--delete-first wide", "--order delete:wide,create:narrow"])
def test_a_delete_cannot_go_ahead_of_what_still_needs_it(project, cloud, move, others):
    cloud.deploy(wide=thing("wide"), host=thing("host", SUBNET="${wide.stdout}"))
    host = thing("host", SUBNET="${narrow.stdout}")
    project.resources({"narrow": thing("narrow"), "host": host} | others)

    if others and move.startswith("--delete-first"):
        steps = project.plan(*move.split()).steps
        assert steps == ["create:narrow", "update:host", "delete:wide", "create:other"]
    else:
        assert "host still needs wide" in project.text("up", "--yes", *move.split(), status=3)
    assert cloud.calls() == []


def rules(numbers, forcing):
    return {
        name: thing(name, number if forcing else None, key=number)
        for name, number in zip("abc", numbers)
    }


def numbers_in(cloud):
    return tuple(int(cloud.settings(name)["KEY"]) for name in "abc")


@pytest.mark.parametrize("numbers", [(2, 1, 3), (2, 3, 1), (2, 3, 4)], ids=str)
def test_unique_numbers_are_swapped_rotated_or_shifted_by_replaces(project, cloud, numbers):
    cloud.deploy(**rules((1, 2, 3), forcing=True))
    project.resources(rules(numbers, forcing=True))

    project.up()
    assert numbers_in(cloud) == numbers
    assert project.plan().steps == []


def test_a_shift_of_updatable_numbers_needs_only_ordering(project, cloud):
    cloud.deploy(**rules((1, 2, 3), forcing=False))
    project.resources(rules((2, 3, 4), forcing=False))

    project.up()
    assert cloud.calls() == ["update c", "update b", "update a"]


@pytest.mark.parametrize("numbers", [(2, 1, 3), (2, 3, 1)], ids=str)
def test_a_loop_of_updates_runs_once_the_operator_picks_a_replace(project, cloud, numbers):
    cloud.deploy(**rules((1, 2, 3), forcing=False))
    project.resources(rules(numbers, forcing=False))

    blocking = [h for h in project.up(status=3).plan.hazards("collision") if h["blocking"]]
    assert cloud.calls() == []
    assert project.up(*blocking[0]["fixes"][0].split()).plan["summary"]["replace"] == 1
    assert numbers_in(cloud) == numbers


def test_a_decision_that_makes_a_cycle_is_refused_with_the_shortest_loop(project, cloud, terminal):
    project.resources(
        {
            "first": thing("first"),
            "detour": thing("detour", "${first.stdout}"),
            "last": thing("last", ["${detour.stdout}", "${first.stdout}"]),
        }
    )
    order = ["--order", "create:last,create:first"]
    [refusal] = {project.text("up", "--yes", *order, status=3) for _ in range(5)}
    assert "create last before create first: you decided so" in refusal
    assert "create first before create last: last needs first" in refusal
    assert "detour" not in refusal
    assert "would make a cycle" in project.plan(*order, status=3)["error"]

    terminal.review()
    terminal.select("detour")
    terminal.press("<")
    terminal.wait_for("would make a cycle", "detour needs first")
    assert cloud.calls() == []


def test_a_cascade_that_reaches_a_protected_dependent_deletes_nothing(project, cloud):
    leaf = {"leaf": thing("leaf", "${b.stdout}")}
    cloud.deploy(**cascade(1, protect=True), **leaf)
    project.resources(cascade(2, protect=True) | leaf)

    [hazard] = project.up(status=3).plan.hazards("protected")
    assert hazard["names"] == ["b"] and hazard["blocking"]
    assert cloud.calls() == []


def test_create_first_that_was_asked_for_spreads_to_what_it_needs(project, cloud):
    cloud.deploy(**cascade(1))
    project.resources(cascade(2))

    assert project.up("--create-first", "b").plan.hazards("outage") == []
    calls = cloud.calls()
    assert calls[0] == "create a" and calls[-2:] == ["delete b", "delete a"]


@pytest.mark.plugins
class TestNeverDeleteWhatWasJustCreated:
    """Creating a local_file overwrites any that is there, and its id is a hash of the content."""

    RECREATE = ("--replace", "page", "--create-first", "page")

    @pytest.fixture(autouse=True)
    def page(self, project):
        project.use_passphrase()
        project.resources({"page": resource("local_file", filename="one", content="text")})
        project.up()

    def test_with_the_same_key_the_delete_does_not_run(self, project):
        run = project.up(*self.RECREATE)
        assert run.steps() == ["create:page"] and "returned this same object" in run.messages
        assert project.read("one") == "text"
        assert project.plan().steps == []

    def test_files_that_share_only_an_id_are_told_apart_by_their_keys(self, project):
        names = ["page", "b", "c"]
        project.resources({n: resource("local_file", filename=n, content="text") for n in names})
        steps = project.up("--create-first", "page").steps()
        assert sorted(steps) == ["create:b", "create:c", "create:page", "delete:page"]
        assert not (project.path / "one").exists()

    def ask(self, project, *decisions):
        project.write("belay.types.yaml", {"local_file": {"unique": []}})
        run = project.up(*decisions, status=3)
        assert run.steps() == ["create:page"] and "same id" in run.messages
        [hazard] = project.up(status=3).plan.hazards("collision")
        assert hazard["blocking"] and project.read("one") == "text"
        return " ".join(hazard["fixes"])

    def test_with_no_key_the_operator_can_say_that_they_are_one(self, project):
        assert "belay state rm page --superseded" in self.ask(project, *self.RECREATE)
        project.run("state", "rm", "page", "--superseded", "--yes")
        assert project.plan().steps == []
        assert project.read("one") == "text"

    def test_with_no_key_the_operator_can_say_that_they_are_two(self, project):
        project.edit("Pulumi.yaml", "one", "two")
        assert "--delete-first page" in self.ask(project, "--create-first", "page")
        assert project.up("--delete-first", "page").steps() == ["delete:page"]
        assert project.read("two") == "text" and not (project.path / "one").exists()
