study: 1
name: Algorithms
question: What does a faster search give up?
description: >
  Every algorithm answers the same random queries, and then A* answers them with every heuristic.
seed: 1729
maps:
  - {generate: random, size: 64}
  - {generate: rooms, size: 64}
  - {generate: caves, size: 64}
  - {generate: terrain, size: 64}
queries: 30
settings: {time_limit: 5}
parts:
  - name: algorithms
    cross:
      algorithm: [astar, dijkstra, bidirectional, idastar, jps, bfs, greedy, dfs, theta, lazy-theta, hpa, hpt,
                  mod-theta, mod-hpt, spacetime, lpa, dstar-lite, rtaa, multi-objective, strategic, survivability, pareto]
  - name: heuristics
    cross:
      heuristic: [auto, zero, chebyshev, euclidean, octile, manhattan, alt-best, alt]
  - name: hex heuristics
    settings: {grid: hex}
    cross:
      heuristic: [zero, euclidean, hex, alt-best, alt]
charts:
  - {title: Time of each algorithm, y: time_ms, x: algorithm, where: {part: algorithms}, log: true}
tables:
  - {by: [map, algorithm], show: [status, time_ms, expanded, excess], where: {part: algorithms}}
