"""What a preview of an SDK program cannot see, and what may be deleted all the same."""

import pytest

languages = pytest.mark.parametrize("language", ["node", "python"])
slow_in_python = pytest.mark.parametrize(
    "language", ["node", pytest.param("python", marks=pytest.mark.slow)]
)

RECORDS = {
    "node": """
        const zone = new Random("zone", {length: 12, keepers: {name: config.get("name") ?? "a"}});
        zone.result.apply(server => {
            for (const name of ["www", "old"])
                new File(name, {path: name, content: server});
        });
    """,
    "python": """
        zone = Random("zone", {"length": 12, "keepers": {"name": config.get("name") or "a"}})
        def add_records(server):
            for name in ["www", "old"]:
                File(name, {"path": name, "content": server})
        zone.result.apply(add_records)
    """,
}


@slow_in_python
def test_records_made_in_apply_are_undetermined_and_a_removed_one_is_a_delete(project, sdk, language):
    sdk.either(language, **RECORDS)
    first = project.up()
    assert first.plan.changes == {"zone": "create"}
    assert first.plan.hazards("incomplete")[0]["blocking"] is False
    assert sorted(first.steps()) == ["create:old", "create:www", "create:zone"]
    before = project.read("www")

    project.run("config", "set", "name", "b")
    sdk.either(language, **{k: v.replace(', "old"', "") for k, v in RECORDS.items()})
    second = project.up()
    assert second.plan.changes == {"zone": "replace", "www": "undetermined", "old": "delete"}
    assert "zone" in [link["name"] for link in second.plan.resource("www")["why"]]
    replanned = second.events("plan")[-1]
    assert "an earlier run replaced zone" in str(replanned)
    assert "changed in the program" not in str(replanned)
    assert project.read("www") not in ("", before)
    assert set(project.state()) == {"zone", "www"}


@pytest.mark.slow
def test_a_plan_that_hides_no_stored_resource_ranks_incomplete_last(project, sdk):
    sdk.node('new File("a", {path: "a", content: ""}, {deleteBeforeReplace: true});')
    project.up()
    text = project.text("preview", "--replace", "a")
    assert text.index("outage:") < text.index("incomplete:")


@pytest.mark.slow
def test_a_config_key_with_no_earlier_value_is_named_beside_the_program(project, sdk):
    sdk.node('new File("a", {path: "a", content: config.get("text") ?? "one"});')
    project.up()
    project.run("config", "set", "text", "two")
    assert "changed in the program or in config text" in str(project.plan().resource("a"))


@pytest.mark.slow
def test_the_code_of_a_dynamic_provider_is_not_shown_as_an_input(project, sdk):
    sdk.node("""
        class Bare extends pulumi.dynamic.Resource {}
        new Bare({create: async () => ({id: "one"})}, "bare", {});
    """)
    text = project.text("preview")
    assert "bare" in text and "__provider" not in text


@pytest.mark.slow
def test_without_the_shadow_preview_no_callback_runs_and_no_delete_is_certain(project, sdk):
    sdk.node(RECORDS["node"])
    project.up()
    project.run("config", "set", "name", "b")
    project.edit("index.js", 'for (const name of ["www", "old"])', 'require("fs").writeFileSync("ran", ""); for (const name of ["www"])')
    plan = project.plan("--shadow-preview=false")
    assert plan.changes == {"zone": "replace", "www": "undetermined", "old": "undetermined"}
    assert not (project.path / "ran").exists()


@pytest.mark.slow
def test_a_record_that_waits_on_something_new_is_not_taken_for_removed(project, sdk):
    sdk.node(RECORDS["node"])
    project.up()
    project.edit("index.js", '"zone"', '"new-zone"')
    changes = project.plan().changes
    assert changes == {"zone": "delete", "new-zone": "create", "www": "undetermined", "old": "undetermined"}


@pytest.mark.slow
@languages
def test_the_tui_asks_when_records_appear_that_no_plan_could_show(project, sdk, terminal, language):
    sdk.either(language, **RECORDS)
    terminal.start("up")
    terminal.wait_for("planned in", "may be incomplete")
    terminal.press("X", "y")
    terminal.wait_for("The plan has changed", "www", "old")
    assert not (project.path / "www").exists()

    terminal.press("Escape")
    terminal.wait_gone("The plan has changed")
    terminal.run_all()
    assert set(project.state()) == {"zone", "www", "old"}


@slow_in_python
def test_a_program_that_registers_less_in_the_run_than_in_the_plan_deletes_nothing(project, sdk, language):
    sdk.either(
        language,
        node="""
            if (pulumi.runtime.isDryRun() || !config.get("shy"))
                for (let i = 0; i < 10; i++) new File(`f${i}`, {path: `f${i}`, content: ""});
            if (config.get("shy")) new File("extra", {path: "extra", content: ""});
        """,
        python="""
            if pulumi.runtime.is_dry_run() or not config.get("shy"):
                for i in range(10): File(f"f{i}", {"path": f"f{i}", "content": ""})
            if config.get("shy"): File("extra", {"path": "extra", "content": ""})
        """,
    )
    project.up()
    project.run("config", "set", "shy", "yes")
    run = project.up(status=3)
    assert not [step for step in run.steps("started") if step.startswith("delete")]
    assert len(list(project.path.glob("f?"))) == 10
    assert len([name for name in project.state() if name.startswith("f")]) == 10


@pytest.mark.slow
def test_an_exit_with_status_0_halfway_is_no_evidence_for_a_delete(project, sdk):
    sdk.node("""
        const first = new File("first", {path: "first", content: ""});
        first.sha256.apply(() => setTimeout(() => {
            if (config.get("quit")) process.reallyExit(0);
            new File("second", {path: "second", content: ""});
        }, 50));
    """)
    project.up()
    project.run("config", "set", "quit", "yes")
    assert "exited before it had registered" in project.run("up", "--yes", status=1).stderr
    assert (project.path / "second").exists()


@pytest.mark.slow
def test_a_resource_that_waits_for_ever_is_not_taken_for_removed(project, sdk):
    sdk.node('new File("a", {path: "a", content: config.get("wait") ? new Promise(() => {}) : ""});')
    project.up()
    project.run("config", "set", "wait", "yes")
    assert "still active" in project.run("up", "--yes", status=1).stderr
    assert (project.path / "a").exists()


@pytest.mark.slow
def test_a_run_stops_when_a_step_waits_for_a_registration_that_cannot_come(project, sdk):
    sdk.node("""
        if (pulumi.runtime.isDryRun()) new File("first", {path: "first", content: ""});
        new File("second", {path: "second", content: ""});
    """)
    result = project.run("up", "--yes", "--order", "create:first,create:second", status=3)
    assert "has not registered" in result.stdout + result.stderr
    assert not (project.path / "second").exists()
