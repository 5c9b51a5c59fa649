"""Converts a Tiled map to ours, with a note on each guess."""

import re
from collections.abc import Sequence

import numpy as np

from wayscope.base.errors import WayscopeError, listed, some_names
from wayscope.base.prose import counted
from wayscope.formats.format import Reading, ReadOptions
from wayscope.formats.native.origin import anchored
from wayscope.formats.tiled.costs import TiledTerrain
from wayscope.formats.tiled.guessing import Candidate, cost_candidates, wall_candidates
from wayscope.formats.tiled.markers import read_agents, read_traps
from wayscope.formats.tiled.model import TiledMap
from wayscope.formats.tiled.names import MOVEMENT, OUR_LAYERS, PREFIX
from wayscope.formats.tiled.rules import NONE, objects_left_out, wall_cells
from wayscope.world.grid import Grid
from wayscope.world.ground import Ground
from wayscope.world.map import Map
from wayscope.world.origin import Origin

MOST_TO_OFFER = 6
MOST_TO_NAME = 20


def import_tiled(tiled: TiledMap, options: ReadOptions) -> Reading:
    """Make our map. It is separate from parsing, so that a dialog can try several rules on one parsed file."""
    for_walls = wall_candidates(tiled) if options.walls is None else []
    for_costs = cost_candidates(tiled) if options.costs is None else []
    wall_rules = options.walls or tuple(one.rule for one in for_walls if one.guessed)
    cost_rules = options.costs or tuple(one.rule for one in for_costs if one.guessed)
    walls = wall_cells(tiled, wall_rules)
    ground = TiledTerrain(tiled, cost_rules)
    world = Map(
        Ground(*ground.terrain(walls), _read_grid(tiled)),
        name=tiled.properties.get(f"{PREFIX}name", tiled.source.stem),
        description=tiled.properties.get(f"{PREFIX}description", ""),
        origin=Origin(anchored(tiled.source.path), wall_rules, cost_rules, tiled.frame.corner),
    )
    notes = []
    if not all(layer.name in OUR_LAYERS for layer in tiled.layers):  # in a file of our own, nothing is a guess
        if options.walls is None:
            notes += _guess_notes("walls", for_walls, int(np.count_nonzero(walls)), walls.size)
        if for_costs:
            notes += _guess_notes("costs", for_costs, ground.costed_cells, walls.size)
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


def _guess_notes(what: str, candidates: Sequence[Candidate], cells: int, area: int) -> list[str]:
    def flag(rule: str) -> str:
        return f"--{what} {rule}" if re.fullmatch(r"[\w:=.-]+", rule) else f'--{what} "{rule}"'

    guessed = " ".join(flag(one.rule) for one in candidates if one.guessed)
    unchosen = [one for one in candidates if not one.guessed and (one.cells < area or what != "walls")]
    others = [f"{flag(one.rule)} ({counted(one.cells, 'cell')})" for one in unchosen]
    if guessed:
        notes = [f"Guessed the {what}: {guessed} ({counted(cells, 'cell')})."]
    else:
        notes = [f"Nothing in the map is marked as {what}, so it has none."]
    if others:
        wanted = f"other {what}" if guessed else what
        notes.append(f"For {wanted}, use {listed(others[:MOST_TO_OFFER])}.")
    return notes
