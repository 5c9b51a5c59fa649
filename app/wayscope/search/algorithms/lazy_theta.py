"""Lazy Theta*: takes each line on trust, and tries it only when its cell is expanded."""

from dataclasses import replace

from wayscope.search.algorithms import theta
from wayscope.search.algorithms.best_first_script import expansion_kinds
from wayscope.search.algorithms.theta_script import WHY, SightLens, line_kinds, penalty_kind, way_kinds
from wayscope.search.query import Algorithm
from wayscope.search.ranking import TIE
from wayscope.search.script import Beat, EventKind, Mark
from wayscope.search.theta.task import run_any_angle

SCRIPT = replace(
    theta.SCRIPT,
    pseudocode=(
        "while open is not empty:",
        "    n = pop the lowest f; close n",
        "    try the line: parent(n) to n",
        "    if it fails: step from a closed cell",
        "    if n is the goal: return path",
        "    for each unclosed neighbour m:",
        "        trust a line: parent(n) to m",
        "        if it is cheaper: open m by it",
    ),
    kinds=(
        # The goal is tested later, once the line has been tried.
        *(replace(kind, beats=kind.beats[:2]) for kind in expansion_kinds(WHY, ending="{lines}")),
        *way_kinds(6, 7, 8, "If the line from {parent} is clear, <b>{cell}</b> costs about <b>{g}</b>."),
        *line_kinds(3),
        penalty_kind(7),
        EventKind(
            "settled",
            Mark.CLOSED,
            (Beat(4, "The {old_g} taken on trust does not hold. <b>{cell}</b> has g = {g}, from {parent}."),),
            tally="<b>{count} cost put right</b>",
        ),
        EventKind("goal tested", Mark.UNCHANGED, (Beat(5, "<b>{cell}</b> {is_goal}."),)),
    ),
    quiet_step="",
)

LAZY_THETA = Algorithm(
    name="lazy-theta",
    title="Lazy Theta*",
    summary="Theta* that tries one line for each cell expanded, and not one for each neighbour",
    group="Any angle",
    guarantee="a route if there is one",
    source="Nash, Koenig and Tovey 2010",
    script=SCRIPT,
    run=lambda query: run_any_angle(query, SCRIPT, SightLens(), lazy=True),
    is_optimal=lambda _: False,
    parameters=(TIE,),
    uses_heuristic=True,
    any_angle=True,
)
