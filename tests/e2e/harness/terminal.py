"""A real terminal: a tmux server of its own, with one pane."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from .project import SANITIZER_STATUS, Project
from .system import belay_binary, is_running, tool, wait_for_rest, wait_until

CONFIGURATION = """
set -g default-terminal tmux-256color
set -g escape-time 0
set -g remain-on-exit on
set -gq remain-on-exit-format ''
set -g status off
"""
TIMEOUT = 60.0
SIZE = (120, 40)  # Columns by rows


class Terminal:
    """Runs commands in the project's folder and environment, one after another."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._folder: Path | None = None

    def start(self, *args: str, size: tuple[int, int] = SIZE) -> None:
        """Starts belay."""
        self.start_command(str(belay_binary()), *args, size=size)

    def start_command(self, *command: str, size: tuple[int, int] = SIZE) -> None:
        self.close()
        # A socket's path must be short, which a test's own folder is not.
        self._folder = Path(tempfile.mkdtemp(prefix="belay-tmux-"))
        configuration = self._folder / "tmux.conf"
        configuration.write_text(CONFIGURATION)
        geometry = ["-x", str(size[0]), "-y", str(size[1])]
        self.tmux("-f", str(configuration), "new-session", "-d", *geometry, "env", *command)

    def tmux(self, *args: str) -> str:
        assert self._folder, "the terminal has not been started"
        return subprocess.check_output(
            [tool("tmux"), "-u", "-S", self._folder / "socket", *args],
            cwd=self._project.path,
            env=self._project.env,
            text=True,
            timeout=TIMEOUT,
        )

    def press(self, *keys: str) -> None:
        """Keys by tmux's names: j, Enter, Escape, Tab, C-c, Down."""
        self.tmux("send-keys", "--", *keys)

    def type(self, text: str) -> None:
        self.tmux("send-keys", "-l", "--", text)

    def review(self, *args: str, size: tuple[int, int] = SIZE) -> str:
        """Starts `belay up`, and returns the screen once it has its plan."""
        self.start("up", *args, size=size)
        return self.wait_for("planned in")

    def select(self, name: str) -> None:
        self.type(f"/{name}")
        self.press("Enter")

    def run_all(self) -> None:
        """Confirms the plan under review, and quits once it has run."""
        self.press("X", "y")
        self.finish()

    def finish(self) -> None:
        """Quits once the run is done."""
        self.wait_for("Done")
        self.press("q")
        assert self.wait_exit() == 0

    def resize(self, columns: int, rows: int) -> None:
        self.tmux("resize-window", "-x", str(columns), "-y", str(rows))

    def screen(self) -> str:
        return self.tmux("capture-pane", "-p")

    def capture(self) -> str:
        """The screen with its colours, as tests/screenshots/render.py takes it."""
        return self.tmux("capture-pane", "-p", "-e", "-N")

    def variable(self, name: str) -> str:
        """One of tmux's formats, such as pane_pid or alternate_on."""
        return self.tmux("display-message", "-p", f"#{{{name}}}").strip()

    def wait_until(self, condition: Callable[[str], object], what: str = "a condition") -> str:
        """Returns the first screen that meets `condition`."""
        return wait_until(
            lambda: screen if condition(screen := self.screen()) else None,
            lambda: f"waited in vain for {what}:\n{self.screen()}",
            TIMEOUT,
        )

    def wait_for(self, *texts: str | re.Pattern[str]) -> str:
        """Returns the first screen that shows all of `texts`."""
        patterns = [re.escape(text) if isinstance(text, str) else text for text in texts]
        return self.wait_until(
            lambda screen: all(re.search(pattern, screen) for pattern in patterns), repr(texts)
        )

    def wait_gone(self, text: str) -> str:
        return self.wait_until(lambda screen: text not in screen, f"{text!r} to go")

    def wait_exit(self) -> int:
        """The exit status, or minus the signal that ended the command."""
        self.wait_until(lambda _: self._ending(), "the command to end")
        return int(self._ending())

    def hang_up(self) -> None:
        """As when the terminal is lost. Returns once the command has taken that in."""
        server, command = int(self.variable("pid")), int(self.variable("pane_pid"))
        self.close()
        wait_until(lambda: not is_running(server), lambda: "the terminal is still there")
        wait_for_rest(command)

    def close(self) -> None:
        if not self._folder:
            return
        ending, screen = self._ending(), self.screen()
        self.tmux("kill-server")
        shutil.rmtree(self._folder)
        self._folder = None
        assert ending != str(SANITIZER_STATUS), f"a sanitizer stopped belay:\n{screen}"

    def _ending(self) -> str:
        self.tmux("run-shell", "-b", "true")  # tmux can miss a SIGCHLD; another makes it reap.
        return self.variable("?pane_dead_signal,-#{pane_dead_signal},#{pane_dead_status}")
