"""A planning as a CSV table, with a row for each step."""

import codecs
import csv
from collections.abc import Callable
from typing import BinaryIO

from wayscope.agents.plan import Plan
from wayscope.base.prose import in_one_paragraph, plain
from wayscope.base.spreadsheets import csv_for_excel, inert

MOST_ROWS = 1_000_000  # about as many as a spreadsheet takes
MOST_NAMED = 200  # agents in one row
DECIMALS = 4


def write_planning(plan: Plan, file: BinaryIO, on_progress: Callable[[int], None] = lambda _: None) -> list[str]:
    """Write the table of a plan whose planning was recorded, and return notes on what it leaves out."""
    trace = plan.log.trace
    steps = 0 if trace is None else len(trace)
    with csv_for_excel(file) as text:
        table = csv.writer(codecs.getwriter("utf-8")(text))
        table.writerow(["step", "agents", "tick", "cost", "sentence"])
        for index in range(min(steps, MOST_ROWS)):
            assert trace is not None
            step = trace.step(index)
            names = [plan.agents[agent].name for agent in step.agents[:MOST_NAMED]]
            names += [f"{len(step.agents) - MOST_NAMED:,} more"] if len(step.agents) > MOST_NAMED else []
            cost = "" if step.cost is None else f"{round(step.cost, DECIMALS):.12g}"
            table.writerow(
                [index + 1, inert("; ".join(names)), step.tick, cost, inert(plain(in_one_paragraph(step.sentence)))]
            )
            on_progress(index + 1)
    notes = {
        f"it has only the first {MOST_ROWS:,} steps": steps > MOST_ROWS,
        "it ends early, as the recording outgrew trace_mb": trace is not None and not trace.complete,
    }
    return [note for note, applies in notes.items() if applies]
