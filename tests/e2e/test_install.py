"""belay as it is installed: the package, the man page, the help and the completions."""

import re
import shlex
import subprocess

import pytest
from harness.resources import file
from harness.system import ROOT, belay_binary, tool


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def candidates(project, *words):
    return [line.split("\t")[0] for line in project.run("__complete", *words).stdout.splitlines()]


@pytest.fixture
def prefix(project, tmp_path):
    prefix = tmp_path / "a prefix"
    output(ROOT / "src/packaging/install", belay_binary(), prefix, env=project.env)
    project.env["PATH"] = f"{prefix}/bin:{project.env['PATH']}"
    return prefix


@pytest.mark.slow
def test_every_command_has_examples_and_a_place_in_the_man_page(project, prefix):
    page = prefix / "share/man/man1/belay.1"
    manual = output(tool("groff"), "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", page)
    commands = [
        [word, *below]
        for word in candidates(project, "")
        for below in [[name] for name in candidates(project, word, "")] or [[]]
    ]
    assert ["up"] in commands and ["plugin", "install"] in commands
    for command in commands:
        text = project.run(*command, "--help").stdout
        examples = text.partition("Examples:")[2].strip().splitlines()
        assert examples, command
        heading = rf"^   belay {' '.join(command)}\b.*\n"
        section = re.search(heading + r"((?:(?: {4}.*)?\n)+)", manual, re.M)
        assert all(example.strip() in section[1] for example in examples)


@pytest.mark.slow
def test_the_debian_package_deploys_outside_the_checkout(project, tmp_path):
    package = subprocess.check_output([ROOT / "src/packaging/deb", belay_binary(), tmp_path], text=True)
    output("dpkg-deb", "--extract", package.strip(), tmp_path / "root")
    fields = output("dpkg-deb", "--field", package.strip())
    belay = tmp_path / "root/usr/bin/belay"
    assert f"Version: {output(belay, '--version').split()[1]}\n" in fields
    assert re.search("Depends: .*libsqlite3.*libcurl4", fields)

    project.resources({"note": file("note.txt", "hello")})
    output(belay, "up", "--yes", cwd=project.path, env=project.env)
    assert project.read("note.txt") == "hello"


def test_completion_follows_the_command_line(project):
    assert candidates(project, "st") == ["stack", "state"]
    assert candidates(project, "-s", "prod", "plugin", "") == ["ls", "install"]
    assert candidates(project, "plugin", "install", "--u") == ["--upgrade"]
    assert candidates(project, "-C", "") == candidates(project, "nonsense", "") == []


SHELLS = {
    "bash": ("--norc", "source {}/bash-completion/completions/belay"),
    "zsh": ("-f", "fpath+=({}/zsh/site-functions); autoload compinit; compinit -u -D"),
    "fish": ("--no-config", "source {}/fish/vendor_completions.d/belay.fish"),
}


@pytest.mark.slow
@pytest.mark.parametrize("shell", SHELLS)
def test_a_shell_completes_commands_flags_and_files(project, prefix, terminal, shell):
    flag, setup = SHELLS[shell]
    project.write("saved-plan.json", "{}")
    project.write("setup", setup.format(shlex.quote(f"{prefix}/share")) + "\necho ready\n")
    terminal.start_command(tool(shell), flag)
    terminal.type("source ./setup\r")
    terminal.wait_for("ready")
    for typed, whole in (
        ("belay plug\t", "belay plugin"),
        ("ins\t", "belay plugin install"),
        ("--upg\t", "belay plugin install --upgrade"),
        ("\x15belay up --plan sav\t", "belay up --plan saved-plan.json"),
    ):
        terminal.type(typed)
        terminal.wait_for(whole)
