"""How each of a map's agents looks: a colour and, since hue never stands alone, a letter."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from wayscope.draw.theme import Colour, Theme
from wayscope.draw.view import axial_points
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map

MOST_LETTERED = 99


@dataclass(frozen=True, eq=False)
class Cast:
    looks: list[tuple[Colour, str]]  # the different ones
    look_of: Ints  # for each agent
    starts: Floats  # axial
    goals: Floats

    def __len__(self) -> int:
        return len(self.look_of)

    def look(self, agent: int) -> tuple[Colour, str]:
        return self.looks[int(self.look_of[agent])]


def cast_of(world: Map, theme: Theme) -> Cast:
    """An agent named after a colour has it. The others take the colours that are left, in turn."""
    names = [agent.name for agent in world.agents]
    named = {name.lower(): colour for name, colour in theme.agents.items()}
    spoken_for = {name.lower() for name in names} & set(named)
    spare = sorted(named, key=lambda name: name in spoken_for)
    colours, turn = [], 0
    for name in names:
        colours.append(named.get(name.lower()) or named[spare[turn % len(spare)]])
        turn += name.lower() not in named
    looks = list(zip(colours, _letters(names), strict=True))
    places = {look: place for place, look in enumerate(dict.fromkeys(looks))}
    ends = np.array([(agent.start, agent.goal) for agent in world.agents], np.int64).reshape(-1, 2, 2)
    starts, goals = (axial_points(world.geometry, ends[:, end, 0], ends[:, end, 1]) for end in (0, 1))
    return Cast(list(places), np.array([places[look] for look in looks], np.int64), starts, goals)


def _letters(names: list[str]) -> list[str]:
    """A name's closing number, or its initial; where that is not its own, its place in the list."""
    if len(names) > MOST_LETTERED:
        return [""] * len(names)
    letters = [found[1] if (found := re.search(r"\D(\d\d?)$", name)) else name.strip()[:1].upper() for name in names]
    users = Counter(letters)
    return [letter if letter and users[letter] == 1 else str(place) for place, letter in enumerate(letters, 1)]
