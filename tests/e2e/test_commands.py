"""The command line, with the built-in providers."""

import json
import os
import signal
import stat

import pytest
from harness.resources import file
from harness.system import belay_binary, wait_until

PROGRAM = """
config:
  folder: {type: string}
resources:
  dir:
    type: belay:local:Directory
    properties: {path: "${folder}"}
  page:
    type: belay:local:File
    properties: {path: "${dir.path}/page.txt", content: hello}
outputs:
  where: ${page.path}
"""
# `first` runs until the test lets it end.
WAITING = """
resources:
  first:
    type: belay:local:Command
    properties:
      create: echo working; touch begun; until [ -e go ]; do sleep 0.02; done; touch first
  second:
    type: belay:local:Command
    properties: {create: touch second}
    options: {dependsOn: ["${first}"]}
"""


@pytest.fixture
def site(project):
    project.program(PROGRAM)
    project.write("Pulumi.dev.yaml", "config:\n  test:folder: old\n")
    return project


@pytest.fixture
def moved(site):
    site.up()
    site.edit("Pulumi.dev.yaml", ": old", ": new")
    return site


@pytest.fixture
def waiting(project):
    """A run whose first step is under way."""
    project.program(WAITING)
    with project.start("up", "--yes") as process:
        try:
            wait_until((project.path / "begun").exists, lambda: "the step never began")
            yield process
        finally:
            project.write("go", "")


def test_every_command_has_help_with_examples(project):
    def commands(*group):
        listing = project.run(*group, "--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        return [line.split()[:2] for line in listing.splitlines()]

    for name, takes in commands():
        below = [[word] for word, _ in commands(name)] if takes == "COMMAND" else [[]]
        for rest in below:
            assert "Examples:\n  " in project.run(name, *rest, "--help").stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("previw", 'did you mean "preview"'),
        ("stack outptu", 'did you mean "output"'),
        ("apply", "did you mean `belay up`"),
        ("state mv a b", "did you mean `belay state rename`"),
        ("up --yess", 'did you mean "--yes"'),
        ("up --yes=no", "true or false"),
        ("up --target", "needs a value"),
        ("up --parallel 0", "from 1 to"),
        ("up --timeout soon", "90s"),
        ("up --rename a", "OLD=NEW"),
        ("up --yes --step", "needs a terminal"),
        ("up --yes --replace pgae", 'did you mean "page"'),
        ("why", "too few"),
        ("why pgae", 'did you mean "page"'),
        ("state resolve page", "--adopt"),
    ],
)
def test_a_bad_command_line_exits_2_and_says_why(site, line, message):
    result = site.run(*line.split(), status=2)
    assert result.stderr.startswith("belay: ") and message in result.stderr
    assert not (site.path / "old").exists()


def test_up_is_the_default_and_flags_go_anywhere(site):
    assert "old/page.txt" in site.run("-s", "dev", "--yes", "-C", str(site.path)).stdout
    assert "No changes" in site.run("-C", "old", "preview", "--expect-no-changes").stdout
    assert site.run("--version").stdout.startswith("belay ")


@pytest.mark.parametrize("flags", [[], ["--yes=false"], ["--plain"], ["--json"]])
def test_no_terminal_is_never_consent(site, flags):
    result = site.run("up", *flags, status=3, stdin="yes\n")
    assert "page" in result.stdout and "--yes" in result.stderr
    assert not (site.path / "old").exists()


def test_an_empty_plan_needs_no_consent(site):
    site.run("preview", "--expect-no-changes", status=3)
    site.up()
    assert "No changes" in site.run("up").stdout


def test_a_misspelt_stack_or_folder_deploys_nothing(site):
    assert "prdo" in site.run("-s", "prdo", "up", "--yes", status=1).stderr
    assert "nowhere" in site.run("-C", "nowhere", "up", "--yes", status=1).stderr


def test_why_leads_to_the_line_of_config(moved):
    text = moved.run("why", "page").stdout
    assert "page.path forces a replace" in text and "Pulumi.dev.yaml:2" in text
    (page,) = moved.json("why", "page", "--json")["resources"]
    assert [link["cause"] for link in page["why"]] == ["upstream", "config"]


def test_the_later_of_two_orders_wins(moved):
    for first, second in (("create-first", "delete-first"), ("delete-first", "create-first")):
        plan = moved.plan(f"--{first}", "page", f"--{second}", "page")
        assert plan.resource("page")["strategy"] == second


@pytest.mark.parametrize(
    ("earlier", "later"),
    [("delete-first", "create-first"), ("replace", "replace")],
)
def test_a_flag_that_is_reversed_or_repeated_counts_only_in_its_last_form(moved, earlier, later):
    both = moved.json("preview", "--json", f"--{earlier}", "dir", f"--{later}", "dir")
    assert both["decisions"] == [f"--{later} dir"]
    assert both["steps"] == moved.json("preview", "--json", f"--{later}", "dir")["steps"]


def test_the_graph_is_drawn_in_ascii_outside_utf8(moved):
    assert "n0 -> n1" in moved.run("graph", "--dot").stdout
    moved.env["LC_ALL"] = "C"
    for command in ("graph", "preview"):
        text = moved.run(command).stdout
        assert "page" in text and text.isascii() and "\x1b" not in text


def test_a_blocked_plan_is_shown_whole_and_never_runs(site):
    site.edit("Pulumi.yaml", "content: hello}", "content: hello}\n    options: {protect: true}")
    site.up()
    site.edit("Pulumi.dev.yaml", ": old", ": new")
    for command in (["preview"], ["up", "--yes"]):
        text = site.run(*command, status=3).stdout
        assert "Root cause" in text and "protected, blocks the run" in text
    assert not (site.path / "new").exists()


def test_json_lines_end_with_what_was_done(moved):
    run = moved.up()
    assert run[0]["event"] == "plan"
    assert run.steps("done") == run.plan.steps
    assert run[-1]["ok"] and run[-1]["summary"] == run.plan["summary"]
    assert run[-1]["outputs"] == {"where": "new/page.txt"}


def test_errors_stay_json(site):
    site.edit("Pulumi.yaml", "${dir.path}", "${dri.path}")
    run = site.up(status=1)
    assert "Pulumi.yaml:" in run.events("diagnostic")[0]["message"]
    assert (run[-1]["event"], run[-1]["ok"]) == ("result", False)
    assert set(site.plan(status=1)) == {"version", "error"}


def test_a_saved_plan_is_reviewed_and_run_with_its_decisions(moved):
    planned = moved.plan("--delete-first", "dir", "--save-plan", "plan.json")
    assert stat.S_IMODE((moved.path / "plan.json").stat().st_mode) == 0o600
    reviewed = moved.run("review", "--json", "-", stdin=moved.read("plan.json")).stdout
    assert json.loads(reviewed) == planned

    moved.run("up", "--plan", "plan.json", status=3)
    assert moved.up("--plan", "plan.json").steps() == planned.steps
    again = moved.run("up", "--plan", "plan.json", "--yes", status=3)
    assert "the state has changed" in again.stderr


def test_a_stale_saved_plan_shows_the_difference(moved):
    moved.run("preview", "--save-plan", "plan.json")
    moved.edit("Pulumi.dev.yaml", "new", "newer")
    result = moved.run("up", "--plan", "plan.json", "--yes", status=3)
    assert "config has changed" in result.stderr and '"newer"' in result.stderr
    assert not (moved.path / "newer").exists()


@pytest.mark.parametrize(
    "content, cause",
    [("", "empty"), ('{"a": "CANARY', "cut short"), ("PK\3\4CANARY", "zip"), ("{} {}", "goes on")],
)
def test_a_file_that_is_no_saved_plan_is_named_and_never_quoted(site, content, cause):
    site.write("plan.json", content)
    message = site.run("up", "--plan", "plan.json", "--yes", status=1).stderr
    assert cause in message and "CANARY" not in message


def test_a_plan_is_saved_through_a_link_and_never_over_a_pipe(site):
    site.write("real.json", "old")
    (site.path / "link.json").symlink_to("real.json")
    site.run("preview", "--save-plan", "link.json")
    assert (site.path / "link.json").is_symlink() and json.loads(site.read("real.json"))["steps"]
    os.mkfifo(site.path / "pipe")
    assert "not a regular file" in site.run("preview", "--save-plan", "pipe", status=1).stderr
    assert "cannot save" in site.run("preview", "--save-plan", "no/plan.json", status=1).stderr


def test_a_saved_plan_is_for_one_stack(site):
    site.write("Pulumi.prod.yaml", site.read("Pulumi.dev.yaml"))
    site.run("preview", "--save-plan", "plan.json")
    result = site.run("-s", "prod", "up", "--plan", "plan.json", "--yes", status=3)
    assert "test/dev" in result.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_first_interrupt_lets_the_running_step_finish(project, waiting, number):
    os.killpg(waiting.pid, number)
    assert "stopping" in waiting.stderr.readline()
    project.write("go", "")
    assert waiting.wait() == 3
    assert set(project.state()) == {"first"}
    assert "working" in waiting.stdout.read()


def test_the_second_interrupt_cancels_it(project, waiting):
    for answer in ("stopping", "cancelling"):
        waiting.send_signal(signal.SIGINT)
        assert answer in waiting.stderr.readline()
    assert waiting.wait() in (1, 3)
    assert not (project.path / "first").exists()


@pytest.mark.parametrize("loss", ["pipe", "hangup"])
def test_losing_the_reader_stops_the_run_between_steps(project, waiting, loss):
    if loss == "pipe":
        waiting.stdout.close()
    else:
        waiting.send_signal(signal.SIGHUP)
    assert "stopping" in waiting.stderr.readline()
    project.write("go", "")
    assert waiting.wait() == 3
    assert set(project.state()) == {"first"}


def test_an_interrupted_create_blocks_until_it_is_resolved(project, waiting):
    waiting.kill()
    waiting.wait()
    project.write("go", "")
    assert project.plan(status=3).hazards("pending")
    project.run("state", "resolve", "first", "--discard")
    assert project.up().steps() == ["create:first", "create:second"]


def test_a_plan_that_cannot_be_written_out_does_not_run(site):
    with open("/dev/full", "w") as full, site.start("up", "--yes", stdout=full) as process:
        assert process.wait() == 1
    assert not (site.path / "old").exists()


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM])
def test_a_signal_while_the_plan_is_written_out_starts_no_run(project, number):
    project.resources({f"f{index}": file(f"f{index}") for index in range(400)})
    with project.start("up", "--yes", "--plain", pipesize=4096) as process:
        os.read(process.stdout.fileno(), 1)
        process.send_signal(number)
        assert "was not run" in process.communicate()[1]
    assert process.returncode == 3 and not list(project.path.glob("f*"))


def test_plain_review_wants_the_whole_word_yes(site, terminal):
    for answer, status in (("y", 3), ("yes", 0)):
        terminal.start("up", "--plain")
        terminal.wait_for("test/dev", ".belay/state.db", "Type yes")
        terminal.press(answer, "Enter")
        assert terminal.wait_exit() == status
        assert (site.path / "old").exists() == (status == 0)


def test_up_through_a_pipe_does_not_ask(site, terminal):
    terminal.start_command("sh", "-c", '"$0" up | cat', str(belay_binary()))
    terminal.wait_for("not approved")
    assert not (site.path / "old").exists()


def test_plain_stepping_asks_before_each_step(site, terminal):
    terminal.start("up", "--yes", "--step")
    terminal.wait_for("dir  wave 1", "Run it?")
    terminal.press("y", "Enter")
    terminal.wait_until(lambda screen: screen.count("Run it?") == 2)
    terminal.press("q", "Enter")
    assert terminal.wait_exit() == 3
    assert set(site.state()) == {"dir"}


def test_a_new_passphrase_is_asked_twice_and_never_echoed(project, terminal):
    key = {"type": "belay:random:String", "properties": {"length": 9, "secret": True}}
    project.resources({"key": key})
    terminal.start("up", "--yes")
    for question in ("New passphrase:", "The same again:"):
        terminal.wait_for(question)
        terminal.press("open-sesame", "Enter")
    assert terminal.wait_exit() == 0
    assert "sesame" not in terminal.screen()

    terminal.start("preview", "--plain")
    for question, answer in (("Passphrase for test/dev:", "wrong"), ("Again:", "open-sesame")):
        terminal.wait_for(question)
        terminal.press(answer, "Enter")
    assert terminal.wait_exit() == 0
    terminal.wait_for("No changes")


def test_leaving_the_screen_prints_the_decisions(moved, terminal):
    for command, status in (("preview", 0), ("up", 3)):
        terminal.start(command, "--delete-first", "dir")
        terminal.wait_for("2 replace", "delete first")
        terminal.press("q")
        assert terminal.wait_exit() == status
        terminal.wait_for("--delete-first dir", "deleteBeforeReplace: true")


def test_a_saved_plan_runs_from_the_screen(moved, terminal):
    moved.run("preview", "--save-plan", "plan.json")
    terminal.start("up", "--plan", "plan.json")
    terminal.wait_for("2 replace")
    terminal.press("X")
    terminal.wait_for(".belay/state.db")
    terminal.press("y")
    terminal.wait_for("4 of 4 steps")
    terminal.press("q")
    assert terminal.wait_exit() == 0
    terminal.wait_for("±2 replace", "new/page.txt")
