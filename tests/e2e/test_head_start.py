"""The state's plugins start while an SDK program does."""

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


def log_starts(project, plugin, version):
    first, rest = plugin.read_text().split("\n", 1)
    plugin.write_text(f"{first}\necho {version} >>'{project.path}/starts.log'\n{rest}")


@pytest.fixture
def toy(project, sdk):
    toy = Toy(project)
    sdk.node(PROGRAM)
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


def test_nothing_is_read_before_the_program_has_prepared_the_way(project, sdk, toy):
    (box,) = (project.path / "boxes").iterdir()
    box.rename(project.path / "hidden")
    pause = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000)"
    preparation = f'{pause}; fs.renameSync("hidden", "{box}");'
    sdk.node(PROGRAM.replace("new pulumi.", f"{preparation} new pulumi."))
    project.env["AWAIT_PLUGIN"] = "yes"
    assert project.plan()["summary"]["same"] == 1
