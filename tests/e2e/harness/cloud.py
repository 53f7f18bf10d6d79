"""A strict cloud in the project's folder, whose objects are Commands. It logs each call, refuses a
duplicate key and overlapping calls, and can hold or fail any call."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .project import Project
from .resources import COMMAND, resource
from .results import Json
from .system import wait_until


def thing(name: str, forcing: Any = None, key: Any = None, **rest: Any) -> Json:
    """A change to `forcing` replaces it. `key` and the keywords in capitals, its settings,
    change in place. Other keywords are resource options. Its `stdout` is its id."""
    settings = {f"SET_{word}": value for word, value in rest.items() if word.isupper()}
    properties: Json = {op: f"sh cloud.sh {op} {name}" for op in ("create", "update", "delete")}
    properties["environment"] = settings | ({} if key is None else {"KEY": str(key)})
    if forcing is not None:
        properties["triggers"] = [forcing]
    options = {word: value for word, value in rest.items() if not word.isupper()}
    return resource(COMMAND, options, **properties)


class Cloud:
    """A call is named as in "create db"."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._root = project.path / "cloud"
        for folder in ("objects", "keys", "busy", "held", "waiting", "broken"):
            (self._root / folder).mkdir(parents=True)
        (self._root / "calls").touch()
        shutil.copy(Path(__file__).with_suffix(".sh"), project.path)
        self.describe()

    def describe(self, **facts: Any) -> None:
        """Tells belay of the key, and of other facts about the type."""
        self._project.write("belay.types.yaml", {COMMAND: {"unique": "environment.KEY", **facts}})

    def deploy(self, **resources: Json) -> None:
        """Sets the scene. Its calls are not logged."""
        self._project.resources(resources)
        self._project.up()
        self.calls()

    def calls(self) -> list[str]:
        """Those that have succeeded since this was last asked."""
        log = self._root / "calls"
        calls = log.read_text().splitlines()
        log.write_text("")
        return calls

    def names(self) -> list[str]:
        """A name for each object that exists."""
        return sorted(path.name.rpartition("-")[0] for path in self._root.glob("objects/*"))

    def settings(self, name: str) -> dict[str, str]:
        [path] = self._root.glob(f"objects/{name}-[0-9]*")
        return dict(line.removeprefix("SET_").split("=", 1) for line in path.read_text().split())

    @contextmanager
    def broken(self, *calls: str) -> Iterator[None]:
        yield from self._mark("broken", calls)

    @contextmanager
    def held(self, *calls: str) -> Iterator[None]:
        yield from self._mark("held", calls)

    def wait_for(self, *calls: str) -> None:
        """Until these held calls are under way."""
        paths = [self._root / "waiting" / call for call in calls]
        wait_until(lambda: all(map(Path.exists, paths)), lambda: f"{calls} never began", 30)

    def _mark(self, folder: str, calls: tuple[str, ...]) -> Iterator[None]:
        for call in calls:
            (self._root / folder / call).touch()
        try:
            yield
        finally:
            for call in calls:
                (self._root / folder / call).unlink()
