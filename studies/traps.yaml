study: 1
name: Timed traps
question: What does it cost to dodge traps?
after: Darwin (2021)
description: >
  Each map is laid out as hexes, and its trees, or else its walls, become traps that are armed on one tick in every
  period. A*, Theta* and their hierarchical forms ignore the traps. The Mod forms steer round them, and space-time A*,
  which may wait, takes the fewest hits possible. The paper gives no period, so several are tried. Its rule only blocks
  lines of sight, and is marked "paper". The other Mod forms add Wayscope's penalty for a plain step onto an armed trap.
  A* is guided by the hex distance and Theta* by the Euclidean, so compare Theta*'s nodes with those of "A* Euclidean".

seed: 2021
maps:
  - {generate: random, name: Scattered traps, size: 49, density: 0.15}
  - {generate: caves, name: Fields of traps, size: 49}
queries: 130
repeats: 5
settings:
  grid: hex
  cluster: 10
  trap_symbols: "T#"  # the first of these that the map uses becomes traps

cross:
  trap_period: [2, 3, 4, 5, 8]
  search:
    - {name: A*, algorithm: astar}
    - {name: A* Euclidean, algorithm: astar, heuristic: euclidean}
    - {name: Theta*, algorithm: theta}
    - {name: Mod Theta* (paper), algorithm: mod-theta, trap_penalty: 0}
    - {name: Mod Theta*, algorithm: mod-theta}
    - {name: HPA*, algorithm: hpa}
    - {name: HPT*, algorithm: hpt}
    - {name: Mod HPT* (paper), algorithm: mod-hpt, trap_penalty: 0}
    - {name: Mod HPT*, algorithm: mod-hpt}
    - {name: Space-time A*, algorithm: spacetime}

charts:
  - {title: Trap hits on a route, y: trap_hits, x: trap_period, series: search, each: map, average: mean}
  - {title: Search time, y: time_ms, x: trap_period, series: search, each: map, log: true}
  - {title: Steps, y: steps, x: map, series: search, average: mean}
  - {title: Nodes expanded by the query, y: expanded, x: map, series: search, average: mean}
  - {title: Nodes with building the hierarchy, y: expanded_with_build, x: map, series: search, average: mean, log: true}

tables:
  - title: Hits and steps against HPT*, as means
    by: [map, trap_period, search]
    show: [trap_hits, steps]
    where: {search: [HPT*, Mod HPT* (paper), Mod HPT*]}
    average: mean
    against: {search: HPT*}
  - title: Median time against HPT*  # one busy moment would swamp a mean of times this short
    by: [map, trap_period, search]
    show: time_ms
    where: {search: [HPT*, Mod HPT* (paper), Mod HPT*]}
    against: {search: HPT*}
  - title: Every search, as means over all periods
    by: [map, search]
    show: [success, trap_hits, steps, cost, time_ms, expanded, expanded_with_build]
    average: mean

quick:
  queries: 20
  cross: {trap_period: [2, 3, 5]}
