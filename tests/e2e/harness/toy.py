"""Installs toy_plugin.py where Pulumi keeps its plugins, and looks at what it has done."""

import json
from pathlib import Path

from .project import Project
from .resources import resource
from .results import Json
from .sdk import sdk_folder


def box(options: Json | None = None, **properties: object) -> Json:
    return resource("toy:store:Box", options, **properties)


class Toy:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.plugins = Path(project.env["HOME"]) / ".pulumi" / "plugins"
        self.program = self.install("1.0.0")
        project.use_passphrase()

    def install(self, version: str, package: str = "toy") -> Path:
        program = self.plugins / f"resource-{package}-v{version}" / f"pulumi-resource-{package}"
        program.parent.mkdir(parents=True)
        source = Path(__file__).with_name("toy_plugin.py")
        python = f"{sdk_folder()}/venv/bin/python"
        program.write_text(f'#!/bin/sh\nexec "{python}" -I "{source}" {package} "$@"\n')
        program.chmod(0o755)
        return program

    def boxes(self) -> dict[str, Json]:
        files = (self._project.path / "boxes").glob("*.json")
        return {file.stem: json.loads(file.read_text()) for file in files}

    def take_calls(self) -> list[str]:
        """The changes since this was last asked, as "create NAME"."""
        log = self._project.path / "calls.log"
        calls = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return calls
