wayscope: 1
name: Corridor
description: Red and Blue meet head-on, and waiting is a deadlock. Choose the cooperative scheme, and one steps into the bay to let the other by.
moves: 4
legend:
  "^": {name: forest, cost: 3}
  ":": {name: sand, cost: 1}
terrain: |
  ^^..###########..^^
  ^...###########...^
  ....####:######....
  ....:::::::::::....
  ....###########....
  ^...###########...^
  ^^..###########..^^
scheme: competitive
planner: wait
agents:
  - {name: Red, start: [2, 3], goal: [17, 2]}
  - {name: Blue, start: [16, 3], goal: [1, 4]}
