"""The registry of algorithms, in the order of the menu."""

from wayscope.base.registry import Registry
from wayscope.search.algorithms.astar import ASTAR
from wayscope.search.algorithms.bfs import BFS
from wayscope.search.algorithms.dfs import DFS
from wayscope.search.algorithms.dijkstra import DIJKSTRA
from wayscope.search.algorithms.greedy import GREEDY
from wayscope.search.algorithms.spacetime import SPACETIME

ALGORITHMS = Registry("algorithm", [ASTAR, DIJKSTRA, BFS, GREEDY, DFS, SPACETIME])
DEFAULT_ALGORITHM = ASTAR.name
