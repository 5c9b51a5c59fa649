"""Has the kernels of an open list's picture compiled before the window needs them."""

import numpy as np

from wayscope.search.open_lists.entry import OpenList
from wayscope.search.open_lists.playback import Playback
from wayscope.search.open_lists.switch import SWITCHED
from wayscope.search.solver import find_route
from wayscope.search.warm import mark_warm
from wayscope.world.agent import Method
from wayscope.world.map import Map


def playback_to_warm(open_list: OpenList) -> str:
    """Lists of one type share their kernels."""
    return (SWITCHED[0] if open_list in SWITCHED else open_list).name


def warm_playback(open_list: str) -> None:
    trace = find_route(Map.from_array(np.ones((3, 3))), (0, 0), (2, 2), Method(open_list=open_list), record=True).trace
    if trace and trace.lists:
        Playback(trace.lists).at(len(trace))
    mark_warm(warm_playback, open_list)
