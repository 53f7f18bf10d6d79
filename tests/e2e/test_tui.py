"""The real binary in a real terminal."""

import os
import re
import signal
import time
from pathlib import Path

import pytest
from harness.resources import COMMAND, resource
from harness.system import belay_binary, descendants, process_fields, wait_until


def command(name, options=None, **properties):
    logged = {
        "create": f"echo create {name} >>log; date +%s%N",
        "delete": f"echo delete {name} >>log",
    }
    return resource(COMMAND, options, **logged | properties)


def log(project):
    path = project.path / "log"
    return path.read_text().splitlines() if path.exists() else []


@pytest.fixture
def cascade(project):
    """`net` is to be replaced, deleting first, and takes `db` with it."""
    net = command("net", {"deleteBeforeReplace": True}, triggers={"cidr": "10.0"})
    project.program(
        {
            "resources": {"net": net, "db": command("db", triggers={"net": "${net.stdout}"})},
            "outputs": {"greeting": "hello"},
        }
    )
    project.up()
    project.edit("Pulumi.yaml", "10.0", "10.1")
    (project.path / "log").unlink()


@pytest.fixture
def gated(project):
    """`slow` runs until the file `go` exists, and `after` waits for it."""
    slow = "echo holding; until [ -e go ]; do sleep 0.05; done; echo create slow >>log"
    after = command("after", {"dependsOn": ["${slow}"]})
    project.resources({"slow": command("slow", create=slow), "after": after})
    yield lambda: project.write("go", "")
    project.write("go", "")


def start_gated_run(terminal):
    terminal.review()
    terminal.press("X", "y")
    terminal.wait_for("│ holding")


def switch_net(terminal, order):
    """Keys typed ahead wait only a moment for the new plan."""
    terminal.press("s")
    terminal.wait_for(f"net will be replaced, {order}")


def start_shell(terminal):
    terminal.start_command("PS1=shell> ", "bash", "--norc", "--noprofile")
    terminal.wait_for("shell>")
    terminal.type(f"stty -g >before; {belay_binary()} up\n")
    terminal.wait_for("planned in")


def assert_restored(terminal, project):
    terminal.wait_for(re.compile(r"shell>\s*\Z"))
    after = project.path / "after"
    after.write_text("")
    terminal.type("stty -g >after\n")
    assert wait_until(after.read_text, terminal.screen) == project.read("before")
    assert (terminal.variable("alternate_on"), terminal.variable("cursor_flag")) == ("0", "1")


def test_review_switch_confirm_and_run(project, cascade, terminal):
    terminal.review()
    terminal.wait_for("net will be replaced, delete first", "2 down", "nothing goes down")
    terminal.press("C")
    terminal.wait_for("Both orders", "db down for")
    switch_net(terminal, "create first")
    terminal.press("X")
    terminal.wait_for("Deploy test/dev?", "--create-first net")
    assert log(project) == []
    terminal.press("y")
    terminal.wait_for('greeting: "hello"')
    terminal.finish()
    assert log(project) == ["create net", "create db", "delete db", "delete net"]
    terminal.wait_for("--create-first net")


def test_keys_typed_ahead_meet_the_switched_plan(project, cascade, terminal):
    terminal.review(size=(80, 24))
    terminal.type("sssXy")
    terminal.finish()
    assert log(project)[0] == "create net"


def test_quitting_without_approval_changes_nothing(project, cascade, terminal):
    terminal.review()
    switch_net(terminal, "create first")
    switch_net(terminal, "delete first")
    terminal.press("X", "Enter", "Space", "n", "C-d", "q", "q")
    assert terminal.wait_exit() == 3
    assert log(project) == []
    assert "--create-first" not in terminal.wait_for("not approved")


def test_an_offered_rename_takes_one_key_and_keeps_the_selection(project, terminal):
    file = {"type": "belay:local:File", "properties": {"path": "a", "content": "text"}}
    project.resources({"old": file})
    project.up()
    project.edit("Pulumi.yaml", "old:", "new:")
    terminal.review()
    terminal.select("old")
    terminal.wait_for("rename?", "old will be deleted")
    terminal.press("R")
    terminal.wait_for("new will be renamed")
    terminal.run_all()
    assert list(project.state()) == ["new"]


def test_pasted_text_is_not_keys(project, cascade, terminal):
    terminal.review()
    terminal.tmux("set-buffer", "Xy")
    terminal.tmux("paste-buffer", "-p")
    terminal.wait_for("Pasted text is ignored")
    terminal.press("q")
    assert terminal.wait_exit() == 3
    assert log(project) == []


def test_an_unknown_escape_sequence_is_not_keys(project, cascade, terminal):
    terminal.review()
    terminal.press("X")
    terminal.wait_for("stepwise")
    terminal.type("\033[?2026;2$yB")
    terminal.wait_for("stepwise", "Pauses")
    assert log(project) == []


def test_stepping_stops_between_the_halves_of_a_replace(project, cascade, terminal):
    terminal.review()
    terminal.press("X", ".")
    terminal.wait_for("paused", "0/4", "ready")
    terminal.press(".")
    terminal.wait_for("1/4", "ready")
    assert log(project) == ["delete db"]
    terminal.press("Q")
    terminal.wait_for("Stopped", "db is down")
    terminal.press("r")
    terminal.wait_for("Planned again")
    terminal.run_all()
    assert log(project) == ["delete db", "delete net", "create net", "create db"]


def test_a_decision_while_paused_needs_a_new_confirmation(project, cascade, terminal):
    terminal.review()
    terminal.press("X", ".")
    terminal.wait_for("ready")
    terminal.press(".")
    terminal.wait_for("1/4", re.compile("delete net.*ready"))
    switch_net(terminal, "create first")
    assert log(project) == ["delete db"]
    terminal.run_all()
    assert log(project) == ["delete db", "create net", "create db", "delete net"]


def test_a_breakpoint_before_deletes_pauses_the_run(project, cascade, terminal):
    terminal.review()
    switch_net(terminal, "create first")
    terminal.press("X", "B", "y")
    terminal.wait_for("paused", "2/4")
    assert log(project) == ["create net", "create db"]
    terminal.press("B", "c")
    terminal.finish()


def test_a_failed_step_can_be_retried(project, terminal):
    project.resources({"flaky": command("flaky", create="cat fixed")})
    terminal.review()
    terminal.press("X", "y")
    terminal.wait_for("1 failed", "r retry")
    project.write("fixed", "yes")
    terminal.press("r")
    terminal.finish()
    assert "flaky" in project.state()


def test_a_stale_plan_shows_the_difference_and_does_not_run(project, cascade, terminal):
    terminal.review()
    project.edit("Pulumi.yaml", "  db:", "  other:")
    terminal.press("X", "y")
    terminal.wait_for("The plan has changed", "other")
    assert log(project) == []


def test_the_first_interrupt_lets_the_running_step_finish(project, gated, terminal):
    start_gated_run(terminal)
    terminal.press("C-c")
    terminal.wait_for("Stopping")
    gated()
    terminal.wait_for("Stopped")
    assert log(project) == ["create slow"]


def test_the_second_interrupt_cancels_it(project, gated, terminal):
    start_gated_run(terminal)
    terminal.press("C-c", "C-c")
    terminal.wait_for("q quit", "see the steps")
    assert log(project) == []


@pytest.mark.parametrize("how", ["q", "terminate", "lose the terminal"])
def test_leaving_finishes_the_running_step_and_starts_no_other(project, gated, terminal, how):
    start_gated_run(terminal)
    pid = int(terminal.variable("pane_pid"))
    if how == "lose the terminal":
        terminal.hang_up()
    else:
        terminal.press("q") if how == "q" else os.kill(pid, signal.SIGTERM)
        terminal.wait_for("Stopping")
    gated()
    wait_until(lambda: process_fields(pid)[0] == "Z", lambda: "belay is still running", 30)
    assert log(project) == ["create slow"]
    assert project.plan().steps == ["create:after"]


def test_a_killed_run_is_settled_first(project, gated, terminal):
    start_gated_run(terminal)
    os.kill(int(terminal.variable("pane_pid")), signal.SIGKILL)
    terminal.wait_exit()
    gated()
    terminal.start("up")
    terminal.wait_for("cut short", "slow")
    terminal.press("d", "y")
    terminal.wait_for("Planned again")
    terminal.run_all()


def test_the_passphrase_is_asked_for_and_never_shown(project, terminal):
    token = {"type": "belay:random:String", "properties": {"length": 12, "secret": True}}
    project.resources({"token": token})
    terminal.review()
    terminal.press("X", "y")
    terminal.wait_for("Choose a passphrase")
    terminal.type("open sesame")
    assert "sesame" not in terminal.wait_for("•" * 11)
    terminal.type("\ropen sesame\r")
    terminal.finish()
    project.use_passphrase("open sesame")
    assert project.plan().changes == {}


def test_resizing_keeps_the_selection(cascade, terminal):
    terminal.review()
    terminal.select("db")
    terminal.resize(20, 5)
    terminal.wait_for("too small")
    terminal.resize(160, 50)
    screen = terminal.wait_for("db will be replaced", "╭ Diff")
    assert max(map(len, screen.splitlines())) == 160


def test_suspend_gives_the_terminal_back_and_resumes(project, cascade, terminal):
    start_shell(terminal)
    terminal.press("C-z")
    terminal.wait_for("Stopped")
    assert_restored(terminal, project)
    terminal.type("fg\n")
    terminal.wait_for("planned in")
    terminal.press("Down")
    terminal.wait_for("db will be replaced")
    terminal.press("q")
    assert_restored(terminal, project)


def test_sigterm_restores_the_terminal(project, cascade, terminal):
    start_shell(terminal)
    shell = int(terminal.variable("pane_pid"))
    [belay] = [pid for pid in descendants(shell) if process_fields(pid)[1] == str(shell)]
    os.kill(belay, signal.SIGTERM)
    assert_restored(terminal, project)


def test_the_editor_opens_at_the_line_and_the_plan_follows(project, cascade, terminal):
    project.write("editor", 'echo "$@" >edited; sed -i s/10.1/10.0/ "$2"')
    project.env["VISUAL"] = "sh editor"
    terminal.review()
    terminal.press("e")
    terminal.wait_for("2 same")
    line, path = project.read("edited").split()
    assert "cidr" in Path(path).read_text().splitlines()[int(line) - 1]


def test_copy_reaches_the_clipboard(cascade, terminal):
    terminal.review()
    terminal.tmux("set", "-g", "set-clipboard", "on")
    terminal.press("d", "Y")
    terminal.wait_for("clipboard")
    assert "10.1" in terminal.tmux("show-buffer")


def test_a_click_selects(cascade, terminal):
    terminal.review("--mouse")
    rows = terminal.wait_for("± db").splitlines()
    row = next(i for i, text in enumerate(rows) if "± db" in text) + 1
    if terminal.variable("mouse_sgr_flag") == "1":
        terminal.type(f"\033[<0;9;{row}M")
    else:
        terminal.type(f"\033[M ){chr(32 + row)}")
    terminal.wait_for("db will be replaced")


def test_no_color_and_an_ascii_locale(project, cascade, terminal):
    project.env |= {"NO_COLOR": "1", "LC_ALL": "C"}
    assert terminal.review().isascii()
    assert not re.search(r"\033\[(\d+;)*([34][0-8]|9[0-7])[;m]", terminal.capture())


def test_a_clash_in_the_users_keys_is_refused(project, cascade, terminal):
    project.env["XDG_CONFIG_HOME"] = str(project.path / "config")
    project.write("config/belay/keys.yaml", "switch: j\n")
    terminal.start("up", size=(250, 20))
    assert terminal.wait_exit() == 1
    terminal.wait_for("keys.yaml:1:1: the key j would mean both")


def test_an_idle_screen_never_wakes(cascade, terminal):
    terminal.review()
    terminal.wait_for("nothing goes down")
    pid = terminal.variable("pane_pid")

    def activity():
        status = Path(f"/proc/{pid}/status").read_text()
        return re.findall(r"ctxt_switches:\s*(\d+)", status), process_fields(pid)[11:13]

    def is_still():
        before = activity()
        time.sleep(1)
        return activity() == before

    wait_until(is_still, lambda: "belay keeps waking", 10)


def slow_to_open(project):
    """Enough that the first frame is drawn before the project has been read."""
    project.write("Pulumi.yaml", project.read("Pulumi.yaml") + "\n" + "#\n" * 2_000_000)


def test_a_mistake_in_a_large_project_file_stays_on_the_terminal(project, terminal):
    project.write("Pulumi.yaml", "runtime: yaml")
    slow_to_open(project)
    terminal.start("up")
    assert terminal.wait_exit() == 1
    terminal.wait_for("the project needs a name")


def test_the_first_frame_steps_aside_for_the_passphrase(project, terminal):
    token = {"type": "belay:random:String", "properties": {"length": 12, "secret": True}}
    project.resources({"token": token})
    project.use_passphrase("open sesame")
    project.up()
    del project.env["PULUMI_CONFIG_PASSPHRASE"]
    slow_to_open(project)
    terminal.start("preview")
    assert "Graph" not in terminal.wait_for("Passphrase for")
    terminal.type("open sesame\r")
    terminal.wait_for("Graph", "No changes")
