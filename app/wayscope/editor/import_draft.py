"""A file that is being imported, read once for each choice of options. None of this is for the frame loop."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wayscope.base.errors import listed
from wayscope.editor.import_choices import Choices, title_of_rule
from wayscope.formats.format import Format, ReadOptions
from wayscope.formats.loading import Keywords, Opened, digest_of, open_map
from wayscope.formats.picture import PICTURE
from wayscope.formats.ros import ROS_MAP
from wayscope.formats.source import Source
from wayscope.formats.text.entry import TEXT_GRID
from wayscope.formats.tiled.entry import TILED
from wayscope.formats.tiled.guessing import Candidate, cost_candidates, wall_candidates
from wayscope.formats.tiled.model import ID_BITS, TiledMap
from wayscope.formats.tiled.parse import parse_tiled
from wayscope.formats.tiled.read import import_tiled
from wayscope.world.grid import Cell, Ints

PREVIEWED = (TILED, PICTURE, ROS_MAP, TEXT_GRID)  # the others say exactly where their walls are
OPTIONS = {option for entry in PREVIEWED for option in entry.options}


def needs_preview(entry: Format, keywords: Keywords) -> bool:
    return entry in PREVIEWED and all(keywords.get(option) is None for option in OPTIONS)


@dataclass(frozen=True, eq=False)
class Survey:
    """What there is to choose from in a Tiled map."""

    tiled: TiledMap
    walls: list[Candidate]
    costs: list[Candidate]
    gids: list[int]  # in use, those of lower layers first
    top_tiles: Ints  # [y, x]: the gid that is seen there, or failing that one of a hidden layer

    def choices(self, keywords: Keywords) -> tuple[Choices, list[str]]:
        """What the keywords leave open is guessed, and a sentence says so."""
        rules, notes = [], []
        for what, candidates in (("walls", self.walls), ("costs", self.costs)):
            guessed = [one.rule for one in candidates if one.guessed]
            rules.append(keywords.get(what) or guessed)
            if guessed and not keywords.get(what):
                titles = (title[0].lower() + title[1:] for title in map(title_of_rule, guessed))
                notes.append(f"Guessed the {what} from the {listed(titles, 'and the')}.")
        if not rules[0]:
            notes.insert(0, "Nothing in the map is marked as walls: tick a layer, or click tiles.")
        return Choices.from_rules(*rules), notes

    def tile_at(self, cell: Cell) -> int:
        return int(self.top_tiles[cell[1], cell[0]])

    def cells_of(self, gid: int, cut: tuple[slice, slice]) -> Ints:
        cells = np.zeros(self.top_tiles[cut].shape, bool)
        for layer in self.tiled.layers:
            if layer.gids is not None and gid in layer.used:
                cells |= layer.gids[cut] & ID_BITS == gid
        return cells


def survey_of(path: Path) -> Survey:
    tiled = parse_tiled(Source.from_file(path))
    gids = dict.fromkeys(gid for layer in tiled.tile_layers for gid in sorted(layer.used))
    top_tiles = np.zeros((tiled.frame.height, tiled.frame.width), np.uint32)
    for layer in sorted(tiled.tile_layers, key=lambda layer: layer.visible):
        np.copyto(top_tiles, ids := layer.ids, where=ids != 0)
    return Survey(tiled, wall_candidates(tiled), cost_candidates(tiled), list(gids), top_tiles)


@dataclass(frozen=True, eq=False)
class Draft:
    opened: Opened
    wall_count: int


def draft_of(path: Path, keywords: Keywords, survey: Survey | None) -> Draft:
    if survey and keywords.keys() <= OPTIONS:  # it need not be parsed again
        reading = import_tiled(survey.tiled, ReadOptions(**keywords))
        digest = digest_of(survey.tiled.source.data)
        opened = Opened(
            reading.world, path, TILED, reading.notes, reading.options, reading.companions, keywords, digest
        )
    else:
        opened = open_map(path, **keywords)
    world = opened.world
    return Draft(opened, int(world.kind_counts[np.isinf(world.legend.costs)].sum()))
