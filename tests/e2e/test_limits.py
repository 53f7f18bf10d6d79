"""Input past a limit in docs/limits.md is refused by name, within a cap on memory and CPU time.
The sanitizers cannot start under such a cap, so these are marked slow."""

import resource
import subprocess

import pytest
from harness.system import PATIENCE

pytestmark = pytest.mark.slow
MEBIBYTE = 1 << 20
CPU_SECONDS = 20


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (900 * MEBIBYTE,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)


def refusal(project, *args, stdin=subprocess.DEVNULL):
    with project.start(*args, stdin=stdin, preexec_fn=cap) as process:
        message = process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 1, message
    return message


READERS = {
    "Pulumi.yaml": ("preview",),
    "Pulumi.dev.yaml": ("preview",),
    "belay.types.yaml": ("preview",),
    "belay.lock.yaml": ("plugin", "ls"),
    "plan.json": ("up", "--yes", "--plan", "plan.json"),
    "state.json": ("stack", "import", "--yes", "--file", "state.json"),
}


@pytest.mark.parametrize("name", READERS)
def test_a_file_that_is_too_large_or_too_deep(project, name):
    project.resources({})
    with open(project.path / name, "w") as file:
        file.truncate(4096 * MEBIBYTE)
    limit = 512 if name == "plan.json" else 256
    assert f"larger than {limit} MiB" in refusal(project, *READERS[name])
    project.write(name, '{"a": ' + "[" * 1_000_000)
    message = refusal(project, *READERS[name])
    assert "deep" in message or "depth" in message


@pytest.mark.parametrize("name", [name for name in READERS if name.endswith(".yaml")])
def test_aliases_that_multiply(project, name):
    project.resources({})
    lines = [f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 10)}]" for i in range(1, 12)]
    project.write(name, "\n".join(["a0: &a0 x", *lines]))
    assert "alias" in refusal(project, *READERS[name])


@pytest.mark.parametrize(
    "args, limit",
    [
        (("review", "-"), "512 MiB"),
        (("stack", "import", "--yes"), "256 MiB"),
        (("config", "set", "key"), "16 MiB"),
    ],
)
def test_standard_input_that_never_ends(project, args, limit):
    project.resources({})
    with subprocess.Popen(["yes", " " * 999], stdout=subprocess.PIPE) as endless:
        assert limit in refusal(project, *args, stdin=endless.stdout)
        endless.kill()


@pytest.mark.parametrize(
    "step, count, limit",
    [('"${V}${V}"', 60, "128 MiB"), ('["${V}", "${V}"]', 60, "128 MiB"), ('["${V}"]', 300, "150")],
)
def test_a_computed_value_that_grows_without_end(project, step, count, limit):
    lines = [f"  v{i}: " + step.replace("V", f"v{i - 1}") for i in range(1, count + 1)]
    outputs = f"outputs: {{a: '${{v{count}}}'}}"
    project.program("\n".join(["variables:", "  v0: text", *lines, outputs]))
    assert limit in refusal(project, "preview")


def test_another_tools_plan_that_is_too_deep(project):
    project.write("plan.json", '{"a": ' + "[" * 1_000_000)
    assert "200 deep" in refusal(project, "review", "plan.json")


def test_a_passphrase_file_that_never_ends(project):
    project.resources({})
    project.env["PULUMI_CONFIG_PASSPHRASE_FILE"] = "/dev/zero"
    assert "1 MiB" in refusal(project, "config", "set", "--secret", "a", "b")
