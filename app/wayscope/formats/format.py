"""What a file format declares about itself."""

from collections.abc import Callable
from dataclasses import dataclass

from wayscope.base.registry import Entry
from wayscope.formats.source import Source
from wayscope.world.map import Map


@dataclass(frozen=True)
class ReadOptions:
    """What the user may say about how to read a file. None is "not said"."""

    agents: int | None = None  # how many of a scenario's rows become agents


@dataclass(frozen=True, kw_only=True, eq=False)
class Format(Entry):
    extensions: tuple[str, ...]
    recognises: Callable[[Source], bool]  # by content alone
    read: Callable[[Source, ReadOptions], Map]
    write: Callable[[Map], bytes] | None = None
    options: tuple[str, ...] = ()  # the fields of ReadOptions that `read` heeds; the others are refused
