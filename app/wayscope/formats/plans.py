"""Writing a plan for many agents: as JSON, or as CSV with a row for each agent and tick."""

import csv
import io
import json
from collections.abc import Callable
from pathlib import Path

from wayscope.agents.plan import Plan
from wayscope.base.errors import WayscopeError, listed, quoted

FORMULA_STARTS = ("=", "+", "-", "@")


def plan_writer(file: str) -> Callable[[Plan], bytes]:
    """Chosen by the file's extension, so that a wrong one is refused before any planning."""
    writers = {".csv": _as_csv, ".json": _as_json}
    if (suffix := Path(file).suffix.lower()) not in writers:
        raise WayscopeError(f"the name of a plan's file must end in {listed(writers)}, unlike {quoted(file)}")
    return writers[suffix]


def inert(text: str) -> str:
    """`text` as a CSV field that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) or text.startswith(("\t", "\r")) else text


def _as_csv(plan: Plan) -> bytes:
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)  # unquoted, a semicolon could start a new cell
    table.writerow(("agent", "name", "tick", "x", "y"))
    for number, agent in enumerate(plan.agents, 1):
        name = inert(agent.name)
        table.writerows((number, name, tick, x, y) for tick, (x, y) in enumerate(agent.path.tolist()))
    return text.getvalue().encode(errors="replace")


def _as_json(plan: Plan) -> bytes:
    return f"{json.dumps(plan.to_json(), allow_nan=False)}\n".encode()
