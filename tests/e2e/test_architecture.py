"""Holds the code to the table of folders in docs/architecture.md."""

import re

import pytest
from harness.system import ROOT

ROWS = re.findall(
    r"^\| `(src/\w+|ui)` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.M
)
FOLDERS = [folder for folder, _ in ROWS]


def test_the_table_has_every_folder_and_its_headers_exist():
    assert set(FOLDERS) == {f"src/{path.name}" for path in (ROOT / "src").iterdir()} | {"ui"}
    for folder, starts in ROWS:
        for header in re.findall(r"`(.+?)`", starts):
            assert (ROOT / folder / header).exists()


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_includes_only_those_above_it(folder):
    allowed = {name.removeprefix("src/") for name in FOLDERS[: FOLDERS.index(folder) + 1]}
    for source in (ROOT / folder).rglob("*.[ch]"):
        text = source.read_text()
        assert set(re.findall(r'^#include "(\w+)/', text, re.M)) <= allowed, source
        assert folder == "ui" or "curses.h" not in text, source
