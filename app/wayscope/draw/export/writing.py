"""Writes an animation to a file. The work is a generator: the caller sets the pace, and closing it leaves no file."""

from collections.abc import Generator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import pygame

from wayscope.base.files import drafting
from wayscope.draw.export.animation import Animation, new_picture
from wayscope.draw.export.encoders import GifWriter, write_png
from wayscope.draw.primitives.painter import Painter
from wayscope.world.grid import Ints


@dataclass(frozen=True)
class Export:
    """A file that is being written."""

    steps: Generator[int, None, None]  # after each short slice of the work, how many units are done
    total: int
    unit: str


def export_png(animation: Animation, path: Path, size: tuple[int, int], theme: str, moment: float) -> Export:
    def steps() -> Generator[int, None, None]:
        painter = new_picture(size, theme)
        yield 0
        pixels = _drawn(animation, painter, moment)
        with drafting(path) as file:
            yield from write_png(file, pixels)

    return Export(steps(), size[1], "rows")


def export_gif(
    animation: Animation, path: Path, size: tuple[int, int], theme: str, until: float, seconds: float, fps: float
) -> Export:
    """Frames that look the same are written as one that lasts longer."""
    frames = max(int(round(seconds * fps, 6)), 2)  # never faster than asked

    def clock(frame: int) -> int:
        """A GIF counts in hundredths of a second. Rounding the times, not the delays, keeps the sum right."""
        return round(100 * seconds * frame / frames)

    def steps() -> Generator[int, None, None]:
        painter = new_picture(size, theme)
        done = 0
        with drafting(path) as file:
            writer = GifWriter(file, size)
            for moment, same in groupby(animation.moments(until, seconds, frames)):
                yield done
                first = done
                done = done + len(list(same))
                for _ in writer.add(_drawn(animation, painter, moment), clock(done) - clock(first)):
                    yield first
            writer.finish()

    return Export(steps(), frames, "frames")


def _drawn(animation: Animation, painter: Painter, moment: float) -> Ints:
    """The surface's own memory as [y, x]. The surface is locked until this is let go."""
    painter.surface.fill(painter.theme.canvas)
    animation.draw(painter, moment)
    pixels: Ints = pygame.surfarray.pixels2d(painter.surface).T
    pixels &= 0xFFFFFF  # blits leave anything in the spare byte
    return pixels
