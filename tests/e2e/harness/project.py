"""A project folder, and the belay commands that run in it."""

import json
import shutil
import subprocess
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from .results import Json, Plan, Run
from .system import PATIENCE, ROOT, belay_binary, clean_environment

SANITIZER_STATUS = 99


class Project:
    """Lives in `root`/project, with a home of its own. Change `env` freely."""

    def __init__(self, root: Path, cache: Path | None = None) -> None:
        self.path = root / "project"
        self.path.mkdir(parents=True)
        self._reports = root / "sanitizer"
        self.env = clean_environment(root / "home")
        if cache:
            self.env["XDG_CACHE_HOME"] = str(cache)
        options = f"exitcode={SANITIZER_STATUS}:log_path={self._reports}:print_stacktrace=1"
        self.env |= {"ASAN_OPTIONS": options, "UBSAN_OPTIONS": options, "G_SLICE": "always-malloc"}
        self.env["G_DEBUG"] = "fatal-criticals"

    def use_passphrase(self, passphrase: str = "correct horse") -> None:
        """Runs with plugins or secrets need one."""
        self.env["PULUMI_CONFIG_PASSPHRASE"] = passphrase

    def write(self, name: str, content: str | Mapping[str, Any]) -> None:
        """Writes text, dedented, or a mapping as YAML."""
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_text(textwrap.dedent(content).lstrip("\n"))
        else:
            path.write_text(yaml.safe_dump(json.loads(json.dumps(content)), sort_keys=False))

    def put_on_path(self, name: str, script: str) -> None:
        """Writes a program, which is found before any other of its name."""
        self.write(name, script)
        (self.path / name).chmod(0o755)
        self.env["PATH"] = f"{self.path}:{self.env['PATH']}"

    def read(self, name: str) -> str:
        return (self.path / name).read_text()

    def edit(self, name: str, old: str, new: str) -> None:
        text = self.read(name)
        assert old in text, f"{name} lacks {old!r}"
        (self.path / name).write_text(text.replace(old, new))

    def program(self, program: str | Mapping[str, Any]) -> None:
        """Writes Pulumi.yaml. Unless it has a runtime, it is the YAML project "test"."""
        if not isinstance(program, str):
            self.write("Pulumi.yaml", {"name": "test", "runtime": "yaml", **program})
            return
        text = textwrap.dedent(program).lstrip("\n")
        header = "" if "runtime:" in text else "name: test\nruntime: yaml\n"
        self.write("Pulumi.yaml", header + text)

    def resources(self, resources: Mapping[str, Any]) -> None:
        self.program({"resources": resources})

    def copy_example(self, name: str) -> None:
        shutil.copytree(
            ROOT / "examples" / name,
            self.path,
            dirs_exist_ok=True,
            ignore=shutil.ignore_patterns(".belay"),
        )

    def start(self, *args: str, **options: Any) -> "subprocess.Popen[str]":
        """Starts belay with no terminal, and with pipes unless `options` say otherwise."""
        pipes: Json = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [belay_binary(), *args],
            cwd=self.path,
            env=self.env,
            text=True,
            start_new_session=True,
            **(pipes | options),
        )

    def run(
        self, *args: str, status: int | None = 0, stdin: str = ""
    ) -> "subprocess.CompletedProcess[str]":
        """Runs belay, which must exit with `status`; None allows any but a crash."""
        with self.start(*args) as process:
            try:
                stdout, stderr = process.communicate(stdin, timeout=PATIENCE)
            finally:
                process.kill()
        code = process.returncode
        assert code in ((0, 1, 2, 3) if status is None else (status,)), (
            f"belay {' '.join(args)} exited with {code}\n"
            f"{stdout[-4000:]}\n{stderr}\n{self.sanitizer_reports()}"
        )
        return subprocess.CompletedProcess(args, code, stdout, stderr)

    def json(self, *args: str, status: int | None = 0) -> Any:
        """What a command prints, which must be JSON."""
        return json.loads(self.run(*args, status=status).stdout)

    def plan(self, *args: str, status: int | None = 0) -> Plan:
        return Plan(self.json("preview", "--json", *args, status=status))

    def text(self, *args: str, status: int | None = 0) -> str:
        """All that a command prints, on one line, so that wrapping does not matter."""
        result = self.run(*args, status=status)
        return " ".join((result.stdout + result.stderr).split())

    def complaints(self, *args: str, status: int = 1) -> str:
        """What a preview that fails prints on standard error."""
        return self.run("preview", "--plain", *args, status=status).stderr

    def up(self, *args: str, status: int | None = 0) -> Run:
        return self._apply("up", args, status)

    def destroy(self, *args: str, status: int | None = 0) -> Run:
        return self._apply("destroy", args, status)

    def refresh(self, *args: str, status: int | None = 0) -> Run:
        return self._apply("refresh", args, status)

    def outputs(self) -> Json:
        return dict(self.json("stack", "output", "--json", "--show-secrets"))

    def history(self) -> list[Json]:
        """The runs, newest first."""
        return list(self.json("stack", "history", "--json"))

    def deployment(self) -> Json:
        """The state, in Pulumi's format."""
        return dict(self.json("stack", "export")["deployment"])

    def state(self) -> dict[str, Json]:
        """The stored resources by name, without the stack and its providers."""
        return {
            entry["urn"].split("::", 3)[3]: entry
            for entry in self.deployment().get("resources") or []
            if not entry["type"].startswith("pulumi:")
        }

    def sanitizer_reports(self) -> str:
        return "".join(path.read_text() for path in self._reports.parent.glob("sanitizer.*"))

    def _apply(self, command: str, args: tuple[str, ...], status: int | None) -> Run:
        output = self.run(command, "--yes", "--json", *args, status=status).stdout
        return Run(json.loads(line) for line in output.splitlines())
