wayscope: 1
name: Marsh race
description: Greedy search thinks least, but wades through the marsh and comes last. Dijkstra finds the best route, but only after looking almost everywhere; A* finds one as good much sooner, and wins.
grid: hex
legend:
  "%": {name: marsh, cost: 4}
  "~": {name: water, cost: 9}
  "^": {name: forest, cost: 3}
terrain: |
  ^^^^.................^^^^^
  ^^.......##............^^^
  ^.........#..............^
  ..........................
  ...............%%.........
  ....#......%%%%%%%....#...
  ...##.....%%%~~%%%%...#...
  .........%%%%%%%%%%.......
  ..........%%%%%%%%%%......
  .........%%%%~~~%%%.......
  ....#.....%%~~~~%%%...##..
  ....##.....%%~~%%%........
  ^...........%%%%%........^
  ^^......#.....%%........^^
  ^^^^...##............^^^^^
agents:
  - {name: Runner, start: [6, 7], goal: [22, 7]}
racers: ["astar", "greedy", "dijkstra"]
