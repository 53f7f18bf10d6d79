"""Pulumi's provider plugins: harness/toy_plugin.py, and the SDKs' dynamic providers."""

import json
import signal
import subprocess

import pytest
from harness.system import descendants, is_running, wait_until
from harness.toy import Toy, box

pytestmark = pytest.mark.plugins


@pytest.fixture
def toy(project):
    return Toy(project)


def diff_of(plan, name):
    return {row["path"]: (row.get("old"), row.get("new")) for row in plan.resource(name)["diff"]}


def test_life_cycle(project, toy):
    first = box(size=1, tags={"team": "a"}, password="open sesame")
    second = box(label="${a.arn}", size="${sum.sum}") | {"type": "toy:store:Safe"}
    program = {
        "variables": {"sum": {"fn::toy:add": {"a": 1, "b": 2}}},
        "resources": {"a": first, "b": second},
        "outputs": {"key": "${b.key}"},
    }
    project.program(program)
    plan = project.plan("--save-plan", "plan.json")
    name = diff_of(plan, "a")["name"][1]
    assert plan.resource("a")["type"] == "toy:store/box:Box"
    assert diff_of(plan, "b")["label"][1] == {"unknown": True}
    assert toy.take_calls() == []

    text = project.run("up", "--yes", "--plan", "plan.json").stdout
    assert "a │ packing [secret]" in text
    assert toy.boxes()[name]["kind"] == "box"
    stored = json.dumps(project.deployment())
    assert "open sesame" not in text + stored and "key-b" not in text + stored

    (project.path / "boxes" / f"{name}.json").write_text(
        json.dumps(toy.boxes()[name] | {"tags": {"team": "drifted"}})
    )
    first["properties"]["size"] = 2
    project.program(program)
    toy.take_calls()
    run = project.up()
    assert run.plan.forcing("a") == {"size"}
    assert set(diff_of(run.plan, "a")) == {"size", "tags.team"}
    assert toy.take_calls() == ["create a", "update b", "delete a"]
    assert name not in toy.boxes()

    project.destroy()
    assert toy.boxes() == {}


def test_a_partial_failure_keeps_old_inputs_and_new_outputs(project, toy):
    project.resources({"a": box(label="fine")})
    project.up()
    project.resources({"a": box(label="half"), "b": box(label="half"), "c": box(label="refuse")})
    run = project.up("--continue-on-error", status=1)
    assert "the lid is stuck" in json.dumps(run) and "no more boxes" in json.dumps(run)

    state = project.state()
    assert (state["a"]["inputs"]["label"], state["a"]["outputs"]["label"]) == ("fine", "half")
    assert state["b"]["initErrors"] and "c" not in state
    project.resources({"a": box(label="half"), "b": box(label="half")})
    plan = project.plan()
    assert plan.changes == {"a": "update", "b": "update"} and not plan.hazards("pending")


@pytest.mark.slow
def test_mistakes_are_named_at_their_lines(project, toy):
    project.program("""
        resources:
          a: {type: toy:store:Bax}
          b: {type: toy:store:Box, properties: {sise: 1}}
          c: {type: toy:store:Box, options: {version: 2.0.0}}
          d: {type: toy:Pair}
    """)
    said = project.run("preview", status=1).stderr
    assert 'did you mean "toy:store/box:Box"' in said and 'did you mean "size"' in said
    assert "toy 2.0.0 is not installed; found only 1.0.0" in said
    assert "toy:index:Pair is a component" in said

    project.program("""
        resources:
          p: {type: pulumi:providers:toy, properties: {region: nowhere}}
          a:
            type: toy:store:Box
            properties:
              size: 0
    """)
    said = project.run("preview", status=1).stderr
    assert "there is no such region" in said
    assert any(":8:" in line and "it cannot be zero" in line for line in said.splitlines())


@pytest.mark.slow
def test_provider_entries_are_as_pulumi_writes_them(project, toy):
    toy.install("1.10.0")
    toy.install("2.0.0")
    (toy.plugins / "resource-toy-v2.0.0.partial").touch()
    project.resources({"a": box(), "b": box({"version": "1.0.0"})})
    project.up()
    providers = {
        entry["urn"].rpartition("::")[2]: (entry["inputs"], entry["belay"]["private"]["version"])
        for entry in project.deployment()["resources"]
        if entry["type"] == "pulumi:providers:toy"
    }
    assert providers == {
        "default": ({"region": "east"}, "1.10.0"),
        "default_1_0_0": ({"region": "east", "version": "1.0.0"}, "1.0.0"),
    }

    project.write("Pulumi.dev.yaml", {"config": {"toy:region": "west"}})
    assert project.plan().resource("a")["action"] == "replace"


@pytest.mark.slow
def test_import_get_and_a_new_type(project, toy):
    for name in ("stray", "foreign"):
        project.write(f"boxes/{name}.json", json.dumps({"name": name, "kind": "box", "arn": name}))
    project.resources(
        {
            "foreign": {"type": "toy:store:Box", "get": {"id": "foreign"}},
            "a": box({"import": "stray"}, label="${foreign.arn}"),
        }
    )
    project.up()
    assert toy.take_calls() == ["update a"]
    assert toy.boxes()["stray"]["label"] == "foreign"

    # The schema gives Safe the alias Box.
    project.resources({"a": box(label="foreign", name="stray") | {"type": "toy:store:Safe"}})
    assert project.plan().changes == {"foreign": "forget"}


def test_planning_again_finds_a_plugin_that_the_project_has_listed_since(project, toy, terminal):
    toy.program.parent.rename(project.path / "own")
    project.resources({})
    terminal.start("preview")
    terminal.wait_for("planned in")
    plugins = {"providers": [{"name": "toy", "path": "own"}]}
    project.program({"plugins": plugins, "resources": {"a": box()}})
    terminal.press("r")
    terminal.wait_for("1 create")


def test_a_new_password_is_told_from_the_old_one_that_has_its_id(project, toy):
    toy.install("1.0.0", "random")
    project.resources({"a": {"type": "random:RandomPassword"}})
    project.up()
    assert project.up("--replace", "a").steps() == ["create:a", "delete:a"]


def test_cancelling_keeps_what_the_plugin_reports_and_leaves_no_process(project, toy):
    project.resources({"a": box(label="slow")})
    with project.start("up", "--yes") as belay:
        wait_until(toy.boxes, lambda: "the box was never begun")
        children = descendants(belay.pid)
        belay.send_signal(signal.SIGINT)
        assert "stopping" in belay.stderr.readline()
        belay.send_signal(signal.SIGINT)
        belay.communicate()
    assert project.state()["a"]["initErrors"]
    wait_until(lambda: not any(map(is_running, children)), lambda: "a plugin outlived belay")


@pytest.mark.slow
def test_a_crash_leaves_the_operation_to_be_settled(project, toy):
    project.resources({"a": box(label="crash")})
    assert "the toy broke" in json.dumps(project.up(status=1))
    assert [op["type"] for op in project.deployment()["pending_operations"]] == ["creating"]


@pytest.mark.slow
def test_a_plugin_that_is_being_debugged_is_attached_to_and_left_running(project, toy):
    with subprocess.Popen([toy.program], cwd=project.path, stdout=subprocess.PIPE) as plugin:
        try:
            project.env["PULUMI_DEBUG_PROVIDERS"] = f"toy:{int(plugin.stdout.readline())}"
            toy.program.unlink()
            project.resources({"a": box()})
            assert "packing nothing" in project.run("up", "--yes").stdout
            assert plugin.poll() is None
        finally:
            plugin.kill()


@pytest.mark.slow
def test_a_remote_component_registers_its_children(project, sdk, toy):
    sdk.node("""
        const inputs = {label: "one", first: undefined};
        exports.first = new pulumi.ComponentResource("toy:index:Pair", "p", inputs, {}, true).first;
    """)
    project.up()
    assert toy.take_calls() == ["create p-left", "create p-right"]
    state = project.state()
    assert state["p-right"]["propertyDependencies"]["label"] == [state["p-left"]["urn"]]
    assert project.outputs()["first"].startswith("east/p-left-")


NODE_PROVIDER = """
    exports.handler = () => ({
        async configure({config}) { this.greeting = config.require("greeting"); },
        async create(inputs) {
            require("fs").appendFileSync("made", inputs.word);
            return {id: "one", outs: {line: `${this.greeting} ${inputs.word}`}};
        },
    });
"""


def test_a_node_dynamic_provider_from_yaml(project, sdk):
    project.use_passphrase()
    project.write("provider.js", NODE_PROVIDER)
    project.write("Pulumi.dev.yaml", {"config": {"test:greeting": "hello"}})
    project.program("""
        resources:
          a:
            type: pulumi-nodejs:dynamic:Resource
            properties: {word: world, __provider: {fn::readFile: provider.js}}
          b: {type: belay:local:File, properties: {path: out, content: "${a.line}"}}
    """)
    project.up()
    assert (project.read("made"), project.read("out")) == ("world", "hello world")

    project.edit("provider.js", "one", "two")
    old, new = diff_of(project.plan(), "a")["__provider"]
    assert old != new and len(new) < 40


@pytest.mark.slow
def test_a_python_dynamic_provider(project, sdk):
    project.use_passphrase()
    sdk.python("""
        from pulumi import dynamic

        class Provider(dynamic.ResourceProvider):
            def create(self, inputs):
                return dynamic.CreateResult(inputs["word"], inputs)
            def diff(self, id, olds, news):
                return dynamic.DiffResult(replaces=["word"], delete_before_replace=True)
            def delete(self, id, outputs):
                open("deleted", "w").write(id)

        class Word(dynamic.Resource):
            pass

        Word(Provider(), "a", {"word": "first"})
    """)
    project.up()
    project.edit("__main__.py", "first", "second")
    assert project.up().steps() == ["delete:a", "create:a"]
    assert project.read("deleted") == "first"
