"""Converts a Tiled map to ours, with a note on each guess."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wayscope.base.errors import WayscopeError, listed, some_names
from wayscope.base.prose import counted
from wayscope.formats.format import Reading, ReadOptions
from wayscope.formats.native.origin import anchored
from wayscope.formats.tiled.costs import TiledTerrain
from wayscope.formats.tiled.guessing import (
    Candidate,
    amount_of,
    cost_candidates,
    guessed_rules,
    unused_collision_rules,
    wall_candidates,
)
from wayscope.formats.tiled.markers import read_agents, read_our_fences, read_traps
from wayscope.formats.tiled.model import TiledMap
from wayscope.formats.tiled.names import MOVEMENT, OUR_LAYERS, PREFIX
from wayscope.formats.tiled.rules import NONE, objects_left_out, obstacles
from wayscope.world.grid import Grid
from wayscope.world.ground import Ground
from wayscope.world.level import Level
from wayscope.world.map import Map
from wayscope.world.origin import Origin

MOST_TO_OFFER = 8
MOST_TO_NAME = 20


def import_tiled(tiled: TiledMap, options: ReadOptions) -> Reading:
    """Make our map. It is separate from parsing, so that a dialog can try several rules on one parsed file."""
    for_walls = wall_candidates(tiled) if options.walls is None else []
    for_costs = cost_candidates(tiled) if options.costs is None else []
    wall_rules = options.walls or guessed_rules(for_walls)
    cost_rules = options.costs or guessed_rules(for_costs)
    found = obstacles(tiled, wall_rules)
    if (our_fences := read_our_fences(tiled)) is not None:
        found = replace(found, barred=frozenset(our_fences))
    ground = TiledTerrain(tiled, cost_rules)
    try:
        level = Level(barred=found.barred)
    except WayscopeError as error:
        raise tiled.source.error(str(error)) from None
    origin = Origin(anchored(tiled.source.path), wall_rules, cost_rules, tiled.frame.corner)
    world = Map(
        Ground(*ground.terrain(found.walls), _read_grid(tiled), level=level),
        name=tiled.properties.get(f"{PREFIX}name", tiled.source.stem),
        description=tiled.properties.get(f"{PREFIX}description", ""),
        origin=origin.with_barred(found.barred),
    )
    notes = []
    if not all(layer.name in OUR_LAYERS for layer in tiled.layers):  # in a file of our own, nothing is a guess
        if options.walls is None:
            amount = amount_of(int(np.count_nonzero(found.walls)), found.edge_count)
            notes += _guess_notes("walls", for_walls, amount, found.walls.size)
        if for_costs:
            notes += _guess_notes("costs", for_costs, amount_of(ground.costed_cells, 0), found.walls.size)
    if unused := unused_collision_rules(tiled, wall_rules):
        flags = some_names([_flag("walls", rule) for rule in unused], MOST_TO_NAME, in_quotes=False)
        notes.append(f"Some properties look like collision, and were not used. For those, add {flags}.")
    if left_out := objects_left_out(tiled, wall_rules):
        names = some_names(list(dict.fromkeys(left_out)), MOST_TO_NAME)
        notes.append(f"Left out {counted(len(left_out), 'small object')} that the map does not call walls: {names}.")
    if tiled.frame.corner != (0, 0):
        notes.append(f"The map is infinite: cell (0, 0) here is Tiled's {tiled.frame.corner}.")
    agents, on_agents = read_agents(tiled, world)
    traps, on_traps = read_traps(tiled, world)
    return Reading(
        world.changed(agents=agents, traps=traps),
        (*notes, *ground.notes, *on_agents, *on_traps, *tiled.notes),
        ReadOptions(walls=wall_rules or (NONE,), costs=cost_rules or (NONE,)),
        tiled.files,
    )


def _read_grid(tiled: TiledMap) -> Grid:
    try:
        return tiled.frame.grid.changed(**{key: tiled.properties.get(PREFIX + key) for key in MOVEMENT})
    except WayscopeError as error:
        raise tiled.source.error(f"the map's property '{PREFIX}{error.key[0]}': {error}") from None


def _flag(what: str, rule: str) -> str:
    return f"--{what} {rule}" if re.fullmatch(r"[\w:=.-]+", rule) else f'--{what} "{rule}"'


def _guess_notes(what: str, candidates: Sequence[Candidate], amount: str, area: int) -> list[str]:
    guessed = " ".join(_flag(what, rule) for rule in guessed_rules(candidates))
    unchosen = [one for one in candidates if not one.guessed and (one.cells < area or what != "walls")]
    others = [f"{_flag(what, one.rule)} ({one.amount})" for one in unchosen]
    if guessed:
        notes = [f"Guessed the {what}: {guessed} ({amount})."]
    else:
        notes = [f"Nothing in the map is marked as {what}, so it has none."]
    if others:
        wanted = f"other {what}" if guessed else what
        more = [f"one of {len(others) - MOST_TO_OFFER:,} more"] if len(others) > MOST_TO_OFFER else []
        notes.append(f"For {wanted}, use {listed([*others[:MOST_TO_OFFER], *more])}.")
    return notes
