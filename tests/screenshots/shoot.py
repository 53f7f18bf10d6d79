#!/usr/bin/python3
"""Makes screenshots/ from the real binary on the demo. `make screenshots` runs it."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from harness.project import Project
from harness.system import ROOT, belay_binary
from harness.terminal import Terminal
from PIL import Image, ImageChops
from render import render

WIDE, USUAL, SMALL = (150, 44), (110, 34), (80, 24)
ANIMATION_WIDTH = 1000
UNCHANGED = 63  # The transparent colour of the animation.


class Camera:
    def __init__(self, terminal: Terminal, folder: Path) -> None:
        self.terminal = terminal
        self._folder = folder
        self._frames: list[tuple[Image.Image, int]] = []

    def open(self, size: tuple[int, int], *args: str) -> None:
        self.terminal.start("up", *args, size=size)
        self.terminal.wait_for("planned in", "(now)")

    def press(self, keys: str, until: str) -> None:
        self.terminal.press(*keys.split())
        self.terminal.wait_for(until)

    def select(self, name: str) -> None:
        self.terminal.type(f"/{name}\r")
        self.terminal.press("Escape")
        self.terminal.wait_for(f"╭ {name} ")

    def still(self, name: str, light: bool = False) -> None:
        image = self._picture(self._settled(), light)
        image = image.quantize(96, Image.Quantize.FASTOCTREE)
        image.save(self._folder / f"{name}.png", optimize=True)

    def hold(self, seconds: float) -> None:
        self._add_frame(self._settled(), seconds)

    def film(self, until: str, interval: float) -> None:
        """Plays back at twice the speed."""
        captures = []
        deadline = time.monotonic() + 120
        while until not in self.terminal.screen():
            assert time.monotonic() < deadline, f"{until!r} never showed"
            captures.append(self.terminal.capture())
            time.sleep(interval)
        for capture in captures:
            self._add_frame(capture, interval / 2)

    def save_animation(self, name: str) -> None:
        """All frames share one palette, and each stores only the pixels that have changed."""
        images = [image for image, _ in self._frames]
        sheet = Image.new("RGB", (images[0].width, images[0].height * len(images)))
        for index, image in enumerate(images):
            sheet.paste(image, (0, index * image.height))
        palette = sheet.quantize(UNCHANGED, Image.Quantize.FASTOCTREE)
        frames = [image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images]
        for frame, before, after in zip(frames[1:], images, images[1:]):
            difference = ImageChops.difference(before, after).convert("L")
            frame.paste(UNCHANGED, mask=difference.point(lambda level: 0 if level else 255))
        frames[0].save(
            self._folder / name,
            save_all=True,
            append_images=frames[1:],
            duration=[duration for _, duration in self._frames],
            loop=0,
            disposal=1,
            transparency=UNCHANGED,
            optimize=False,
        )

    def _settled(self) -> str:
        time.sleep(0.4)
        return self.terminal.capture()

    def _picture(self, capture: str, light: bool = False) -> Image.Image:
        columns = int(self.terminal.variable("pane_width"))
        return render(capture, light=light, title="belay up", columns=columns)

    def _add_frame(self, capture: str, seconds: float) -> None:
        image = self._picture(capture).convert("RGB")
        size = (ANIMATION_WIDTH, image.height * ANIMATION_WIDTH // image.width)
        self._frames.append((image.resize(size, Image.Resampling.LANCZOS), int(seconds * 1000)))


@contextmanager
def demo(folder: Path) -> Iterator[Camera]:
    with tempfile.TemporaryDirectory(prefix="belay-shots-") as root:
        project = Project(Path(root))
        prepare = [ROOT / "examples/demo/prepare", belay_binary(), project.path]
        subprocess.run(prepare, env=project.env, check=True)
        with closing(Terminal(project)) as terminal:
            yield Camera(terminal, folder)


def shoot_review(camera: Camera) -> None:
    camera.open(WIDE, "--theme", "dark")
    camera.still("review")
    camera.press("o C", "Both orders")
    camera.still("compare")
    camera.press("q v 4", "[Around]")
    camera.still("causes")

    camera.open(USUAL, "--theme", "dark")
    camera.select("alerts")
    camera.press("d", "[Diff]")
    camera.still("diff")
    camera.press("X", "stepwise")
    camera.still("confirm")

    camera.open(SMALL)
    camera.still("light-80x24", light=True)


def shoot_run(camera: Camera) -> None:
    camera.open(USUAL, "--theme", "dark")
    camera.press("X B y", "paused")
    camera.press("B c", "waiting for health checks")
    camera.still("run")
    camera.terminal.wait_for("Done")
    camera.still("done")


def film_tour(camera: Camera) -> None:
    camera.open(USUAL, "--theme", "dark")
    camera.hold(3)
    for keys, until, seconds in (
        ("o", "╭ network", 2),
        ("C", "Both orders", 3.5),
        ("s", "moved", 2.5),
        ("X", "stepwise", 2.5),
    ):
        camera.press(keys, until)
        camera.hold(seconds)
    camera.terminal.press("y")
    camera.film(until="Done", interval=0.7)
    camera.hold(3)
    camera.save_animation("tour.gif")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "screenshots")
    folder = parser.parse_args().folder
    folder.mkdir(exist_ok=True)
    with demo(folder) as camera:
        shoot_review(camera)
        shoot_run(camera)
    with demo(folder) as camera:
        film_tour(camera)


if __name__ == "__main__":
    main()
