"""Opening a map as the flags say."""

from argparse import Namespace
from pathlib import Path

from wayscope.base.files import FilePath
from wayscope.cli.console import complain
from wayscope.cli.flags import map_keywords
from wayscope.formats.loading import Opened, open_map


def open_with_flags(file: FilePath, flags: Namespace) -> Opened:
    """What an import guessed goes to standard error, which keeps it out of --json."""
    opened = open_map(file, **map_keywords(flags))
    if getattr(flags, "output", None):  # a picture or a plan could be written over its own map
        opened.refuse_to_replace(Path(flags.output))
    for note in opened.notes:
        complain(f"{opened.path}: {note}")
    return opened
