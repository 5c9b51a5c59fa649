wayscope: 1
name: Trap gauntlet
description: Race it. A* runs straight into the traps. Mod HPT* swerves round those in the open, but cannot wait at the narrow gate. Space-time A* waits, and takes no hit, but thinks for so long that Mod HPT* wins.
grid: hex
layout: odd-r
legend:
  ":": {name: sand, cost: 2}
  "^": {name: forest, cost: 3}
  "~": {name: water, cost: 9}
terrain: |
  ^^^^..^###^^^...^^^####^^..^^^
  ^^.....###^.......^###^......^
  ^......##...........##........
  ........#...........#.........
  ........#...........#.....~~..
  .....::###.........###...~~~..
  ....:::###........####....~...
  ....:::.......................
  ....:::###....................
  .....::###........####........
  .......##..........###....::..
  ^.......#...........#....:::..
  ^.......#....~~~....#.........
  ^^.....##...~~~~~...##.......^
  ^^^^..^###^^~~~~~^^###^^...^^^
traps:
  - {at: [7, 7], period: 5, active: 4}
  - {at: [9, 7], period: 5, phase: 2, active: 4}
  - {at: [13, 7], period: 1}
  - {at: [13, 8], period: 1}
  - {at: [14, 5], period: 1}
  - {at: [14, 6], period: 1}
  - {at: [14, 7], period: 1}
  - {at: [14, 8], period: 1}
  - {at: [15, 6], period: 1}
  - {at: [15, 7], period: 1}
  - {at: [15, 8], period: 1}
  - {at: [19, 7], period: 4, phase: 2, active: 2}
  - {at: [19, 8], period: 4, phase: 2, active: 2}
  - {at: [21, 7], period: 4, active: 2}
  - {at: [21, 8], period: 4, active: 2}
  - {at: [24, 7], period: 3, phase: 2, active: 2}
  - {at: [24, 8], period: 3, phase: 2, active: 2}
  - {at: [25, 8], period: 3, active: 2}
agents:
  - {name: Runner, start: [1, 7], goal: [28, 8], algorithm: mod-hpt, params: {cluster: 5}}
racers: ["astar", "mod-hpt:cluster=5", "spacetime"]
