"""The state's providers start while an SDK program does."""

import os
import shutil

import pytest
from harness.toy import Toy

pytestmark = pytest.mark.plugins

PROGRAM = """
    const fs = require("fs");
    const patience = Date.now() + 60000;
    while (process.env.AWAIT_PLUGIN && !fs.existsSync("starts.log"))
        if (Date.now() > patience) throw new Error("the plugin has not started");
    new pulumi.CustomResource("toy:store/box:Box", "a", {}, {version: process.env.TOY_VERSION});
"""
LOG_IN_LATE = """
    while (!fs.existsSync("refused"))
        if (Date.now() > patience) throw new Error("the plugin has not started");
    fs.writeFileSync("token", "");
"""


def preparing(code):
    """The program, with `code` before its first resource."""
    return PROGRAM.replace("new pulumi.", f"{code}\nnew pulumi.")


def log_starts(project, plugin, version):
    first, rest = plugin.read_text().split("\n", 1)
    plugin.write_text(f"{first}\necho {version} >>'{project.path}/starts.log'\n{rest}")


@pytest.fixture
def toy(project, sdk):
    toy = Toy(project)
    sdk.node(PROGRAM)
    project.run("config", "set", "toy:region", "west")
    project.env["TOY_VERSION"] = "1.0.0"
    project.up()
    log_starts(project, toy.program, "1.0.0")
    return toy


def test_the_plugin_is_running_before_the_program_asks_and_starts_once(project, toy):
    project.env["AWAIT_PLUGIN"] = "yes"
    assert project.plan()["summary"]["same"] == 1
    assert (project.path / "starts.log").read_text() == "1.0.0\n"


def test_a_version_that_the_program_has_left_behind_is_not_missed(project, toy):
    shutil.rmtree(toy.program.parent)
    log_starts(project, toy.install("2.0.0"), "2.0.0")
    project.env["TOY_VERSION"] = "2.0.0"
    result = project.run("preview")
    assert "1.0.0 is not installed" not in result.stdout + result.stderr
    assert set((project.path / "starts.log").read_text().split()) == {"2.0.0"}


def test_a_plugin_that_needs_the_program_to_log_in_first_is_started_again(project, sdk, toy):
    first, rest = toy.program.read_text().split("\n", 1)
    guard = f"[ -e '{project.path}/token' ] || {{ touch '{project.path}/refused'; exit 1; }}"
    toy.program.write_text(f"{first}\n{guard}\n{rest}")
    sdk.node(preparing(LOG_IN_LATE))
    assert project.plan()["summary"]["same"] == 1


def test_a_read_that_fails_before_the_program_is_ready_is_repeated(project, sdk, toy):
    (box,) = (project.path / "boxes").iterdir()
    box.rename(project.path / "good")
    # Writing to the pipe waits for the first read, and spoils it.
    os.mkfifo(box)
    sdk.node(preparing(f'fs.writeFileSync("{box}", "?"); fs.renameSync("good", "{box}");'))
    assert project.plan()["summary"]["same"] == 1
