"""What an algorithm says about itself as it is replayed: its pseudocode, its kinds of event and their sentences."""

from dataclasses import dataclass
from enum import IntEnum

REOPENING = "reopened"  # the name of the kind of event that opens a closed cell again


class Mark(IntEnum):
    """What an event does to its cell. This is all that drawing knows of an algorithm."""

    UNCHANGED = 0
    OPEN = 1
    CLOSED = 2
    CLEARED = 3  # unseen again, as when another round of searching begins


@dataclass(frozen=True)
class PseudocodeStep:
    """One line of pseudocode being run. Its sentence may use the values of `sentences.event_values`."""

    line: int
    sentence: str
    acts: bool = False  # the event's mark appears on this line, and not on the event's last


@dataclass(frozen=True)
class EventKind:
    name: str
    mark: Mark
    line_steps: tuple[PseudocodeStep, ...]
    step_sentence: str = ""  # only for the kinds that begin a step
    tally: str = ""  # how a step's sentence counts these, such as "{count} improved"
    counts_as: str | None = None  # "opened", "improved" or "" for neither, where its mark would mislead


@dataclass(frozen=True)
class Narration:
    pseudocode: tuple[str, ...]
    kinds: tuple[EventKind, ...]  # by the number that the kernel records
    order: str  # of the open list, such as "lowest f first"
    rank: str  # the name of the value in the middle of a cell
    shows_g: bool
    shows_h: bool
    keys: tuple[tuple[str, str, str], ...] = ()  # its own entries in the legend: a sample, a tone and a label
    knows_order: bool = True  # if not, as for a plug-in, nothing may say which open cell is next
    quiet_step: str = " No neighbour changed."  # ends the sentence of a step with nothing to tally
