wayscope: 2
name: Tactics
description: Where do six movement points reach, over hills, woods and a fence? Choose Fields (U), and then Range.
grid: hex
legend:
  "~": {name: water, cost: 9}
  "^": {name: forest, cost: 2}
  "%": {name: mud, cost: 3}
terrain: |
  ..^^......~~...
  .^^^......~~...
  ..^.......~....
  ..........%%...
  ......^....~...
  .....^^....~~..
  ............~..
  ..%%........~..
  .%%%.....^^.~~.
  ..%......^^^.~.
  ..........^..~.
heights: |
  000001222000000
  000001232000011
  000011222000011
  000001200000001
  000000000000000
  000000000000000
  000000000000000
  000000220000000
  000002331000000
  000002221000000
  000000110000000
climb_cost: 1
fences:
  - [[3, 4], [4, 4]]
  - [[3, 5], [4, 4]]
  - [[3, 5], [4, 5]]
  - [[3, 5], [4, 6]]
  - [[3, 6], [4, 6]]
agents:
  - {name: Knight, start: [7, 5], goal: [[14, 1], [1, 10]]}
