"""Previews of a file that is being imported, one for each choice of options. They are made in the background."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Self

import numpy as np

from wayscope.base.errors import listed
from wayscope.formats.format import Format, ReadOptions
from wayscope.formats.ldtk import LDTK
from wayscope.formats.loading import Keywords, Opened, digest_of, open_map
from wayscope.formats.npy import NPY
from wayscope.formats.parsing.source import Source
from wayscope.formats.picture import PICTURE
from wayscope.formats.ros import ROS_MAP
from wayscope.formats.text.entry import TEXT_GRID
from wayscope.formats.tiled.entry import TILED
from wayscope.formats.tiled.guessing import Candidate, cost_candidates, every_rule, guessed_rules, wall_candidates
from wayscope.formats.tiled.model import ID_BITS, TiledMap
from wayscope.formats.tiled.parsing.parse import parse_tiled
from wayscope.formats.tiled.read import import_tiled
from wayscope.formats.tiled.rules import NONE, WALLS_IN
from wayscope.world.grid import Cell, Ints

WALL, PLAIN = "wall", ""


@dataclass
class TiledChoices:
    """What the user has ticked and clicked for a Tiled map. It converts to and from the Tiled reader's rules."""

    walls: list[str] = field(default_factory=list)  # rules, but none for single tiles
    costs: list[str] = field(default_factory=list)
    tiles: dict[int, str] = field(default_factory=dict)  # by gid: WALL, a terrain's name, or a cost

    @classmethod
    def from_rules(cls, walls: Sequence[str], costs: Sequence[str]) -> Self:
        choices = cls()
        for rules, others in ((costs, choices.costs), (walls, choices.walls)):
            for rule in rules:
                kind, _, rest = rule.partition(":")
                listed, _, meaning = rest.partition("=")
                gids = [gid.strip() for gid in listed.split(",")]
                if kind == "tiles" and all(gid.isdecimal() and len(gid) <= 10 for gid in gids):
                    choices.tiles |= {int(gid) & ID_BITS: meaning.strip() or WALL for gid in gids}
                elif rule != NONE:
                    others.append(rule)
        return choices

    def mark(self, gid: int, meaning: str) -> None:
        """Give a tile a meaning. Giving it the same meaning again removes it."""
        if self.tiles.pop(gid, PLAIN) != meaning and meaning != PLAIN:
            self.tiles[gid] = meaning

    def rules(self, lowest_first: Sequence[int]) -> dict[str, tuple[str, ...]]:
        """The reader's rules. Later costs override earlier ones, so a bridge must come after the water beneath it."""
        depth = {gid: place for place, gid in enumerate(lowest_first)}
        gids = sorted(self.tiles, key=lambda gid: depth.get(gid, -1))
        solid = ",".join(str(gid) for gid in sorted(gids) if self.tiles[gid] == WALL)
        runs = groupby((gid for gid in gids if self.tiles[gid] != WALL), self.tiles.get)
        walls = (*self.walls, *([f"tiles:{solid}"] if solid else []))
        costs = (*self.costs, *(f"tiles:{','.join(map(str, run))}={meaning}" for meaning, run in runs))
        return {"walls": walls or (NONE,), "costs": costs or (NONE,)}


def title_of_rule(rule: str) -> str:
    kind, _, rest = rule.partition(":")
    if kind == WALLS_IN:
        return f"Layer “{rest}” without small items"
    if rest:
        return f"{kind.capitalize()} “{rest.replace('=', ' = ')}”"
    return {"shapes": "Collision shapes", "sides": "One-way sides", "empty": "Cells with no tile"}.get(kind, rule)


PREVIEWED = (TILED, LDTK, PICTURE, ROS_MAP, NPY, TEXT_GRID)  # the other formats usually need no choices
OPTIONS = {option for entry in PREVIEWED for option in entry.options}


def needs_preview(entry: Format, keywords: Keywords) -> bool:
    return entry in PREVIEWED and all(keywords.get(option) is None for option in OPTIONS)


@dataclass(frozen=True, eq=False)
class ImportPreview:
    """What there is to choose from in a Tiled map."""

    tiled: TiledMap
    walls: list[Candidate]
    costs: list[Candidate]
    gids: list[int]  # in use, those of lower layers first
    top_tiles: Ints  # [y, x]: the gid that is seen there, or failing that one of a hidden layer
    rules: list[str]  # one for each layer, property, class and name

    def choices(self, keywords: Keywords) -> tuple[TiledChoices, list[str]]:
        """The choices to start from, guessed where the keywords give none, and a note on each guess."""
        rules, notes = [], []
        for what, candidates in (("walls", self.walls), ("costs", self.costs)):
            guessed = list(guessed_rules(candidates))
            rules.append(keywords.get(what) or guessed)
            if guessed and not keywords.get(what):
                titles = (title[0].lower() + title[1:] for title in map(title_of_rule, guessed))
                notes.append(f"Guessed the {what} from the {listed(titles, 'and the')}.")
        if not rules[0]:
            notes.insert(0, "Nothing in the map is marked as walls: tick a layer, or click tiles.")
        return TiledChoices.from_rules(*rules), notes

    def tile_at(self, cell: Cell) -> int:
        return int(self.top_tiles[cell[1], cell[0]])

    def cells_of(self, gid: int, cut: tuple[slice, slice]) -> Ints:
        cells = np.zeros(self.top_tiles[cut].shape, bool)
        for layer in self.tiled.layers:
            if layer.gids is not None and gid in layer.used:
                cells |= layer.gids[cut] & ID_BITS == gid
        return cells


def survey_of(path: Path) -> ImportPreview:
    tiled = parse_tiled(Source.from_file(path))
    gids = dict.fromkeys(gid for layer in tiled.tile_layers for gid in sorted(layer.used))
    top_tiles = np.zeros((tiled.frame.height, tiled.frame.width), np.uint32)
    for layer in sorted(tiled.tile_layers, key=lambda layer: layer.visible):
        np.copyto(top_tiles, ids := layer.ids, where=ids != 0)
    return ImportPreview(
        tiled, wall_candidates(tiled), cost_candidates(tiled), list(gids), top_tiles, every_rule(tiled)
    )


@dataclass(frozen=True, eq=False)
class Draft:
    opened: Opened
    wall_count: int


def draft_of(path: Path, keywords: Keywords, survey: ImportPreview | None) -> Draft:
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
