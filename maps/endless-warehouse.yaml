wayscope: 2
name: Endless warehouse
description: Twenty robots fetch from the shelves for ever. The chart counts their goals reached, so compare how fast it rises under each scheme.
moves: 4
legend:
  "=": {name: road, cost: 1}
terrain: |
  =.......................=
  =..####.####.####.####..=
  =..####.####.####.####..=
  =.......................=
  =..####.####.####.####..=
  =..####.####.####.####..=
  =.......................=
  =..####.####.####.####..=
  =..####.####.####.####..=
  =.......................=
  =..####.####.####.####..=
  =..####.####.####.####..=
  =.......................=
ticks: 120
agents:
  - {name: Robot 1, start: [24, 4], patrol: [[8, 3], [24, 4], [19, 6], [24, 4]]}
  - {name: Robot 2, start: [0, 4], patrol: [[16, 3], [0, 4], [3, 6], [0, 4]]}
  - {name: Robot 3, start: [0, 10], patrol: [[21, 3], [0, 10], [3, 3], [0, 10]]}
  - {name: Robot 4, start: [0, 3], patrol: [[18, 9], [0, 3], [10, 9], [0, 3]]}
  - {name: Robot 5, start: [24, 7], patrol: [[18, 3], [24, 7], [9, 3], [24, 7]]}
  - {name: Robot 6, start: [24, 1], patrol: [[4, 9], [24, 1], [6, 9], [24, 1]]}
  - {name: Robot 7, start: [24, 12], patrol: [[18, 6], [24, 12], [19, 3], [24, 12]]}
  - {name: Robot 8, start: [24, 9], patrol: [[11, 3], [24, 9], [5, 3], [24, 9]]}
  - {name: Robot 9, start: [24, 10], patrol: [[14, 9], [24, 10], [14, 3], [24, 10]]}
  - {name: Robot 10, start: [0, 7], patrol: [[13, 3], [0, 7], [14, 6], [0, 7]]}
  - {name: Robot 11, start: [24, 6], patrol: [[11, 6], [24, 6], [10, 3], [24, 6]]}
  - {name: Robot 12, start: [24, 0], patrol: [[8, 6], [24, 0], [20, 6], [24, 0]]}
  - {name: Robot 13, start: [0, 6], patrol: [[6, 3], [0, 6], [19, 9], [0, 6]]}
  - {name: Robot 14, start: [24, 3], patrol: [[5, 6], [24, 3], [15, 9], [24, 3]]}
  - {name: Robot 15, start: [0, 11], patrol: [[21, 6], [0, 11], [20, 9], [0, 11]]}
  - {name: Robot 16, start: [0, 12], patrol: [[11, 9], [0, 12], [15, 3], [0, 12]]}
  - {name: Robot 17, start: [24, 2], patrol: [[4, 6], [24, 2], [4, 3], [24, 2]]}
  - {name: Robot 18, start: [0, 8], patrol: [[9, 6], [0, 8], [20, 3], [0, 8]]}
  - {name: Robot 19, start: [0, 0], patrol: [[21, 9], [0, 0], [9, 9], [0, 0]]}
  - {name: Robot 20, start: [0, 9], patrol: [[5, 9], [0, 9], [10, 6], [0, 9]]}
