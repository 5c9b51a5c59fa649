wayscope: 1
name: Warehouse
description: Thirty robots drive from the docks to the shelves, and thirty the other way. Cooperating, all arrive with no conflict; competing by waiting, they jam.
moves: 4
legend:
  "=": {name: road, cost: 1}
terrain: |
  ==.............................==
  ==.............................==
  ==...#####.#####.#####.#####...==
  ==...#####.#####.#####.#####...==
  ==.............................==
  ==.............................==
  ==...#####.#####.#####.#####...==
  ==...#####.#####.#####.#####...==
  ==.............................==
  ==.............................==
  ==.............................==
  ==...#####.#####.#####.#####...==
  ==...#####.#####.#####.#####...==
  ==.............................==
  ==.............................==
  ==...#####.#####.#####.#####...==
  ==...#####.#####.#####.#####...==
  ==.............................==
  ==.............................==
scheme: cooperative
agents:
  - {name: Robot 1, start: [32, 4], goal: [19, 14]}
  - {name: Robot 2, start: [0, 11], goal: [11, 10]}
  - {name: Robot 3, start: [32, 5], goal: [15, 8]}
  - {name: Robot 4, start: [32, 9], goal: [5, 10]}
  - {name: Robot 5, start: [32, 2], goal: [21, 10]}
  - {name: Robot 6, start: [0, 9], goal: [19, 8]}
  - {name: Robot 7, start: [32, 13], goal: [13, 8]}
  - {name: Robot 8, start: [0, 14], goal: [23, 10]}
  - {name: Robot 9, start: [32, 3], goal: [7, 10]}
  - {name: Robot 10, start: [32, 16], goal: [13, 10]}
  - {name: Robot 11, start: [0, 5], goal: [13, 1]}
  - {name: Robot 12, start: [0, 2], goal: [21, 14]}
  - {name: Robot 13, start: [0, 3], goal: [11, 8]}
  - {name: Robot 14, start: [32, 6], goal: [27, 17]}
  - {name: Robot 15, start: [32, 15], goal: [19, 17]}
  - {name: Robot 16, start: [32, 11], goal: [21, 4]}
  - {name: Robot 17, start: [0, 12], goal: [9, 17]}
  - {name: Robot 18, start: [32, 12], goal: [25, 10]}
  - {name: Robot 19, start: [0, 13], goal: [23, 14]}
  - {name: Robot 20, start: [0, 7], goal: [19, 10]}
  - {name: Robot 21, start: [0, 10], goal: [25, 4]}
  - {name: Robot 22, start: [0, 16], goal: [25, 17]}
  - {name: Robot 23, start: [32, 10], goal: [15, 14]}
  - {name: Robot 24, start: [32, 7], goal: [5, 1]}
  - {name: Robot 25, start: [32, 14], goal: [23, 1]}
  - {name: Robot 26, start: [0, 15], goal: [17, 10]}
  - {name: Robot 27, start: [0, 4], goal: [9, 8]}
  - {name: Robot 28, start: [0, 8], goal: [11, 17]}
  - {name: Robot 29, start: [32, 8], goal: [13, 17]}
  - {name: Robot 30, start: [0, 6], goal: [17, 14]}
  - {name: Robot 31, start: [19, 1], goal: [31, 12]}
  - {name: Robot 32, start: [21, 17], goal: [1, 11]}
  - {name: Robot 33, start: [11, 4], goal: [1, 9]}
  - {name: Robot 34, start: [21, 8], goal: [31, 3]}
  - {name: Robot 35, start: [5, 8], goal: [31, 8]}
  - {name: Robot 36, start: [23, 4], goal: [31, 15]}
  - {name: Robot 37, start: [15, 1], goal: [1, 3]}
  - {name: Robot 38, start: [13, 14], goal: [1, 7]}
  - {name: Robot 39, start: [27, 14], goal: [31, 13]}
  - {name: Robot 40, start: [17, 17], goal: [1, 6]}
  - {name: Robot 41, start: [25, 1], goal: [1, 12]}
  - {name: Robot 42, start: [5, 4], goal: [1, 13]}
  - {name: Robot 43, start: [5, 17], goal: [1, 14]}
  - {name: Robot 44, start: [27, 10], goal: [31, 9]}
  - {name: Robot 45, start: [15, 10], goal: [31, 11]}
  - {name: Robot 46, start: [7, 1], goal: [1, 10]}
  - {name: Robot 47, start: [23, 17], goal: [1, 8]}
  - {name: Robot 48, start: [13, 4], goal: [31, 6]}
  - {name: Robot 49, start: [17, 1], goal: [31, 2]}
  - {name: Robot 50, start: [15, 17], goal: [31, 14]}
  - {name: Robot 51, start: [7, 14], goal: [1, 4]}
  - {name: Robot 52, start: [15, 4], goal: [1, 15]}
  - {name: Robot 53, start: [27, 4], goal: [31, 4]}
  - {name: Robot 54, start: [25, 8], goal: [1, 5]}
  - {name: Robot 55, start: [23, 8], goal: [1, 16]}
  - {name: Robot 56, start: [9, 4], goal: [31, 7]}
  - {name: Robot 57, start: [11, 1], goal: [31, 16]}
  - {name: Robot 58, start: [5, 14], goal: [31, 5]}
  - {name: Robot 59, start: [11, 14], goal: [31, 10]}
  - {name: Robot 60, start: [17, 4], goal: [1, 2]}
