"""How each of a map's agents looks: a colour and, for those who cannot tell colours apart, a letter."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wayscope.draw.map.view import axial_points
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.theme import Colour, Theme, legible_on
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map

MOST_LETTERED = 99
NAMES = ("Red", "Blue", "Yellow", "Green", "Pink", "White")  # the themes' colours for agents
SPARE_COLOURS = NAMES[::-1]  # new agents are named from the front of the list, so the two meet as late as can be


class Flags(NamedTuple):
    """One for each cell that is a goal, or on a patrol."""

    points: Floats
    owners: Ints  # the first agent that has it
    is_shared: Ints
    look_of: Ints


@dataclass(frozen=True, eq=False)
class AgentStyles:
    looks: list[tuple[Colour, str]]  # the different ones
    look_of: Ints  # for each agent
    starts: Floats  # axial
    goals: Floats
    sizes: Ints
    flags: Flags
    start_cells: Ints

    def __len__(self) -> int:
        return len(self.look_of)

    def look(self, agent: int) -> tuple[Colour, str]:
        return self.looks[int(self.look_of[agent])]


def agent_colours(names: Sequence[str], spare: Sequence[str] = SPARE_COLOURS) -> list[str]:
    """The name of each agent's colour. None depends on a later agent, so adding one changes nobody's.

    An agent named after a colour has it, and "Agent 3" has the third spare one, whoever else is there.
    Any other takes the spare colour that is least used by the agents before it.
    """
    uses: Counter[str] = Counter()
    colours = []
    for name in names:
        if name.capitalize() in NAMES:
            colour = name.capitalize()
        elif numbered := re.fullmatch(r"Agent (\d{1,9})", name):
            colour = spare[(int(numbered[1]) - 1) % len(spare)]
        else:
            colour = min(spare, key=uses.__getitem__)
        uses[colour] += 1
        colours.append(colour)
    return colours


def agent_styles_of(world: Map, theme: Theme) -> AgentStyles:
    names = [agent.name for agent in world.agents]
    colours = [theme.agents[colour] for colour in agent_colours(names)]
    looks = list(zip(colours, _letters(names), strict=True))
    places = {look: place for place, look in enumerate(dict.fromkeys(looks))}
    ends = np.array([(agent.start, agent.goal) for agent in world.agents], np.int64).reshape(-1, 2, 2)
    starts, goals = (axial_points(world.geometry, ends[:, end, 0], ends[:, end, 1]) for end in (0, 1))
    look_of, sizes = (
        np.array(column, np.int64)
        for column in ([places[look] for look in looks], [agent.size for agent in world.agents])
    )
    owners_of = defaultdict(list)
    for place, agent in enumerate(world.agents):
        for goal in () if agent.chase else set(agent.goals):
            owners_of[goal].append(place)
    cells = np.array(list(owners_of), np.int64).reshape(-1, 2)
    owners, is_shared = (
        np.array([one[0] for one in owners_of.values()], np.int64),
        np.array([len(one) > 1 for one in owners_of.values()], bool),
    )
    points = axial_points(world.geometry, cells[:, 0], cells[:, 1])
    flags = Flags(points, owners, is_shared, np.where(is_shared, len(places), look_of[owners]))
    return AgentStyles([*places, (theme.path, "")], look_of, starts, goals, sizes, flags, ends[:, 0])


def draw_chip(painter: Painter, styles: AgentStyles, agent: int, centre: tuple[int, int]) -> None:
    colour, letter = styles.look(agent)
    painter.disc(centre, 17, colour)
    painter.text(letter, centre, legible_on(colour), 10 if len(letter) < 2 else 9, True, "centre")


def _letters(names: list[str]) -> list[str]:
    """Each agent's letter: the number that ends its name, or its initial. If that is shared, its place in the list."""
    if len(names) > MOST_LETTERED:
        return [""] * len(names)
    letters = [found[1] if (found := re.search(r"\D(\d\d?)$", name)) else name.strip()[:1].upper() for name in names]
    users = Counter(letters)
    return [letter if letter and users[letter] == 1 else str(place) for place, letter in enumerate(letters, 1)]
