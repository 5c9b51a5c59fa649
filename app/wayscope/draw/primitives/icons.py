"""Lucide's icons, as sprites of any size and colour."""

import io
import zipfile
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import pygame

from wayscope.draw.primitives.theme import Colour


@cache
def _archive() -> zipfile.ZipFile:
    spec = find_spec("lucide")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("the package lucide is missing", name="lucide")
    return zipfile.ZipFile(Path(spec.origin).with_name("lucide.zip"))


@lru_cache(maxsize=512)
def icon_sprite(name: str, size: int, colour: Colour, filled: bool = False) -> pygame.Surface:
    code = "#{:02x}{:02x}{:02x}".format(*colour)
    svg = _archive().read(f"{name}.svg").decode().replace("currentColor", code)
    if filled:
        svg = svg.replace('fill="none"', f'fill="{code}"', 1)
    return pygame.image.load_sized_svg(io.BytesIO(svg.encode()), (max(size, 1), max(size, 1)))
