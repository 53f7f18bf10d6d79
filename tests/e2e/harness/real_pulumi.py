"""The real Pulumi CLI, in the same folder as belay, with a state of its own."""

import json
import subprocess
from pathlib import Path

from .project import Project
from .results import Json
from .system import PATIENCE, tool

Steps = dict[str, list[str]]
OPS = {"create-replacement": "create", "delete-replaced": "delete", "discard": "forget"}


class Pulumi:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.backend = project.path.parent / "pulumi-state"
        self.backend.mkdir()

    @property
    def path(self) -> Path:
        return self._project.path

    @property
    def env(self) -> dict[str, str]:
        return self._project.env | {
            "PULUMI_BACKEND_URL": f"file://{self.backend}",
            "PULUMI_HOME": f"{self._project.env['HOME']}/.pulumi",
            "PULUMI_SKIP_UPDATE_CHECK": "true",
            "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
        }

    def run(self, *args: str, stdin: str = "") -> str:
        done = subprocess.run(
            [tool("pulumi"), "--non-interactive", *args],
            cwd=self.path,
            env=self.env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        assert done.returncode == 0, f"pulumi {' '.join(args)}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    def up(self) -> None:
        self.run("up", "--yes", "--skip-preview")

    def outputs(self) -> Json:
        return dict(json.loads(self.run("stack", "output", "--json", "--show-secrets")))

    def steps(self) -> Steps:
        """What it would do to each resource, in order, in belay's words."""
        preview = json.loads(self.run("preview", "--json", "--show-replacement-steps"))
        steps: Steps = {}
        for step in preview.get("steps", []):
            if step["op"] not in ("same", "replace", "read"):
                steps.setdefault(step["urn"], []).append(OPS.get(step["op"], step["op"]))
        return steps
