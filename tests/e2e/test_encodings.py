"""Files as Windows saves them give the clean file's result, or a message that names the cause."""

import pytest
from harness.resources import file

NOTE = file("note.txt", "café ✅")


def save_again(project, name, encoding):
    text = "\ufeff" + project.read(name).replace("\n", "\r\n")
    (project.path / name).write_bytes(text.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_plan_and_an_export_with_a_byte_order_mark_and_crlf(project, encoding):
    project.resources({"note": NOTE})
    project.run("preview", "--save-plan", "plan.json")
    save_again(project, "plan.json", encoding)
    assert project.up("--plan", "plan.json").steps() == ["create:note"]

    project.run("stack", "export", "--file", "state.json")
    save_again(project, "state.json", encoding)
    project.run("state", "rm", "note", "--yes")
    project.run("stack", "import", "--yes", "--file", "state.json")
    assert project.state()["note"]["inputs"]["content"] == "café ✅"


def test_a_passphrase_file_never_gives_another_passphrase_than_it_shows(project):
    project.resources({})
    file = project.path / "passphrase"
    project.env["PULUMI_CONFIG_PASSPHRASE_FILE"] = str(file)
    for content, cause in (
        ("horse".encode("utf-16"), "UTF-16"),
        ("horse".encode("utf-8-sig"), "byte order mark"),
        (b"\n", "is empty"),
    ):
        file.write_bytes(content)
        assert cause in project.run("config", "set", "--secret", "key", "x", status=1).stderr

    file.write_bytes("hörse\r\n".encode())
    project.run("config", "set", "--secret", "key", "x")
    project.use_passphrase("hörse")
    assert project.run("config", "get", "key").stdout == "x\n"


def pipe(project, content, *args):
    with project.start(*args) as process:
        process.stdin.buffer.write(content)
        return process.communicate()[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_piped_value_loses_its_byte_order_mark(project, encoding):
    project.resources({})
    pipe(project, "café\r\n".encode(encoding), "config", "set", "key")
    assert project.run("config", "get", "key").stdout == "café\n"


def test_a_new_passphrase_is_never_another_than_its_file_shows(project):
    project.resources({})
    project.use_passphrase("old")
    project.run("config", "set", "--secret", "key", "x")
    before = project.read("Pulumi.dev.yaml")
    for encoding in "utf-8-sig", "utf-16":
        complaint = pipe(project, "new\r\n".encode(encoding), "stack", "change-passphrase")
        assert "byte order mark" in complaint
    assert project.read("Pulumi.dev.yaml") == before
