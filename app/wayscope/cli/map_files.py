"""The commands' map files: opening one as the flags say, and not replacing a saved one without `--force`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.base.files import FilePath, is_file
from wayscope.cli.console import complain
from wayscope.cli.flags import map_keywords
from wayscope.formats.loading import Opened, open_map
from wayscope.formats.native.entry import NATIVE
from wayscope.formats.native.outline import comments_of
from wayscope.formats.native.read import map_from_tree, read_map
from wayscope.formats.native.write import map_to_bytes
from wayscope.formats.parsing.source import Source
from wayscope.formats.parsing.yaml_tree import parse_yaml
from wayscope.world.map import Map


def open_with_flags(file: FilePath, flags: Namespace) -> Opened:
    """Open a map. What an import guessed goes to standard error, which keeps it out of --json."""
    opened = open_map(file, **map_keywords(flags))
    if getattr(flags, "output", None):  # a picture or a plan could be written over its own map
        opened.refuse_to_replace(Path(flags.output))
    for note in opened.notes:
        complain(f"{opened.path}: {note}")
    return opened


FORCE_ADVICE = "choose another name, or replace it with --force"


def add_force_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace the Wayscope map at OUT, and all that it holds")


def map_at(output: Path) -> Map | None:
    """The Wayscope map at `output`, if any. One with a mistake in it is an error, as it may still hold work."""
    if output.suffix.lower() not in NATIVE.extensions or not is_file(output):
        return None
    source = Source.from_file(output, may_be_empty=True)
    if not NATIVE.recognises(source):
        return None
    try:
        return read_map(source)
    except WayscopeError as error:
        raise WayscopeError(
            f"cannot write {output}: it is a map that does not open ({error}): {FORCE_ADVICE}"
        ) from None


def in_place_of(existing: Map, world: Map, output: Path) -> Map:
    """What to write over `existing`, which must be the same map. None of its comments is lost."""
    written = parse_yaml(Source(str(output), map_to_bytes(world, output.parent)))
    if map_from_tree(written) != existing:
        raise WayscopeError(f"cannot write {output}: it holds a different map: {FORCE_ADVICE}")
    if not world.commented_text:
        return world.changed(commented_text=existing.commented_text)
    comments = comments_of(parse_yaml(Source.from_text(existing.commented_text, str(output))))
    if not set(comments.values()) <= set(comments_of(written).values()):
        raise WayscopeError(f"cannot write {output}: it holds the same map with other comments: {FORCE_ADVICE}")
    return world
