"""Jump point search: A* that runs along straight and diagonal lines, and opens only where a route may turn."""

from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.jumps.script import SCRIPT
from wayscope.search.jumps.task import run_jumps
from wayscope.search.open_lists.entry import OpenList
from wayscope.search.query import Algorithm
from wayscope.search.ranking import REOPEN, TIE
from wayscope.world.grid import Grid
from wayscope.world.map import Map


def refusal(world: Map) -> str:
    if world.grid == "hex":
        return "jps jumps along rows, columns and diagonals, which hexes lack: use astar"
    if world.moves != 8:
        return "jps needs diagonal moves, and this map has 4: set moves to 8, or use astar"
    cheapest, dearest = world.cost_range
    if cheapest < dearest:
        return f"jps needs all ground to cost the same, and here it costs {cheapest:g} to {dearest:g}: use astar"
    return ""


def refusal_of_parts(heuristic: Heuristic, open_list: OpenList) -> str:
    """With such a list no jump point is opened again, which is safe only while they are closed in the right order."""
    if open_list.loses_entries and not heuristic.is_admissible(Grid(diagonal=1.0)):
        advice = "use the heuristic auto, or another open list"
        return f"jps could miss a route with {open_list.name} and {heuristic.name}, which can overestimate: {advice}"
    return ""


JPS = Algorithm(
    name="jps",
    title="Jump point",
    summary="A* that jumps over open ground, and opens only the cells where a route may turn",
    group="Least cost",
    guarantee="least cost with an admissible heuristic",
    source="Harabor and Grastien 2011, 2012 and 2014",
    script=SCRIPT,
    run=run_jumps,
    is_optimal=lambda query: query.heuristic.is_admissible(query.world.geometry),
    parameters=(TIE, REOPEN),
    uses_heuristic=True,
    needs_reopening=True,
    refusal=refusal,
    refusal_of_parts=refusal_of_parts,
)
