"""A secret shows nowhere, and its change still does."""

import pytest
from harness.resources import COMMAND, file, resource

OLD, NEW = "canary-of-yesterday", "canary-of-tomorrow"


def assert_no_canary(*texts):
    assert [text for text in texts if "canary-of" in text] == []


@pytest.mark.parametrize("secret_side", ["old", "new"])
def test_a_value_that_is_secret_on_one_side_shows_on_neither(project, terminal, secret_side):
    project.use_passphrase()

    def write(side, value):
        content = {"fn::secret": value} if side == secret_side else value
        page = file("page", content, replaceOnChanges=["content"])
        project.program({"resources": {"page": page}, "outputs": {"shown": content}})

    write("old", OLD)
    project.up()
    write("new", NEW)

    plan = project.plan("--save-plan", "plan.json")
    [change] = [change for change in plan.resource("page")["diff"] if change["path"] == "content"]
    assert change["old"] == change["new"] == {"secret": True} and change["forcesReplace"]
    text = project.text("preview", "--unfold")
    assert "content" in text and "secret" in text
    assert_no_canary(str(plan), text, project.read("plan.json"), project.text("why", "page"))

    terminal.review()
    for key, tab in zip("1234", ("Why", "Diff", "Outputs", "Around")):
        terminal.press(key)
        assert_no_canary(terminal.wait_for(f"[{tab}]"))
    terminal.close()

    result = project.text("up", "--yes")
    assert OLD not in result and (secret_side == "old" or NEW not in result)
    assert project.read("page") == NEW


@pytest.mark.slow
def test_no_command_and_no_file_gives_a_secret_away(project, terminal):
    project.use_passphrase()
    leak = 'echo "$TOKEN"; echo "$TOKEN" >&2; test -e mended'
    project.program(
        {
            "config": {"token": {"type": "string", "secret": True}},
            "resources": {
                "page": file("out/page", "token=${token}"),
                "keyed": resource("belay:random:String", length=4, keepers=["${token}"]),
                "loud": resource(COMMAND, create=leak, environment={"TOKEN": "${token}"}),
                "app": file("out/app"),
                "bind": resource("belay:index:Patch", target="${app}", set={"content": "${token}"}),
            },
            "outputs": {"copy": "${loud.stdout}", "bound": "${bind.outputs.content}"},
        }
    )

    def sweep(*lines, status=0):
        assert_no_canary(*(project.text(*line.split(), status=status) for line in lines))
        kept = [project.path / ".belay", project.path.parent / "home"]
        files = [path for folder in kept for path in folder.rglob("*")]
        files += [*project.path.glob("*.yaml"), *project.path.glob("*.json")]
        assert_no_canary(*(path.read_text("latin-1") for path in files if path.is_file()))

    sweep(f"config set token {OLD}", "config", "config --json")
    sweep("up --yes --continue-on-error", "up --yes --json", status=1)
    project.write("mended", "")
    sweep("up --yes", f"config set token {NEW}", "preview --save-plan plan.json", "preview --json")
    sweep("review plan.json", "why keyed", "why bind --json", "graph", "graph --dot")

    terminal.review()
    for key in "gjjj":
        for tab, name in zip("123", ("Why", "Diff", "Outputs")):
            terminal.press(*([key] if tab == "1" else []), tab)
            assert_no_canary(terminal.wait_for(f"[{name}]"))
    terminal.run_all()
    assert_no_canary(terminal.screen())
    assert project.read("out/app") == NEW

    project.write("out/page", f"{NEW}, edited")
    sweep("refresh --yes", "state ls", "state show *", "state show * --json", "stack ls")
    sweep("stack output", "stack output --json", "stack export", "stack export --version 1")
    sweep("stack history", "stack history 1", "state rm keyed --yes", "destroy --yes --json")
