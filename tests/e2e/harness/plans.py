"""Plans of other tools: the recorded ones, and small made-up ones."""

import gzip
import json
import shlex
from pathlib import Path
from typing import Any

from .project import Project
from .results import Json, Plan

FOLDER = Path(__file__).parent.parent / "plans"


def recorded(name: str) -> str:
    """`name` is a folder and a file without its extensions, such as tofu/noop."""
    return gzip.decompress((FOLDER / f"{name}.json.gz").read_bytes()).decode()


def change(address: str, actions: str, before: Any = None, after: Any = None, **more: Any) -> Json:
    """An entry of resource_changes. `actions` has spaces between them."""
    fields = {"actions": actions.split(), "before": before, "after": after, **more}
    return {"address": address, "mode": "managed", "type": address.split(".")[0], "change": fields}


def tofu_plan(*changes: Json, **more: Any) -> str:
    head = {"format_version": "1.2", "terraform_version": "1.11.5"}
    return json.dumps({**head, "resource_changes": changes, **more})


def review(project: Project, plan: str, *args: str, status: int | None = 0) -> Plan:
    return Plan(json.loads(review_text(project, plan, "--json", *args, status=status)))


def review_text(project: Project, plan: str, *args: str, status: int | None = 0) -> str:
    return project.run("review", "-", *args, stdin=plan, status=status).stdout


def command_in(text: str) -> list[str]:
    """The words of the other tool's command that a review's text gives."""
    return shlex.split(text.partition("To run it:\n")[2].splitlines()[0])
