"""Fixtures for tests of the real binary. A test that uses `moto`, `aws`, `postgres`, `sdk` or `tofu`
is marked `plugins` here; any other that needs a provider plugin must say so itself."""

import os
import signal
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

from harness.cloud import Cloud
from harness.moto import Moto
from harness.opentofu import OpenTofu
from harness.postgres import Postgres
from harness.project import Project
from harness.sdk import Sdk
from harness.terminal import Terminal


def pytest_configure() -> None:
    """Under nohup or in the background these are ignored, and so they would be in each belay."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    for item in items:
        if {"moto", "postgres", "sdk", "tofu"} & set(item.fixturenames):
            item.add_marker("plugins")


@pytest.fixture(scope="session")
def schema_cache(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """One XDG_CACHE_HOME for the whole run, since reading a large schema takes seconds."""
    base = tmp_path_factory.getbasetemp()
    return (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"


@pytest.fixture
def project(tmp_path: Path, schema_cache: Path) -> Iterator[Project]:
    project = Project(tmp_path, schema_cache)
    yield project
    if reports := project.sanitizer_reports():
        pytest.fail(reports, pytrace=False)


@pytest.fixture
def terminal(project: Project) -> Iterator[Terminal]:
    with closing(Terminal(project)) as terminal:
        yield terminal


@pytest.fixture
def cloud(project: Project) -> Cloud:
    return Cloud(project)


@pytest.fixture(scope="session")
def moto(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Moto]:
    with closing(Moto(tmp_path_factory.mktemp("moto"))) as server:
        yield server


@pytest.fixture
def aws(moto: Moto, project: Project) -> Moto:
    """An empty account, which `project` deploys to."""
    moto.reset()
    moto.connect(project)
    return moto


@pytest.fixture
def postgres(project: Project) -> Iterator[Postgres]:
    """A new server, which `project` deploys to."""
    with closing(Postgres()) as server:
        project.env |= server.env
        project.use_passphrase()
        yield server


@pytest.fixture
def tofu(tmp_path: Path) -> OpenTofu:
    return OpenTofu(tmp_path / "tofu")


@pytest.fixture
def sdk(project: Project, schema_cache: Path) -> Sdk:
    """Lets `project` be a Node or a Python program."""
    sdk = Sdk(project)
    sdk.start_quickly(schema_cache)
    return sdk
