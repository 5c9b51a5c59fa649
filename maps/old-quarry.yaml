wayscope: 1
name: Old quarry
description: A* heads straight for the goal, but the flooded pit costs too much to cross. Watch it work round the shore and find the gap in the rock.
legend:
  ":": {name: sand, cost: 2}
  "%": {name: mud, cost: 5}
  "~": {name: water, cost: 9}
  "^": {name: forest, cost: 3}
terrain: |
  ^^^^^......####......^^^^^
  ^^^......########......^^^
  ^^.....###......####.....^
  ^.....##...........##.....
  ......#.....%%%.....#.....
  ......#....%~~~%....#.....
  ..........%~~~~~%...#.....
  ..........%~~~~~%...#.....
  ......#...%~~~~%....#.....
  ......#....%%~%....##..##.
  ......##.....%.....#....#.
  .##....#................#.
  .##....##.................
  ........###........##.....
  ..........####...###...::.
  ^...::.......#####....::::
  ^^.::::..............:::::
  ^^^^:::::..........:::::::
traps:
  - {at: [9, 4], period: 5}
  - {at: [19, 11], period: 3}
  - {at: [19, 12], period: 4}
agents:
  - {name: Miner, start: [2, 6], goal: [23, 6]}
