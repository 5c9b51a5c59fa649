"""Fills the HTML and SVG templates under `assets/`. Every value is escaped."""

from typing import TYPE_CHECKING

from wayscope.base.folders import bundled

if TYPE_CHECKING:
    from jinja2 import Environment


def templates_in(folder: str) -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(bundled("assets", folder))
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
