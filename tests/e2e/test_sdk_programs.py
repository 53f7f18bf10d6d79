"""Programs written with the real Node and Python SDKs, on the built-in types."""

import hashlib
import os
import signal

import pytest
from harness.system import descendants, is_running, wait_until

slow = pytest.mark.slow
languages = pytest.mark.parametrize("language", ["node", pytest.param("python", marks=slow)])


def main_file(language):
    return "index.js" if language == "node" else "__main__.py"


@pytest.mark.parametrize("language", ["node", "python"])
def test_life_cycle_with_a_component_a_secret_and_a_patch(project, sdk, language):
    sdk.either(
        language,
        node="""
            const site = new pulumi.ComponentResource("my:index:Site", "site");
            const page = new File("page", {path: "page", content: `v-${config.require("version")}`}, {parent: site});
            const sum = new File("sum", {path: "sum", content: page.sha256, mode: "0644"});
            new Patch("lock", {target: sum, set: {mode: "0400"}});
            exports.sum = sum.sha256;
            exports.token = pulumi.secret("hunter2-hunter2");
        """,
        python="""
            site = pulumi.ComponentResource("my:index:Site", "site")
            page = File("page", {"path": "page", "content": "v-" + config.require("version")}, pulumi.ResourceOptions(parent=site))
            sum = File("sum", {"path": "sum", "content": page.sha256, "mode": "0644"})
            Patch("lock", {"target": sum, "set": {"mode": "0400"}})
            pulumi.export("sum", sum.sha256)
            pulumi.export("token", pulumi.Output.secret("hunter2-hunter2"))
        """,
    )
    project.use_passphrase()
    project.run("config", "set", "version", "one")
    assert "hunter2" not in project.run("up", "--yes").stdout
    assert project.read("sum") == hashlib.sha256(b"v-one").hexdigest()
    assert (project.path / "sum").stat().st_mode & 0o777 == 0o400
    assert project.outputs()["token"] == "hunter2-hunter2"
    assert project.state()["page"]["urn"].endswith("::my:index:Site$belay:local:File::page")

    project.run("config", "set", "version", "two")
    plan = project.plan()
    assert plan.changes == {"page": "update", "sum": "update"}
    assert [(link["name"], link["cause"], link["source"]) for link in plan.resource("sum")["why"]] == [
        ("sum", "upstream", f"{main_file(language)}:4"),
        ("page", "config", "Pulumi.dev.yaml:2"),
    ]
    project.destroy()
    assert not (project.path / "page").exists()


@slow
def test_aliases_and_options_reach_the_engine(project, sdk):
    sdk.node("""
        new File("old", {path: "a", content: "a"});
        new File("kept", {path: "b", content: "b"}, {protect: true, customTimeouts: {create: "2m"}});
    """)
    project.up()
    sdk.node("""
        const box = new pulumi.ComponentResource("my:index:Box", "box");
        new File("new", {path: "a", content: "other"},
            {parent: box, aliases: [{name: "old", parent: pulumi.rootStackResource}], ignoreChanges: ["content"]});
    """)
    plan = project.plan(status=3)
    assert plan.changes == {"box": "create", "kept": "delete"}
    assert plan.hazards("protected")[0]["names"] == ["kept"]
    assert project.state()["kept"]["customTimeouts"]["create"] == 120


@languages
def test_transforms_apply_from_the_resource_outwards_and_keep_dependencies(project, sdk, language):
    sdk.either(
        language,
        node="""
            const add = text => ({custom, props, opts}) =>
                custom ? {props: {...props, content: pulumi.interpolate`${props.content} ${text}`}, opts} : undefined;
            pulumi.runtime.registerResourceTransform(add("stack"));
            const first = new File("first", {path: "first", content: "first"});
            const box = new pulumi.ComponentResource("my:index:Box", "box", {}, {transforms: [add("box")]});
            new File("second", {path: "second", content: first.content}, {parent: box, transforms: [add("own")]});
        """,
        python="""
            def add(text):
                def transform(args):
                    if args.custom:
                        content = pulumi.Output.concat(args.props["content"], " ", text)
                        return pulumi.ResourceTransformResult({**args.props, "content": content}, args.opts)
                return transform
            pulumi.runtime.register_resource_transform(add("stack"))
            first = File("first", {"path": "first", "content": "first"})
            box = pulumi.ComponentResource("my:index:Box", "box", None, pulumi.ResourceOptions(transforms=[add("box")]))
            File("second", {"path": "second", "content": first.content}, pulumi.ResourceOptions(parent=box, transforms=[add("own")]))
        """,
    )
    project.up()
    assert project.read("second") == "first stack own box stack"
    state = project.state()
    assert state["second"]["dependencies"] == [state["first"]["urn"]]


@slow
def test_reads_references_and_stack_references(project, sdk):
    sdk.node("""
        if (pulumi.getStack() === "base") {
            exports.region = "north";
        } else {
            const file = new File("file", {path: "file", content: new pulumi.StackReference("base").getOutput("region")});
            exports.found = file.urn.apply(urn => new File("again", {content: undefined}, {urn}).content);
        }
    """)
    project.run("stack", "init", "base")
    project.up("-s", "base")
    project.run("stack", "init", "dev")
    project.run("stack", "select", "dev")
    project.up()
    assert project.outputs() == {"found": "north"}


@slow
def test_terraform_types_functions_and_explicit_providers(project, sdk):
    project.use_passphrase()
    project.write("given", "from a data source")
    sdk.node("""
        pulumi.runtime.registerInvokeTransform(({args, opts}) => ({args: {filename: "given"}, opts}));
        const provider = new (class extends pulumi.ProviderResource {})("tf-local", "explicit", {});
        const given = pulumi.runtime.invokeOutput("tf-local:index:local_file", {filename: "absent"}, {provider});
        new pulumi.CustomResource("tf-local:index:local_file", "copy", {filename: "copy", content: given.content}, {provider});
    """)
    project.up()
    assert project.read("copy") == "from a data source"
    assert "::explicit::" in project.state()["copy"]["provider"]


def test_an_archive_has_the_hash_of_the_tar_file_that_pulumi_makes(project, sdk):
    project.write("site/index.html", "hello")
    sdk.node("""
        const {AssetArchive, FileArchive, StringAsset} = pulumi.asset;
        const code = new AssetArchive({b: new StringAsset("text"), a: new FileArchive("site")});
        new pulumi.ComponentResource("my:index:Box", "box").registerOutputs({code});
    """)
    project.up()
    archive = project.state()["box"]["outputs"]["code"]
    assert archive["assets"]["b"]["hash"] == hashlib.sha256(b"text").hexdigest()
    # From Go's archive/tar, which Pulumi uses.
    assert archive["hash"] == "e851267ec80d5987c96f9c615891dbe54d29f2f887b14a4287702a63c7e9475d"


@languages
def test_a_throw_in_a_callback_is_an_error_at_its_line(project, sdk, language):
    sdk.either(
        language,
        node="""
            const fail = () => { throw new Error("my mistake"); };
            console.log("printed");
            const a = new File("a", {path: "a", content: ""});
            a.urn.apply(() => pulumi.log.warn("careful", a)).apply(fail);
        """,
        python="""
            def fail(_): raise ValueError("my mistake")
            import asyncio; print("printed")
            a = File("a", {"path": "a", "content": ""})
            pulumi.export("x", a.urn.apply(lambda _: pulumi.log.warn("careful", a)).apply(lambda _: asyncio.sleep(0.2)).apply(fail))
        """,
    )
    errors = project.complaints()
    assert "info: printed" in errors
    assert f"error: {main_file(language)}:2" in errors and "my mistake" in errors
    assert f"warning: {main_file(language)}:4" in errors and "a: careful" in errors


@slow
def test_a_failed_program_that_stays_alive_is_ended(project, sdk):
    sdk.node('setInterval(() => {}, 1000); throw new Error("my mistake");')
    assert "my mistake" in project.complaints()


def test_what_depends_on_a_failure_is_skipped(project, sdk):
    sdk.node("""
        const bad = new Command("bad", {create: "exit 7"});
        new File("after", {path: "after", content: bad.stdout});
        new File("apart", {path: "apart", content: ""});
    """)
    run = project.up("--continue-on-error", status=1)
    assert run.steps() == ["create:apart"]
    assert run.steps("failed") == ["create:bad"]


@slow
@pytest.mark.parametrize(
    "program, message",
    [
        ('new File("a", {path: "a"}, {hooks: {afterCreate: [() => {}]}});', "resource hooks"),
        ('new File("a", {path: "a", colour: "red"});', "index.js:2"),
        ('new File("a", {path: "a", content: new pulumi.asset.FileAsset("absent")});', "absent"),
    ],
)
def test_a_mistake_or_a_missing_feature_is_named(project, sdk, program, message):
    sdk.node(program)
    assert message in project.complaints()


@pytest.mark.parametrize(
    "runtime, message",
    [
        ("cobol", "needs pulumi-language-cobol, which is not on PATH"),
        ({"name": "python", "options": {"virtualenv": "venv"}}, "no virtual environment in"),
    ],
)
def test_a_runtime_that_is_not_installed_is_named(project, runtime, message):
    project.program({"runtime": runtime})
    assert message in project.complaints()


def test_a_project_without_its_sdk_is_told_to_install_it(project, sdk):
    sdk.node("")
    (project.path.parent / "node_modules").unlink()
    assert "npm install" in project.complaints()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_the_program_ends_with_belay(project, sdk, how):
    sdk.node("""
        const {spawn} = require("child_process");
        spawn("sleep", ["600"]);
        spawn("bash", ["-c", "set -m; sleep 600 & touch started; wait"]);  // In a group of its own.
        for (;;);
    """)
    with project.start("preview", "--plain") as belay:
        wait_until((project.path / "started").exists, lambda: "the program did not start")
        started = descendants(belay.pid)
        os.kill(belay.pid, how)
        belay.communicate()
    wait_until(lambda: not any(map(is_running, started)), lambda: "a process lives on")


@slow
def test_a_saved_plan_is_stale_for_sources_and_not_for_outputs(project, sdk):
    sdk.node("""
        new File("made", {path: "made.js", content: config.get("text") ?? ""});
        require("fs").writeFileSync("bundle.js", String(Math.random()));
    """)
    project.write(".gitignore", "/bundle.js\n")
    project.run("preview", "--save-plan", "first.json")
    project.up("--plan", "first.json")

    project.run("config", "set", "text", "new")
    project.run("preview", "--save-plan", "second.json")
    project.edit("kinds.js", "const kind", "// A comment.\nconst kind")
    refusal = project.run("up", "--yes", "--plan", "second.json", status=3)
    assert "has changed" in refusal.stderr


@slow
def test_typescript_in_another_folder_is_checked(project, sdk):
    del project.env["PULUMI_NODEJS_TRANSPILE_ONLY"]
    project.program({"runtime": "nodejs", "main": "infra/stack.ts"})
    project.write("package.json", "{}")
    project.write("infra/tsconfig.json", '{"compilerOptions": {"types": [], "lib": ["es5"]}}')
    project.write("infra/stack.ts", '\nexport const port: number = "80";')
    assert "error: infra/stack.ts:1:14" in project.complaints()


@slow
def test_compiled_code_is_never_stale_and_its_cache_is_bounded_and_optional(project, sdk, tmp_path):
    del project.env["NODE_COMPILE_CACHE"]
    project.env["XDG_CACHE_HOME"] = str(tmp_path / "own-cache")
    cache = tmp_path / "own-cache/belay/node"
    for age in range(20):
        (cache / f"old-{age}").mkdir(parents=True)
        os.utime(cache / f"old-{age}", (100 - age, 100 - age))
    sdk.node('new File("one", {path: "f"});')
    assert project.plan().changes == {"one": "create"}
    assert {folder.name for folder in cache.glob("old-*")} == {f"old-{age}" for age in range(15)}
    assert any(path.is_file() for path in cache.rglob("*"))

    written = (project.path / "index.js").stat()
    project.edit("index.js", "one", "two")
    os.utime(project.path / "index.js", ns=(written.st_atime_ns, written.st_mtime_ns))
    assert project.plan().changes == {"two": "create"}

    project.env["XDG_CACHE_HOME"] = str(project.path / "index.js")
    assert project.plan().changes == {"two": "create"}
