"""A real PostgreSQL server on loopback."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from .system import free_port, tool, wait_until

PASSWORD = "superuser-password"


class Postgres:
    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="belay-postgres-"))
        port = str(free_port())
        self.env = {
            "PGHOST": "127.0.0.1",
            "PGPORT": port,
            "PGUSER": "postgres",
            "PGPASSWORD": PASSWORD,
            "PGSSLMODE": "disable",
        }
        (self._folder / "password").write_text(PASSWORD)
        programs, account = self._prepare_account()
        options = {"cwd": self._folder, "env": {"LANG": "C.UTF-8"}, **account}
        initdb = ["-D", "data", "-U", "postgres", "-A", "scram-sha-256", "--pwfile=password", "-N"]
        subprocess.check_output([programs / "initdb", *initdb], **options)
        log = self._folder / "log"
        with log.open("w") as output:
            server = ["-D", "data", "-F", "-h", "127.0.0.1", "-p", port, "-k", ""]
            self._process = subprocess.Popen(
                [programs / "postgres", *server], stderr=output, **options
            )
        wait_until(lambda: "ready to accept connections" in log.read_text(), log.read_text)

    def query(self, sql: str, database: str = "postgres", **env: str) -> list[str]:
        """The rows, with | between columns. `env` can name another PGUSER and PGPASSWORD."""
        command = [tool("psql"), "-XAtq", "-v", "ON_ERROR_STOP=1", "-d", database, "-c", sql]
        return subprocess.check_output(command, env=self.env | env, text=True).splitlines()

    def close(self) -> None:
        self._process.send_signal(signal.SIGINT)
        self._process.wait()
        shutil.rmtree(self._folder)

    def _prepare_account(self) -> tuple[Path, dict[str, Any]]:
        """Returns the folder of the server's programs, and whom to run them as."""
        programs = Path(tool("initdb")).resolve().parent
        if os.geteuid() != 0:
            return programs, {}
        # The server refuses to run as root, and `nobody` cannot enter root's home, where the
        # tools are. So it runs from a copy.
        copy = self._folder / "server"
        shutil.copytree(programs.parent / "share", copy / "share", ignore=_not_the_servers)
        for name in ("initdb", "postgres"):
            _copy_with_libraries(programs / name, programs.parent, copy)
        for name in ("plpgsql.so", "dict_snowball.so"):
            _copy_with_libraries(programs.parent / "lib" / name, programs.parent, copy)
        nobody = pwd.getpwnam("nobody")
        os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
        return copy / "bin", {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _not_the_servers(folder: str, names: list[str]) -> set[str]:
    return {"doc", "icu", "locale", "man", "terminfo"} & set(names)


def _copy_with_libraries(program: Path, prefix: Path, copy: Path) -> None:
    needed = subprocess.check_output(["ldd", program], text=True).split()
    for path in [program, *(Path(os.path.normpath(word)) for word in needed)]:
        if path.is_relative_to(prefix):
            target = copy / path.relative_to(prefix)
            target.parent.mkdir(exist_ok=True)
            shutil.copy(path, target)
