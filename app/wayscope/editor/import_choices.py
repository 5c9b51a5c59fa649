"""What the user has ticked and clicked for a Tiled map, to and from the rules that the reader takes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Self

from wayscope.formats.tiled.model import ID_BITS
from wayscope.formats.tiled.rules import NONE, WALLS_IN

WALL, PLAIN = "wall", ""


@dataclass
class Choices:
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
        """A second click with the same meaning takes it back."""
        if self.tiles.pop(gid, PLAIN) != meaning and meaning != PLAIN:
            self.tiles[gid] = meaning

    def rules(self, lowest_first: Sequence[int]) -> dict[str, tuple[str, ...]]:
        """Later costs cover earlier ones, so a bridge must come after the water beneath it."""
        depth = {gid: place for place, gid in enumerate(lowest_first)}
        gids = sorted(self.tiles, key=lambda gid: depth.get(gid, -1))
        solid = ",".join(str(gid) for gid in sorted(gids) if self.tiles[gid] == WALL)
        runs = groupby((gid for gid in gids if self.tiles[gid] != WALL), self.tiles.get)
        walls = (*self.walls, *[f"tiles:{solid}"] * bool(solid))
        costs = (*self.costs, *(f"tiles:{','.join(map(str, run))}={meaning}" for meaning, run in runs))
        return {"walls": walls or (NONE,), "costs": costs or (NONE,)}


def title_of_rule(rule: str) -> str:
    kind, _, rest = rule.partition(":")
    if kind == WALLS_IN:
        return f"Layer “{rest}” without small items"
    if rest:
        return f"{kind.capitalize()} “{rest.replace('=', ' = ')}”"
    return {"shapes": "Collision shapes", "empty": "Cells with no tile"}.get(kind, rule)
