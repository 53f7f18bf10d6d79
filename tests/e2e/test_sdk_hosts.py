"""SDK programs with more processes behind them: language hosts, components and dynamic providers."""

import hashlib
import os
import signal
from contextlib import suppress

import pytest
from harness.system import is_running, wait_until

HOST = """
    #!{python}
    from concurrent.futures import ThreadPoolExecutor
    import runpy, grpc
    from pulumi.automation._server import LanguageServer
    from pulumi.runtime.proto import language_pb2_grpc

    def program():
        runpy.run_path("__main__.py")

    server = grpc.server(ThreadPoolExecutor(4))
    language_pb2_grpc.add_LanguageRuntimeServicer_to_server(LanguageServer(program), server)
    print(server.add_insecure_port("127.0.0.1:0"), flush=True)
    server.start()
    server.wait_for_termination()
"""


def use_host(project, sdk):
    project.program({"runtime": "other"})
    project.put_on_path("pulumi-language-other", HOST.format(python=sdk.folder / "venv/bin/python"))


def test_another_runtime_runs_through_its_language_host(project, sdk):
    """The host is the Python SDK's own implementation of the service."""
    sdk.python('File("a", {"path": "a", "content": config.require("text")})')
    use_host(project, sdk)

    assert "test:text" in project.complaints()
    project.run("config", "set", "text", "hosted")
    project.up()
    assert project.read("a") == "hosted"


@pytest.mark.slow
def test_a_language_host_that_quits_without_an_answer_deletes_nothing(project, sdk):
    sdk.node('new File("a", {path: "a", content: ""});')
    project.up()
    sdk.python("""
        import os
        pulumi.runtime.get_root_resource().register_outputs({})
        pulumi.runtime.stack._sync_await(pulumi.runtime.stack.wait_for_rpcs(False))
        os._exit(0)
    """)
    use_host(project, sdk)
    assert "the language host" in project.complaints()


@pytest.mark.slow
def test_a_function_that_cannot_be_serialized_is_named_with_its_line(project, sdk):
    sdk.node("""
        const native = Math.max.bind(null);
        const provider = {async create() { return {id: String(native(1))}; }};
        new (class extends pulumi.dynamic.Resource {})(provider, "d", {});
    """)
    assert "function 'create': index.js(" in project.complaints()


@pytest.mark.slow
def test_an_undeclared_output_in_python_is_an_error_with_its_line_and_fix(project, sdk):
    project.use_passphrase()
    sdk.python("""
        class Provider(pulumi.dynamic.ResourceProvider):
            def create(self, inputs):
                return pulumi.dynamic.CreateResult("id", {"endpoint": "host:9092"})
        class Cluster(pulumi.dynamic.Resource): pass
        cluster = Cluster(Provider(), "cluster", {})
        pulumi.export("endpoint", cluster.endpoint)
    """)
    errors = project.complaints()
    assert "error: __main__.py:7" in errors and "`'endpoint': None`" in errors

    project.edit("__main__.py", '"cluster", {}', '"cluster", {"endpoint": None}')
    project.up()
    assert project.outputs() == {"endpoint": "host:9092"}


COMPONENTS = """
    #!/usr/bin/env node
    const {pulumi, File} = require("./kinds");
    pulumi.provider.main({
        version: "1.0.0",
        async construct(name, type, inputs, options) {
            const site = new pulumi.ComponentResource(type, name, {}, options);
            const page = new File("page", {path: "page", content: inputs.text}, {parent: site});
            site.registerOutputs({});
            return {urn: site.urn, state: {sum: page.sha256}};
        },
        call: async (_token, inputs) => ({outputs: {greeting: pulumi.interpolate`hello ${inputs.name}`}}),
    }, process.argv.slice(2));
"""


@pytest.mark.slow
def test_a_component_and_a_method_in_a_plugin(project, sdk):
    project.use_passphrase()
    sdk.node("""
        const word = new Random("word", {length: 8});
        const restrict = ({custom, props, opts}) => custom ? {props: {...props, mode: "0600"}, opts} : undefined;
        const site = new pulumi.ComponentResource("web:index:Site", "site", {text: word.result, sum: undefined}, {transforms: [restrict]}, true);
        new File("sum", {path: "sum", content: site.sum});
        exports.greeting = pulumi.runtime.call("web:index:Site/greet", {name: "you"}).greeting;
    """)
    project.put_on_path("pulumi-resource-web", COMPONENTS)

    assert project.up().steps() == ["create:word", "create:site", "create:page", "create:sum"]
    assert project.read("sum") == hashlib.sha256(project.read("page").encode()).hexdigest()
    assert (project.path / "page").stat().st_mode & 0o777 == 0o600
    assert project.outputs() == {"greeting": "hello you"}
    assert project.state()["page"]["parent"].endswith("::site")
    assert project.plan().changes == {}


OLD_SDK = """
    const monitor = require("@pulumi/pulumi/proto/resource_grpc_pb").ResourceMonitorClient.prototype;
    const ask = monitor.supportsFeature;
    monitor.supportsFeature = function (request, done) {
        if (request.getId() === "resourceHooks") request.setId("none");
        return ask.call(this, request, done);
    };
    monitor.signalAndWaitForShutdown = (_request, done) => done(null);
"""


@pytest.mark.slow
def test_a_program_that_never_signals_its_end_may_use_a_plugin_with_a_newer_sdk(project, sdk):
    sdk.node('new pulumi.ComponentResource("web:index:Site", "site", {text: ""}, {}, true);')
    options = {"typescript": False, "nodeargs": "--require ./old.js"}
    project.program({"runtime": {"name": "nodejs", "options": options}})
    project.write("old.js", OLD_SDK)
    project.put_on_path("pulumi-resource-web", COMPONENTS)
    assert project.plan().changes == {"site": "create", "page": "create"}


@pytest.mark.slow
def test_a_dynamic_provider_in_python_runs_by_the_projects_toolchain(project, sdk):
    project.use_passphrase()
    sdk.python("""
        class Provider(pulumi.dynamic.ResourceProvider):
            def create(self, inputs):
                return pulumi.dynamic.CreateResult("id", {})
        class Thing(pulumi.dynamic.Resource): pass
        Thing(Provider(), "thing", {})
    """)
    project.program({"runtime": {"name": "python", "options": {"toolchain": "poetry"}}})
    project.put_on_path("poetry", f'#!/bin/sh\nshift 2; exec {sdk.folder}/venv/bin/python "$@"\n')
    assert project.plan().changes == {"thing": "create"}


@pytest.mark.parametrize("flags", [(), ("--plain",)], ids=["screen", "plain"])
def test_hangups_during_a_plan_leave_no_temporary_files(project, sdk, terminal, tmp_path, flags):
    """A terminal that closes sends one through its shell, and another as that shell ends."""
    sdk.node('require("fs").writeFileSync("started", ""); setInterval(() => {}, 1000);')
    project.env["TMPDIR"] = str(tmp_path)
    terminal.start("up", *flags)
    wait_until((project.path / "started").exists, terminal.screen)
    assert list(tmp_path.glob("belay-*"))

    pid = int(terminal.variable("pane_pid"))

    def has_ended():
        with suppress(ProcessLookupError):
            for _ in range(1000):
                os.kill(pid, signal.SIGHUP)
        return not is_running(pid)

    wait_until(has_ended, terminal.screen)
    assert not list(tmp_path.glob("belay-*"))
