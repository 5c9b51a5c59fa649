"""The registry of algorithms, in the order of the menu."""

from wayscope.base.registry import Registry
from wayscope.search.algorithms.astar import ASTAR
from wayscope.search.algorithms.bfs import BFS
from wayscope.search.algorithms.bidirectional import BIDIRECTIONAL
from wayscope.search.algorithms.dfs import DFS
from wayscope.search.algorithms.dijkstra import DIJKSTRA
from wayscope.search.algorithms.greedy import GREEDY
from wayscope.search.algorithms.hpa.variants import HPA, HPT, MOD_HPT
from wayscope.search.algorithms.idastar import IDASTAR
from wayscope.search.algorithms.jps.jps import JPS
from wayscope.search.algorithms.lpa.lpa import DSTAR_LITE, LPA
from wayscope.search.algorithms.pareto.pareto import PARETO
from wayscope.search.algorithms.polygons.navmesh import NAVMESH
from wayscope.search.algorithms.polygons.visibility import VISIBILITY_GRAPH
from wayscope.search.algorithms.resources.multi_objective import MULTI_OBJECTIVE
from wayscope.search.algorithms.resources.strategic import STRATEGIC
from wayscope.search.algorithms.resources.survivability import SURVIVABILITY
from wayscope.search.algorithms.rtaa import RTAA
from wayscope.search.algorithms.spacetime.spacetime import SPACETIME
from wayscope.search.algorithms.theta.variants import LAZY_THETA, MOD_THETA, THETA

ALGORITHMS = Registry(
    "algorithm",
    [
        ASTAR,
        DIJKSTRA,
        BIDIRECTIONAL,
        IDASTAR,
        JPS,
        BFS,
        GREEDY,
        DFS,
        THETA,
        LAZY_THETA,
        VISIBILITY_GRAPH,
        NAVMESH,
        HPA,
        HPT,
        MOD_THETA,
        MOD_HPT,
        SPACETIME,
        LPA,
        DSTAR_LITE,
        RTAA,
        MULTI_OBJECTIVE,
        STRATEGIC,
        SURVIVABILITY,
        PARETO,
    ],
)
DEFAULT_ALGORITHM = ASTAR.name
