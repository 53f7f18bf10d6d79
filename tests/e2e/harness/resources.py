"""Entries for the `resources` of a YAML program."""

from typing import Any

from .results import Json

COMMAND = "belay:local:Command"


def resource(kind: str, options: Json | None = None, **properties: Any) -> Json:
    return {"type": kind, "properties": properties, "options": options or {}}


def file(path: str, content: Any = "text", **options: Any) -> Json:
    return resource("belay:local:File", options, path=path, content=content)
