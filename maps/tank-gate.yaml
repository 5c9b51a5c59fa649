wayscope: 2
name: Tank and gate
description: The tank is two cells wide, so the near gate is too narrow. Fields (U) has its clearance, and lets you resize it.
grid: iso
moves: 8
legend:
  "%": {name: mud, cost: 5}
  "^": {name: trees, cost: wall}
terrain: |
  ^^......#......^
  ^.......#.......
  ........#.......
  ................
  ........#.......
  ........#...^^..
  ...%%...#....^..
  ...%%%..#.......
  ................
  ................
  ^.......#......^
  ^^......#.....^^
fences:
  - [[9, 6], [9, 7]]
  - [[10, 6], [10, 7]]
agents:
  - {name: Tank, start: [2, 2], goal: [13, 2], size: 2}
