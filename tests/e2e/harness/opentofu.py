"""OpenTofu, with the same provider binaries as belay and no registry."""

import json
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .moto import PROVIDER_CONFIG
from .system import clean_environment, tool

ACTIONS = {
    ("no-op",): "same",
    ("create",): "create",
    ("update",): "update",
    ("delete",): "delete",
    ("delete", "create"): "replace",
}


def as_module(resources: Mapping[str, Any]) -> dict[str, Any]:
    """Translates belay resources that have only a type, properties and plain references."""

    def address(match: re.Match[str]) -> str:
        return f"${{{resources[match[1]]['type']}.{match[1]}."

    module: dict[str, Any] = {"resource": {}}
    for name, entry in resources.items():
        properties = re.sub(r"\$\{(\w+)\.", address, json.dumps(entry["properties"]))
        module["resource"].setdefault(entry["type"], {})[name] = json.loads(properties)
        if entry["type"].startswith("aws_"):
            module["provider"] = {"aws": PROVIDER_CONFIG}
    return module


def module_text(module: Mapping[str, Any]) -> str:
    """In OpenTofu's JSON syntax, with the providers that it requires."""
    names = {kind.partition("_")[0] for kind in module["resource"]}
    required = {name: {"source": f"registry.terraform.io/hashicorp/{name}"} for name in names}
    return json.dumps({"terraform": {"required_providers": required}, **module}, indent=1)


class OpenTofu:
    """Lives in `root`/module, with a home of its own. Change `env` freely."""

    def __init__(self, root: Path) -> None:
        self.path = root / "module"
        self.path.mkdir(parents=True)
        self.env = clean_environment(root / "home")
        mirrors = "".join(
            f"  filesystem_mirror {{ path = {json.dumps(folder)} }}\n"
            for folder in self.env["BELAY_PLUGIN_PATH"].split(":")
        )
        settings = root / "tofurc"
        settings.write_text(f"provider_installation {{\n{mirrors}}}\n")
        self.env["TF_CLI_CONFIG_FILE"] = str(settings)

    def configure(self, module: Mapping[str, Any]) -> None:
        """Writes a module. Later ones must use the same providers."""
        (self.path / "main.tf.json").write_text(module_text(module))
        if not (self.path / ".terraform").exists():
            self.run("init")

    def run(self, *args: str) -> str:
        result = subprocess.run(
            [tool("tofu"), *args],
            cwd=self.path,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, f"tofu {' '.join(args)}\n{result.stdout}\n{result.stderr}"
        return result.stdout

    def apply(self) -> None:
        self.run("apply", "-auto-approve")

    def plan(self) -> dict[str, Any]:
        self.run("plan", "-out=saved.plan")
        return dict(json.loads(self.run("show", "-json", "saved.plan")))

    def verdicts(self) -> dict[str, tuple[str, set[str]]]:
        """By name, each resource's action in belay's words, and the properties that force it."""
        return {
            row["name"]: (
                ACTIONS[tuple(row["change"]["actions"])],
                {path[0] for path in row["change"].get("replace_paths", [])},
            )
            for row in self.plan()["resource_changes"]
        }
