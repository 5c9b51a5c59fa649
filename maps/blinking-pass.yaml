wayscope: 1
name: Blinking pass
description: Traps never block, and A* ignores them. Finish the search, then press W to walk the route and see which ones fire.
grid: hex
layout: odd-q
legend:
  ":": {name: sand, cost: 2}
  "^": {name: forest, cost: 3}
terrain: |
  ^^^..####....####...^^^
  ^^....###.....###....^^
  ^......##.....##......^
  .......#...#...........
  ...........##..........
  .......#...##..#.......
  ......##...#...##......
  .....###.......###.....
  ......##..:::..##......
  .......#.:::::.#.......
  ..........:::..#.......
  ^......#.......##.....^
  ^^....###.....####...^^
  ^^^..#####...######.^^^
traps:
  - {at: [7, 4], period: 3}
  - {at: [7, 10], period: 4}
  - {at: [11, 2], period: 4}
  - {at: [11, 7], period: 5, active: 2}
  - {at: [13, 6], period: 3, phase: 1}
  - {at: [15, 3], period: 4, phase: 2}
  - {at: [15, 4], period: 2}
  - {at: [18, 5], period: 3, phase: 2}
agents:
  - {name: Runner, start: [1, 6], goal: [21, 7]}
