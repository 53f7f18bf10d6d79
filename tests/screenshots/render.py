#!/usr/bin/python3
"""Draws a terminal's screen as a picture:  tmux capture-pane -peN | render.py screen.png"""

import argparse
import functools
import re
import sys
import unicodedata
from dataclasses import dataclass

import pyte
from PIL import Image, ImageColor, ImageDraw, ImageFont
from pyte.screens import Char
from wcwidth import wcwidth

Colour = tuple[int, ...]

FONT_SIZE = 25
WIDTH, HEIGHT, BASELINE, MIDLINE = 15, 31, 23, 16  # Of a cell, in pixels.
MARGIN, TITLE_HEIGHT, CORNER = 24, 52, 16
OVERSAMPLING = 4
ANSI_NAMES = ("black", "red", "green", "brown", "blue", "magenta", "cyan", "white")


@dataclass(frozen=True)
class Palette:
    foreground: str
    background: str
    ansi: str  # The sixteen colours.


DARK = Palette(
    "#d5dae3",
    "#14171e",
    "#262b36 #f0717a #8fce7f #e8c170 #6cabf5 #c792ea #5fc9d3 #c3c9d4 "
    "#6b7486 #ff8f96 #a9e39a #f7d78f #8fc1ff #dbb0f7 #86e0e8 #ffffff",
)
LIGHT = Palette(
    "#24292f",
    "#fdfdfb",
    "#24292f #c4262e #1a7f37 #946200 #0b62d0 #8250df #13777f #d5d9de "
    "#6e7781 #a40e26 #238b45 #a87400 #2180f0 #9a68ec #2a8f9b #ffffff",
)

# The weight of the line that leaves a cell upwards, rightwards, downwards and leftwards.
ARMS = dict(
    (entry[0], tuple(map(int, entry[1:])))
    for entry in """─0101 │1010 ┌0110 ┐0011 └1100 ┘1001 ├1110 ┤1011 ┬0111 ┴1101 ┼1111
    ━0202 ┃2020 ┏0220 ┓0022 ┗2200 ┛2002 ┣2220 ┫2022 ┳0222 ┻2202 ╋2222
    ╴0001 ╵1000 ╶0100 ╷0010 ╸0002 ╹2000 ╺0200 ╻0020""".split()
)
# The direction, across and down, in which each rounded corner opens.
CORNERS = {"╭": (1, 1), "╮": (-1, 1), "╰": (1, -1), "╯": (-1, -1)}
# The part of a cell that each block fills, in eighths: left, top, right, bottom.
BLOCKS = {
    "▀": (0, 0, 8, 4),
    "▐": (4, 0, 8, 8),
    "▔": (0, 0, 8, 1),
    "▕": (7, 0, 8, 8),
    **{block: (0, 7 - i, 8, 8) for i, block in enumerate("▁▂▃▄▅▆▇█")},
    **{block: (0, 0, 1 + i, 8) for i, block in enumerate("▏▎▍▌▋▊▉")},
}
SHADES = {"░": 64, "▒": 128, "▓": 192}


class Screen(pyte.Screen):
    """Adds what pyte lacks: faint text, kept as a "~" after the name of the
    foreground, and the sixteen colours as "@number", so that they follow the palette."""

    def select_graphic_rendition(self, *attrs: int) -> None:
        codes = list(attrs or (0,))
        while codes:
            length = (3 if codes[1] == 5 else 5) if codes[0] in (38, 48) else 1
            self._apply(*codes[:length])
            del codes[:length]

    def _apply(self, code: int, *rest: int) -> None:
        faint = code == 2 or (self.cursor.attrs.fg.endswith("~") and code not in (0, 22))
        attrs = self.cursor.attrs
        if 90 <= code <= 97 or 100 <= code <= 107:
            attrs = attrs._replace(**{"fg" if code < 100 else "bg": f"@{code % 10 + 8}"})
        elif rest[:1] == (5,) and rest[1] < 16:
            attrs = attrs._replace(**{"fg" if code == 38 else "bg": f"@{rest[1]}"})
        else:
            super().select_graphic_rendition(code, *rest)
            attrs = self.cursor.attrs
        self.cursor.attrs = attrs._replace(fg=attrs.fg.rstrip("~") + "~" * faint)


def parse(capture: str, columns: int | None) -> Screen:
    lines = capture.removesuffix("\n").split("\n")
    plain = (re.sub(r"\x1b\[[0-9;:]*m", "", line) for line in lines)
    widest = max(sum(max(wcwidth(character), 0) for character in line) for line in plain)
    screen = Screen(columns or max(widest, 1), len(lines))
    pyte.Stream(screen).feed("\r\n".join(lines))
    return screen


def mix(first: Colour, second: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(first, second))


def resolve(name: str, default: str, palette: Palette) -> Colour:
    if name in ANSI_NAMES:
        name = f"@{ANSI_NAMES.index(name)}"
    if name.startswith("@"):
        return ImageColor.getrgb(palette.ansi.split()[int(name[1:])])
    return ImageColor.getrgb(default if name == "default" else f"#{name}")


def colours(cell: Char, palette: Palette) -> tuple[Colour, Colour]:
    ink = resolve(cell.fg.rstrip("~"), palette.foreground, palette)
    paper = resolve(cell.bg, palette.background, palette)
    if cell.reverse:
        ink, paper = paper, ink
    return (mix(ink, paper, 0.42) if cell.fg.endswith("~") else ink), paper


@functools.cache
def font(name: str, size: int = FONT_SIZE) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(f"{name}.ttf", size)


def font_for(text: str, bold: bool, italic: bool) -> ImageFont.FreeTypeFont:
    """The first face that has the glyph. A missing one is drawn as U+FFFF is."""
    style = "Bold" * bold + "Oblique" * italic
    faces = [font(f"DejaVuSansMono-{style}".rstrip("-")), font("DejaVuSansMono")]
    for face in faces:
        if bytes(face.getmask(text)) != bytes(face.getmask("\uffff")):
            return face
    return font("DejaVuSans", FONT_SIZE - 3)


def draw_lines(text: str) -> Image.Image:
    """Box drawing, by geometry: a font's glyphs leave gaps between cells."""
    width, height, light = WIDTH * OVERSAMPLING, HEIGHT * OVERSAMPLING, OVERSAMPLING
    x, y = WIDTH // 2 * OVERSAMPLING, MIDLINE * OVERSAMPLING
    mask = Image.new("L", (width, height))
    draw = ImageDraw.Draw(mask)
    if text in CORNERS:
        across, down = CORNERS[text]
        left, right = sorted((x, x + across * 4 * width))
        top, bottom = sorted((y, y + down * 4 * height))
        box = (left - light, top - light, right + light - 1, bottom + light - 1)
        draw.rounded_rectangle(box, x + light, outline=255, width=2 * light)
    ends = ((x, 0), (width, y), (x, height), (0, y))
    for (end_x, end_y), weight in zip(ends, ARMS.get(text, ())):
        if half := weight * light:
            left, top = min(x, end_x) - half, min(y, end_y) - half
            draw.rectangle((left, top, max(x, end_x) + half - 1, max(y, end_y) + half - 1), 255)
    return mask.reduce(OVERSAMPLING)


@functools.cache
def glyph(text: str, bold: bool, italic: bool) -> Image.Image:
    if text in ARMS or text in CORNERS:
        return draw_lines(text)
    if text in SHADES:
        return Image.new("L", (WIDTH, HEIGHT), SHADES[text])
    mask = Image.new("L", (WIDTH * 2, HEIGHT))
    if text in BLOCKS:
        box = (round(part * size / 8) for part, size in zip(BLOCKS[text], (WIDTH, HEIGHT) * 2))
        mask.paste(255, tuple(box))
    else:
        centre = WIDTH * max(wcwidth(text[0]), 1) / 2
        face = font_for(text, bold, italic)
        ImageDraw.Draw(mask).text((centre, BASELINE), text, 255, face, anchor="ms")
    return mask


def draw_screen(screen: Screen, palette: Palette) -> Image.Image:
    image = Image.new("RGB", (screen.columns * WIDTH, screen.lines * HEIGHT))
    cells = [
        (column * WIDTH, row * HEIGHT, screen.buffer[row][column])
        for row in range(screen.lines)
        for column in range(screen.columns)
    ]
    for x, y, cell in cells:
        image.paste(colours(cell, palette)[1], (x, y, x + WIDTH, y + HEIGHT))
    for x, y, cell in cells:
        ink = colours(cell, palette)[0]
        if text := unicodedata.normalize("NFC", cell.data.strip()):
            image.paste(ink, (x, y), glyph(text, cell.bold, cell.italics))
        for wanted, top in ((cell.underscore, BASELINE + 3), (cell.strikethrough, MIDLINE)):
            if wanted:
                image.paste(ink, (x, y + top, x + WIDTH, y + top + 2))
    return image


def draw_window(content: Image.Image, palette: Palette, title: str) -> Image.Image:
    ink, paper = ImageColor.getrgb(palette.foreground), ImageColor.getrgb(palette.background)
    top = TITLE_HEIGHT if title else MARGIN
    width, height = content.width + 2 * MARGIN, content.height + top + MARGIN
    window = Image.new("RGBA", (width * 2, height * 2), (*paper, 0))
    outline = (0, 0, width * 2 - 1, height * 2 - 1)
    ImageDraw.Draw(window).rounded_rectangle(outline, CORNER * 2, paper, mix(paper, ink, 0.2), 4)
    window = window.reduce(2)
    heading = font("DejaVuSans", FONT_SIZE - 5)
    ImageDraw.Draw(window).text((width / 2, top / 2), title, mix(paper, ink, 0.55), heading, "mm")
    window.paste(content, (MARGIN, top))
    return window


def render(
    capture: str, *, light: bool = False, title: str = "", columns: int | None = None
) -> Image.Image:
    """`capture` is what `tmux capture-pane -peN` prints. Without `columns`, the picture is as
    wide as the longest line. It is drawn at twice the usual size, for dense displays."""
    palette = LIGHT if light else DARK
    return draw_window(draw_screen(parse(capture, columns), palette), palette, title)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", help="the PNG file to write")
    parser.add_argument("--light", action="store_true", help="a light terminal")
    parser.add_argument("--title", default="", help="the window's title")
    parser.add_argument("--columns", type=int, help="the terminal's width")
    args = parser.parse_args()
    image = render(sys.stdin.read(), light=args.light, title=args.title, columns=args.columns)
    image.save(args.output)


if __name__ == "__main__":
    main()
