study: 1
name: Algorithms
question: What does a faster search give up?
description: >
  Every algorithm answers the same random queries with its usual settings. Then A* answers them with every heuristic of a grid,
  on squares and on hexagons.
  The optimum is the cheapest route by the grid's own moves, so a route at any angle can cost less.
  Times and expansions leave out what is built once for a map, such as clusters and landmarks.
  On squares, A* has a faster loop for the heuristics auto, octile and zero, so compare heuristics by expansions.
  These maps have no traps or resources, so the algorithms for those show only what they cost on plain ground.
  An algorithm that cannot take a map is listed as refused.
seed: 1729
maps:
  - generate: random
  - generate: rooms
  - generate: terrain  # ground of several costs, which jps, visibility-graph and navmesh refuse
queries: 50
repeats: 3
settings: {size: 64, time_limit: 2}  # on a large map, idastar runs out of time
parts:
  - name: algorithms
    cross:
      algorithm: [astar, dijkstra, bidirectional, idastar, jps, lpa, dstar-lite,
                  bfs, greedy, dfs, rtaa, hpa, theta, lazy-theta, visibility-graph, navmesh, hpt,
                  mod-theta, mod-hpt, spacetime, multi-objective, strategic, survivability, pareto]
  - name: squares
    settings: {algorithm: astar}
    cross:  # with diagonal moves, manhattan overestimates
      heuristic: [zero, auto, euclidean, alt-best, alt, chebyshev, octile, manhattan]
  - name: hexagons
    settings: {algorithm: astar, grid: hex}
    cross:
      heuristic: [zero, auto, euclidean, alt-best, alt, hex]

charts:
  - {title: Time by algorithm, y: time_ms, x: algorithm, each: map, where: {part: algorithms}, log: true}
  - {title: Expansions by algorithm, y: expanded, x: algorithm, each: map, where: {part: algorithms}, log: true}
  - title: Cost above the optimum
    y: excess
    x: algorithm
    series: map
    where: {algorithm: [bfs, greedy, hpa, theta, lazy-theta, visibility-graph, navmesh, hpt]}  # dfs and rtaa would dwarf these
  - title: Expansions by heuristic
    y: expanded
    x: heuristic
    series: map
    each: part
    where: {part: [squares, hexagons]}
  - {title: Work against the length of the route, y: expanded, x: steps, series: algorithm, where: {algorithm: [astar, dijkstra, greedy], part: algorithms}}
  - {title: Expansions against those of A*, y: expanded, series: algorithm, against: astar, log: true, where: {algorithm: [astar, bidirectional, jps], part: algorithms}}

tables:
  - title: Algorithms
    by: [map, algorithm]
    show: [status, time_ms, expanded, excess, optimal]
    where: {part: algorithms}
    against: {algorithm: astar}
  - title: Heuristics
    by: [part, map, heuristic]
    show: [time_ms, expanded, excess, optimal]
    where: {part: [squares, hexagons]}
    against: {heuristic: zero}

quick:
  queries: 5
  settings: {time_limit: 20}
