"""A real PostgreSQL server on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from .system import free_port, tool, wait_until

PASSWORD = "superuser-password"
# The server refuses to run as root, but its files are in root's home. So it runs as `nobody`,
# and keeps only root's access to files.
AS_NOBODY = """setpriv --reuid=nobody --regid=nogroup --clear-groups --securebits=+no_setuid_fixup
    --inh-caps=+dac_override --ambient-caps=+dac_override""".split()


class Postgres:
    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="belay-postgres-"))
        (self._folder / "password").write_text(PASSWORD)
        account = []
        if os.geteuid() == 0:
            account = AS_NOBODY
            shutil.chown(self._folder, "nobody")
        initdb = "-D data -U postgres -A scram-sha-256 --pwfile=password --no-sync".split()
        env = {"LANG": "C.UTF-8"}
        subprocess.check_output([*account, tool("initdb"), *initdb], cwd=self._folder, env=env)
        port = str(free_port())  # Only now, since another test may take it in the meantime.
        self.env = {
            "PGHOST": "127.0.0.1",
            "PGPORT": port,
            "PGUSER": "postgres",
            "PGPASSWORD": PASSWORD,
            "PGSSLMODE": "disable",
        }
        server = ["-D", "data", "-F", "-h", "127.0.0.1", "-p", port, "-k", ""]
        log = self._folder / "log"
        with log.open("w") as output:
            self._process = subprocess.Popen(
                [*account, tool("postgres"), *server], cwd=self._folder, env=env, stderr=output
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
