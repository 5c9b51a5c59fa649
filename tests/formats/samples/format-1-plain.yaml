wayscope: 1
name: Ambush at the ford
description: Shown when the map is opened.
grid: hex
layout: even-q
legend:
  "~": {name: water, cost: 12.5}
  "=": {name: road, cost: 0.5}
  "X": wall
terrain: |
  ..#..~~.
  ..#..~~X
  ====33==
traps:
  - {at: [4, 0], period: 3}
  - {at: [4, 1], period: 4, phase: 1, active: 2}
distance_rate: 2
scheme: cooperative
planner: whca
at_goal: stay
params: {window: 8}
agents:
  - {name: Red, start: [0, 0], goal: [7, 2]}
  - {name: Blue, start: [0, 1], goal: [7, 0], algorithm: astar, heuristic: euclidean, params: {weight: 1.5}, priority: 1}
  - {name: Café, start: [1, 0], goal: [6, 2], open_list: binary-heap, costs: {water: wall}}
racers: ["astar", "astar:weight=2", "greedy"]
