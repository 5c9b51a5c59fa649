wayscope: 1
name: Crossroads
description: Six roads meet, and on their own routes all six travellers reach the middle on the same tick. Choose another scheme to see who gives way.
grid: hex
legend:
  "=": {name: road, cost: 1}
  ":": {name: sand, cost: 2}
  "^": {name: forest, cost: 4}
  "~": {name: water, cost: wall}
terrain: |
  ^^^^^=^^^^^=^^^^^
  ^^^^^=^~~^=^^^^^^
  ^^^^^^=^~^=^^^^^^
  ^^^^~^=^^=^~^^^^^
  ^^^^~~^=:=^~~^^^^
  ^^^^^^:==:^^^^^^^
  =================
  ^^^^^^:==:^^^^^^^
  ^^^^~~^=:=^~~^^^^
  ^^^^~^=^^=^~^^^^^
  ^^^^^^=^~^=^^^^^^
  ^^^^^=^~~^=^^^^^^
  ^^^^^=^^^^^=^^^^^
scheme: non-cooperative
agents:
  - {name: Red, start: [3, 6], goal: [14, 6]}
  - {name: Blue, start: [5, 1], goal: [11, 12]}
  - {name: Yellow, start: [10, 1], goal: [5, 12]}
  - {name: Green, start: [13, 6], goal: [2, 6]}
  - {name: Pink, start: [10, 11], goal: [5, 0]}
  - {name: White, start: [5, 11], goal: [11, 0]}
