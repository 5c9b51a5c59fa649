"""What a structure declares, for `switch.py` to make an open list of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from wayscope.base.parameters import Parameter, Value
from wayscope.search.open_lists.pictures import EventsOf, Picture
from wayscope.search.open_lists.store import Layout, Store


@dataclass(frozen=True, kw_only=True)
class Structure:
    name: str
    title: str
    summary: str
    picture_of: Callable[[Store, EventsOf], Picture]
    layout: Callable[[Mapping[str, Value]], Layout] = lambda _: Layout()  # given the parameters
    parameters: tuple[Parameter, ...] = ()
    exact: bool = True
    loses_entries: bool = False
