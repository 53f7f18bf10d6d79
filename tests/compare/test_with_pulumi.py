"""belay beside the real Pulumi CLI. `make compare` runs this; docs/from-pulumi.md has its needs."""

import json

import pytest
from harness.project import Project
from harness.sdk import Sdk
from harness.toy import Toy, box
from harness.real_pulumi import Pulumi


class Both:
    """Takes one stack through versions of a program, with the two tools deploying in turn."""

    def __init__(self, project, pulumi_first):
        self.project = project
        self.pulumi = Pulumi(project)
        self.pulumis_turn = pulumi_first
        self.started = False

    def start(self):
        if not self.started:
            self.pulumi.run("stack", "init", "dev")
        self.started = True

    def belay_steps(self):
        plan = self.project.plan()
        steps = {}
        for step in plan["steps"]:
            if step["op"] != "read":
                steps.setdefault(step["urn"], []).append(step["op"])
        return steps

    def deploy(self):
        self.start()
        assert shown(self.belay_steps()) == shown(self.pulumi.steps())
        if self.pulumis_turn:
            self.pulumi.up()
            exported = self.pulumi.run("stack", "export")
            self.project.run("stack", "import", "--yes", stdin=exported)
            self.project.run("preview", "--expect-no-changes")
        else:
            self.project.up()
            self.pulumi.run("stack", "import", stdin=self.project.run("stack", "export").stdout)
            self.pulumi.run("preview", "--expect-no-changes")
        assert self.project.outputs() == self.pulumi.outputs()
        self.pulumis_turn = not self.pulumis_turn

    def deploy_yaml(self, program):
        self.project.program(program)
        self.deploy()


def shown(steps):
    """Without the stack's root and default providers, which each tool hides in its own way."""
    return {
        urn: ops
        for urn, ops in steps.items()
        if "::pulumi:pulumi:Stack::" not in urn and not urn.split("::")[3].startswith("default")
    }


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    project.use_passphrase()
    return project


@pytest.fixture
def sdk(project, tmp_path):
    sdk = Sdk(project)
    sdk.start_quickly(tmp_path / "cache")
    return sdk


@pytest.fixture(params=["pulumi-first", "belay-first"])
def both(project, request):
    return Both(project, request.param == "pulumi-first")


def command(create, **more):
    return {"type": "command:local:Command", "properties": {"create": create, **more}}


def test_command_and_random(both):
    resources = {
        "pet": {"type": "random:RandomPet", "properties": {"keepers": {"round": "1"}}},
        "password": {"type": "random:RandomPassword", "properties": {"length": 12}},
        "greet": command("echo hello ${pet.id}"),
        "login": command("echo $$WORD", environment={"WORD": "${password.result}"}),
        "watch": command("echo watching", triggers=["${pet.id}"]),
    }
    program = {
        "resources": resources,
        "outputs": {"greeting": "${greet.stdout}", "password": "${password.result}"},
    }
    both.deploy_yaml(program)
    resources["greet"]["properties"]["create"] = "echo goodbye ${pet.id}"
    both.deploy_yaml(program)
    resources["pet"]["properties"]["keepers"]["round"] = "2"
    both.deploy_yaml(program)
    resources["password"]["properties"]["length"] = 16
    resources["password"]["options"] = {"deleteBeforeReplace": True}
    both.deploy_yaml(program)
    resources["observe"] = resources.pop("watch") | {"options": {"aliases": [{"name": "watch"}]}}
    del resources["login"]
    both.deploy_yaml(program)


def test_providers_versions_and_options(both, project):
    toy = Toy(project)
    toy.install("1.1.0")
    resources = {
        "west": {"type": "pulumi:providers:toy", "properties": {"region": "west", "token": "a"}},
        "plain": box(tags={"team": "a"}, password="open sesame"),
        "pinned": box({"version": "1.0.0"}),
        "far": box({"provider": "${west}"}, size=1),
        "child": box({"parent": "${plain}", "ignoreChanges": ["label"]}, label="${plain.arn}"),
    }
    program = {"resources": resources, "outputs": {"far": "${far.arn}", "key": "${plain.key}"}}
    both.deploy_yaml(program)
    resources["west"]["properties"]["token"] = "b"
    resources["plain"]["properties"]["tags"]["team"] = "b"
    resources["pinned"]["options"]["version"] = "1.1.0"
    both.deploy_yaml(program)
    resources["west"]["properties"]["region"] = "north"
    resources["plain"]["options"]["replaceOnChanges"] = ["tags.team"]
    resources["plain"]["properties"]["tags"]["team"] = "c"
    both.deploy_yaml(program)
    both.pulumi.run("config", "set", "toy:region", "south")
    both.deploy()


NODE = """
    const provider = {
        async create(inputs) { return {id: inputs.name, outs: {...inputs, twice: inputs.n * 2}}; },
        async update(id, olds, news) { return {outs: {...news, twice: news.n * 2}}; },
        async diff(id, olds, news) { return {replaces: olds.name === news.name ? [] : ["name"]}; },
    };
    class Thing extends pulumi.dynamic.Resource {
        constructor(name, inputs, options) {
            super(provider, name, {twice: undefined, ...inputs}, options);
        }
    }
    const parent = new pulumi.ComponentResource("my:index:Group", "group");
    const a = new Thing("a", {name: "first", n: 1, word: config.requireSecret("word")}, {parent});
    const b = new Thing("b", {name: "second", n: a.twice, text: new pulumi.asset.StringAsset("x")});
    exports.word = a.word;
    exports.twice = b.twice;
"""
PYTHON = """
    from pulumi import dynamic

    class Provider(dynamic.ResourceProvider):
        def create(self, inputs):
            return dynamic.CreateResult(inputs["name"], {**inputs, "twice": inputs["n"] * 2})
        def update(self, id, olds, news):
            return dynamic.UpdateResult({**news, "twice": news["n"] * 2})
        def diff(self, id, olds, news):
            return dynamic.DiffResult(replaces=[] if olds["name"] == news["name"] else ["name"])

    class Thing(dynamic.Resource):
        def __init__(self, name, inputs):
            super().__init__(Provider(), name, {"twice": None, **inputs})

    a = Thing("a", dict(name="first", n= 1, word=config.require_secret("word")))
    b = Thing("b", dict(name="second", n=a.twice))
    pulumi.export("word", a.word)
    pulumi.export("twice", b.twice)
"""


@pytest.mark.parametrize("language, file", [("node", "index.js"), ("python", "__main__.py")])
def test_dynamic_providers(both, project, sdk, language, file):
    sdk.either(language, node=NODE, python=PYTHON)
    both.start()
    both.pulumi.run("config", "set", "--secret", "word", "open sesame")
    project.run("config", "set", "--path", "limits.sizes[0]", "4")
    both.deploy()
    project.edit(file, " 1, word", " 2, word")
    both.deploy()
    project.edit(file, "second", "third")
    both.deploy()


def test_remote_component(both, project, sdk):
    Toy(project)
    project.env["TOY_ACCEPTS_SECRETS"] = "1"
    sdk.node("""
        const inputs = {label: "one", first: undefined};
        const pair = new pulumi.ComponentResource("toy:index:Pair", "pair", inputs, {}, true);
        exports.first = pair.first;
    """)
    both.deploy()
    project.edit("index.js", '"one"', '"two"')
    both.deploy()


FUNCTIONS = {
    "join": {"fn::join": ["-", ["a", "${number}", "é"]]},
    "split": {"fn::split": [",", "a,,b"]},
    "splitLetters": {"fn::split": ["", "aéb"]},
    "select": {"fn::select": [1, ["a", "b"]]},
    "json": {"fn::toJSON": {"z": [1, 2.5, True, None], "a": "<é&\n>"}},
    "toBase64": {"fn::toBase64": "héllo"},
    "fromBase64": {"fn::fromBase64": "aMOpbGxv"},
    "secret": {"fn::secret": {"a": "hidden"}},
    "unsecret": {"fn::unsecret": {"fn::secret": "shown"}},
    "readFile": {"fn::readFile": "site/index.html"},
    "filebase64": {"fn::filebase64": "site/index.html"},
    "filebase64sha256": {"fn::filebase64sha256": "site/index.html"},
    "sha1": {"fn::sha1": "héllo"},
    "length": [{"fn::length": value} for value in ("e\u0301👨‍👩‍👧🇸🇪", [1, 2], {"a": 1})],
    "singleOrNone": {"fn::singleOrNone": ["only"]},
    "text": "$${kept} ${number} ${real} ${flag} ${pulumi.project}/${pulumi.stack}",
    "organization": "${pulumi.organization}",
    "whole": "${list}",
    "item": "${map.a[0]}",
}


def test_yaml_functions(project):
    project.write("site/index.html", "<p>é</p>\n")
    variables = {"number": "3", "real": 2.5, "flag": True, "list": [1], "map": {"a": ["c"]}}
    project.program({"variables": variables, "outputs": FUNCTIONS})
    pulumi = Pulumi(project)
    pulumi.run("stack", "init", "dev")
    pulumi.up()
    project.up()
    assert project.outputs() == pulumi.outputs()


def test_asset_and_archive_hashes(project):
    awkward = ["é.txt", "a/日本", "very-deep/" * 15 + "x", "very-deep/" * 30 + "x", "n" * 120]
    for name in ["index.html", "a/b.txt", "a.txt", *awkward]:
        project.write(f"site/{name}", name)
    project.write("site/empty", "")
    project.write("packed.zip", "not looked into")
    blobs = [
        {"fn::stringAsset": "héllo"},
        {"fn::stringAsset": ""},
        {"fn::fileAsset": "site/index.html"},
        {"fn::fileArchive": "site"},
        {"fn::fileArchive": "packed.zip"},
        {"fn::assetArchive": {}},
        {"fn::assetArchive": {"b": {"fn::stringAsset": "x"}, ".": {"fn::fileArchive": "site"}}},
        {"fn::assetArchive": {"in": {"fn::assetArchive": {"f": {"fn::fileAsset": "site/a.txt"}}}}},
    ]
    project.resources({"c": command("true", triggers=blobs)})
    pulumi = Pulumi(project)
    pulumi.run("stack", "init", "dev")
    pulumi.up()
    project.up()
    theirs = json.loads(pulumi.run("stack", "export"))["deployment"]["resources"][-1]
    assert project.state()["c"]["inputs"] == theirs["inputs"]


def test_config_encryption(project):
    project.program({})
    pulumi = Pulumi(project)
    pulumi.run("stack", "init", "dev")
    pulumi.run("config", "set", "--secret", "theirs", "pässword")
    pulumi.run("config", "set", "--secret", "--path", "db.theirs", "123")
    project.run("config", "set", "--secret", "ours", "sécret")
    project.run("config", "set", "--secret", "--path", "db.ours", "456")
    for key in (["theirs"], ["ours"], ["--path", "db.theirs"], ["--path", "db.ours"]):
        assert project.run("config", "get", *key).stdout == pulumi.run("config", "get", *key)
