"""Programs written with the real Pulumi SDKs, which tests/setup/sdks installs."""

import os
import textwrap
from pathlib import Path
from typing import Any

from .project import Project

# Each is one line, so that line N of a test's program is line N + 1 of its file.
NODE_PRELUDE = 'const {pulumi, config, File, Random, Command, Patch} = require("./kinds");\n'
PYTHON_PRELUDE = "from kinds import *\n"

NODE_KINDS = """
    const pulumi = require("@pulumi/pulumi");
    const kind = (type, output) => class extends pulumi.CustomResource {
        constructor(name, inputs, options) {
            super(type, name, {[output]: undefined, ...inputs}, options);
        }
    };
    module.exports = {
        pulumi,
        config: new pulumi.Config(),
        File: kind("belay:local:File", "sha256"),
        Random: kind("belay:random:String", "result"),
        Command: kind("belay:local:Command", "stdout"),
        Patch: kind("belay:index:Patch", "outputs"),
    };
"""
PYTHON_KINDS = """
    import pulumi

    def kind(token, output):
        class Kind(pulumi.CustomResource):
            def __init__(self, name, inputs, options=None):
                super().__init__(token, name, {output: None, **inputs}, options)
        return Kind

    config = pulumi.Config()
    File = kind("belay:local:File", "sha256")
    Random = kind("belay:random:String", "result")
    Command = kind("belay:local:Command", "stdout")
    Patch = kind("belay:index:Patch", "outputs")
"""


def sdk_folder() -> Path:
    folder = os.environ.get("BELAY_SDKS")
    if not folder:
        raise FileNotFoundError("BELAY_SDKS is not set; `make test` installs the SDKs and sets it")
    return Path(folder)


class Sdk:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.folder = sdk_folder()
        (project.path.parent / "node_modules").symlink_to(self.folder / "node_modules")
        project.env["PATH"] = f"{self.folder}/node/bin:{project.env['PATH']}"

    def start_quickly(self, cache: Path) -> None:
        """Node keeps what it has compiled, and checks no types."""
        self._project.env["NODE_COMPILE_CACHE"] = str(cache / "node")
        self._project.env["PULUMI_NODEJS_TRANSPILE_ONLY"] = "true"

    def node(self, program: str) -> None:
        self._settings("nodejs", typescript=False)
        self._project.write("package.json", "{}")
        self._project.write("kinds.js", NODE_KINDS)
        self._project.write("index.js", NODE_PRELUDE + textwrap.dedent(program).lstrip("\n"))

    def python(self, program: str) -> None:
        self._settings("python", virtualenv=str(self.folder / "venv"))
        self._project.write("kinds.py", PYTHON_KINDS)
        self._project.write("__main__.py", PYTHON_PRELUDE + textwrap.dedent(program).lstrip("\n"))

    def either(self, language: str, **programs: str) -> None:
        """Writes the one of `node` and `python` that `language` names."""
        getattr(self, language)(programs[language])

    def _settings(self, runtime: str, **options: Any) -> None:
        self._project.program({"runtime": {"name": runtime, "options": options}})
