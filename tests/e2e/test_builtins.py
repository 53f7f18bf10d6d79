"""The built-in types, through the real binary."""

import hashlib

from harness.resources import file

PROGRAM = """
resources:
  out:
    type: belay:local:Directory
    properties: {path: out, mode: 0750}
  token:
    type: belay:random:String
    properties: {length: 32, secret: true}
  settings:
    type: belay:local:File
    properties:
      path: ${out.path}/etc/app.env
      content: TOKEN=${token.result}
  notes:
    type: belay:local:File
    properties:
      path: ${out.path}/notes
      content: hello
      mode: 0o640
  reload:
    type: belay:local:Command
    properties:
      create: printf + >> log; echo ready
      delete: printf - >> log
      triggers: ["${notes.sha256}"]
outputs:
  token: ${token.result}
  hash: ${notes.sha256}
  said: ${reload.stdout}
"""


def mode(project, name):
    return (project.path / name).stat().st_mode & 0o7777


def deploy(project):
    project.use_passphrase()
    project.program(PROGRAM)
    return project.up()


def test_every_type_converges_and_is_destroyed(project):
    run = deploy(project)
    outputs = project.outputs()
    assert project.read("out/etc/app.env") == f"TOKEN={outputs['token']}"
    assert outputs["hash"] == hashlib.sha256(b"hello").hexdigest()
    assert outputs["said"] == "ready"
    modes = [mode(project, name) for name in ("out", "out/notes", "out/etc/app.env")]
    assert modes == [0o750, 0o640, 0o600]
    assert outputs["token"] not in f"{run} {project.deployment()}"
    assert project.plan().changes == {}

    project.destroy()
    assert not (project.path / "out").exists()
    assert project.read("log") == "+-"


def test_drift_is_repaired_without_rerunning_what_depends_on_it(project):
    deploy(project)
    (project.path / "out/notes").write_bytes(b"\xff\0")
    project.write("out/etc/app.env", "TOKEN=changed-by-hand")
    plan = project.plan()
    assert plan.changes == {"notes": "update", "settings": "update"}
    assert "changed-by-hand" not in str(plan)

    project.up()
    assert project.read("out/notes") == "hello"
    assert project.read("log") == "+"


def test_respelling_a_path_replaces_nothing(project):
    deploy(project)
    project.edit("Pulumi.yaml", "path: out,", "path: ./out/,")
    assert set(project.plan().changes.values()) == {"update"}
    project.up()
    assert project.plan().changes == {}


def test_an_existing_file_is_refused_until_it_is_imported(project):
    project.write("mine", "kept")
    project.resources({"file": file("mine", "kept")})
    assert "already exists" in str(project.up(status=1))
    project.resources({"file": file("mine", "kept", **{"import": "mine"})})
    assert project.up().steps() == ["import:file"]
    assert project.plan().changes == {}
