"""A project folder, and the belay commands that run in it."""

import json
import shutil
import subprocess
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from .system import PATIENCE, ROOT, belay_binary, clean_environment

Json = dict[str, Any]
SANITIZER_STATUS = 99


class Plan(Json):
    """What `preview --json` prints."""

    def resource(self, name: str) -> Json:
        matches: list[Json] = [row for row in self["resources"] if row["name"] == name]
        assert len(matches) == 1, f"{len(matches)} resources are named {name}"
        return matches[0]

    @property
    def changes(self) -> dict[str, str]:
        """The action of each resource that does not stay the same."""
        return {row["name"]: row["action"] for row in self["resources"] if row["action"] != "same"}

    @property
    def steps(self) -> list[str]:
        """Each step as "op:name", in an order in which they can run."""
        return [f"{step['op']}:{step['name']}" for step in self["steps"]]

    def forcing(self, name: str) -> set[str]:
        diff = self.resource(name).get("diff", [])
        return {change["path"] for change in diff if change.get("forcesReplace")}

    def why(self, name: str) -> list[tuple[str, str | None, str]]:
        """The chain to the nearest root: each link's resource, path and cause."""
        chain = self.resource(name)["why"]
        return [(link["name"], link.get("path"), link["cause"]) for link in chain]

    def hazards(self, kind: str) -> list[Json]:
        return [hazard for hazard in self["hazards"] if hazard["kind"] == kind]


class Run(list[Json]):
    """The events that `up --json` prints."""

    @property
    def plan(self) -> Plan:
        return Plan(self.events("plan")[0]["plan"])

    def events(self, kind: str) -> list[Json]:
        return [event for event in self if event["event"] == kind]

    @property
    def messages(self) -> str:
        return "\n".join(event["message"] for event in self if event.get("message"))

    def steps(self, status: str = "done") -> list[str]:
        """Each step that reached `status`, as "op:name", in the order in which they did."""
        return [f"{e['op']}:{e['name']}" for e in self.events("step") if e["status"] == status]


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

    def plan(self, *args: str, status: int | None = 0) -> Plan:
        return Plan(json.loads(self.run("preview", "--json", *args, status=status).stdout))

    def text(self, *args: str, status: int | None = 0) -> str:
        """All that a command prints, on one line, so that wrapping does not matter."""
        result = self.run(*args, status=status)
        return " ".join((result.stdout + result.stderr).split())

    def up(self, *args: str, status: int | None = 0) -> Run:
        return self._apply("up", args, status)

    def destroy(self, *args: str, status: int | None = 0) -> Run:
        return self._apply("destroy", args, status)

    def refresh(self, *args: str, status: int | None = 0) -> Run:
        return self._apply("refresh", args, status)

    def outputs(self) -> Json:
        return dict(json.loads(self.run("stack", "output", "--json", "--show-secrets").stdout))

    def deployment(self) -> Json:
        """The state, in Pulumi's format."""
        return dict(json.loads(self.run("stack", "export").stdout)["deployment"])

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
