"""What passes between Wayscope and a host. It is all plain data, so none of a plug-in's code comes with it."""

import hashlib
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, NamedTuple

from wayscope.base.parameters import Parameter
from wayscope.search.driver import StopReason

LOAD, STOP = "load", "stop"  # kinds of request, besides "algorithm", "heuristic" and "planner"
BEGAN, STARTED, OPENED, IMPROVED, CLOSED = range(5)  # the actions that a search records
EVENT_COLUMNS = 5  # the action, the calling line, the cell, its parent, and g


@dataclass(frozen=True)
class Declared:
    """One function of a plug-in."""

    kind: str
    name: str
    title: str
    summary: str
    scheme: str
    parameters: tuple[Parameter, ...]
    place: str  # where it is defined, such as "mine.py, line 4"
    lines: tuple[tuple[int, str], ...]  # its code, with the number of each line


@dataclass(frozen=True)
class Plugin:
    """A plug-in's code and entries: all that another machine needs to run it without the file."""

    path: str
    code: bytes
    siblings: tuple[tuple[str, bytes], ...] = ()  # the modules beside it that it imported, by name
    entries: tuple[Declared, ...] = ()

    @property
    def name(self) -> str:
        return PurePath(self.path).name

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.code, self.siblings)).encode()).hexdigest()

    def path_of(self, sibling: str) -> str:
        return str(PurePath(self.path).with_name(f"{sibling}.py"))


class Request(NamedTuple):
    """Asks a host to load its plug-in, to call one of its functions, or to stop."""

    kind: str
    name: str = ""
    arguments: tuple[Any, ...] = ()
    params: dict[str, Any] | None = None
    seconds: float = 0.0
    seed: int = 0


class Pulse(NamedTuple):
    """A progress report, which a host sends ten times a second while a call runs."""

    expanded: int
    bytes_taken: int


class RouteWanted(NamedTuple):
    """A planner asks for the route that an agent's own algorithm finds."""

    agent: int


class EventCounts(NamedTuple):
    """The counts and the recorded events of a plug-in's search."""

    expanded: int = 0
    generated: int = 0
    max_open: int = 0
    events: bytes = b""  # rows of EVENT_COLUMNS floats
    complete: bool = True
    used_h: bool = False
    closed_goal: bool = False
    last_line: int = 0  # where in the function it failed or was stopped
    shown: tuple[tuple[int, str, str], ...] = ()  # how many events had happened, a name, and its value from then on
    own_counts: tuple[tuple[str, int], ...] = ()


class Reply(NamedTuple):
    value: Any = None
    fault: str = ""  # a whole message, with its place
    stopped: str = ""  # why it was ended early, and where it was
    seconds: float = 0.0
    tally: EventCounts = EventCounts()
    stop_reason: StopReason | None = None
    traceback: str = ""  # of the fault
