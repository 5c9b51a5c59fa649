"""The open lists of a recorded search at any of its moments, got by doing their operations again."""

from typing import NamedTuple

from wayscope.search.open_lists.entry import Counts
from wayscope.search.open_lists.pictures import Picture
from wayscope.search.open_lists.supply import Supply


class Moment(NamedTuple):
    title: str
    picture: Picture


class Playback:
    def __init__(self, supply: Supply) -> None:
        self.supply = supply

    def at(self, events_done: int) -> tuple[list[Moment], Counts]:
        """Each list in use when so many events have happened, and the work of all lists until then."""
        return [], Counts()
