wayscope: 1
name: The closed pocket
description: The pocket's upper arm reaches the edge, so there is only one way round, and all three take it.
grid: iso
terrain: |
  ......#.........
  ......########..
  .............#..
  .............#..
  .............#..
  .............#..
  .............#..
  .............#..
  .............#..
  .............#..
  ......########..
  ................
agents:
- name: NPC 1
  start: [1, 1]
  goal: [15, 11]
- name: NPC 2
  start: [1, 0]
  goal: [15, 11]
- name: NPC 3
  start: [0, 1]
  goal: [15, 11]
