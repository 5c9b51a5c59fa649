"""Plans for many agents: reading those of any solver, and writing ours."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from wayscope.agents.imported_plan import GivenPlan
from wayscope.agents.plan import Plan
from wayscope.base.errors import WayscopeError, listed, quoted
from wayscope.base.files import FilePath
from wayscope.formats.parsing.source import Source
from wayscope.formats.plans import eecbs, own_csv, own_json, visualizer
from wayscope.formats.plans.cells import check_length
from wayscope.formats.unread import refuse_unread_format

__all__ = ["PLAN_EXTENSIONS", "plan_from", "plan_writer", "read_plan"]

READERS = (
    (own_json.OPENING, own_json.read),
    (visualizer.OPENING, visualizer.read),
    (eecbs.OPENING, eecbs.read),
    (own_csv.OPENING, own_csv.read),
)
WRITERS = {".csv": own_csv.write, ".json": own_json.write}
PLAN_EXTENSIONS = (*WRITERS, ".txt", ".path", ".paths", ".plan")  # for browsing: the content tells the format
CONTROL_CHARACTERS = re.compile("[\0-\x1f\x7f-\x9f]+")
KNOWN = (
    "the CSV or JSON of 'wayscope run -o', mapf-visualizer's rows such as 0:(x,y),(x,y), "
    "or EECBS's such as Agent 0: (row,col)->(row,col)"
)


def read_plan(file: FilePath) -> GivenPlan:
    return plan_from(Source.from_file(file))


def plan_from(source: Source) -> GivenPlan:
    refuse_unread_format(source)
    source.check_is_text()
    for opening, read in READERS:
        if opening.search(source.head):
            given = read(source)
            check_length(source, len(given.paths), max(map(len, given.paths)))
            return replace(given, names=[CONTROL_CHARACTERS.sub(" ", name) for name in given.names])
    raise source.error(f"this is not a plan that Wayscope reads: those are {KNOWN}")


def plan_writer(file: str) -> Callable[[Plan], bytes]:
    """The writer for this file's extension. Ask for it first, so that a wrong name is refused before planning."""
    if (suffix := Path(file).suffix.lower()) not in WRITERS:
        raise WayscopeError(f"the name of a plan's file must end in {listed(WRITERS)}, unlike {quoted(file)}")
    return WRITERS[suffix]
