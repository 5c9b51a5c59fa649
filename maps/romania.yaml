wayscope: 2
name: Romania
description: The road map of Russell and Norvig's textbook. A* finds 418 by way of Pitesti, while Greedy follows h alone through Fagaras, for 450.
nodes:
  Arad: {at: [91, 108], h: 366}
  Bucharest: {at: [400, 273], h: 0}
  Craiova: {at: [253, 312], h: 160}
  Drobeta: {at: [165, 301], h: 242}
  Eforie: {at: [562, 307], h: 161}
  Fagaras: {at: [305, 151], h: 176}
  Giurgiu: {at: [375, 330], h: 77}
  Hirsova: {at: [534, 250], h: 151}
  Iasi: {at: [473, 94], h: 226}
  Lugoj: {at: [165, 221], h: 244}
  Mehadia: {at: [168, 261], h: 241}
  Neamt: {at: [406, 63], h: 234}
  Oradea: {at: [131, 29], h: 380}
  Pitesti: {at: [320, 232], h: 100}
  Rimnicu: {at: [233, 190], h: 193}
  Sibiu: {at: [207, 143], h: 253}
  Timisoara: {at: [94, 190], h: 329}
  Urziceni: {at: [456, 250], h: 80}
  Vaslui: {at: [509, 156], h: 199}
  Zerind: {at: [108, 69], h: 374}
edges:
  - [Arad, Zerind, 75]
  - [Arad, Sibiu, 140]
  - [Arad, Timisoara, 118]
  - [Bucharest, Urziceni, 85]
  - [Bucharest, Pitesti, 101]
  - [Bucharest, Giurgiu, 90]
  - [Bucharest, Fagaras, 211]
  - [Craiova, Drobeta, 120]
  - [Craiova, Rimnicu, 146]
  - [Craiova, Pitesti, 138]
  - [Drobeta, Mehadia, 75]
  - [Eforie, Hirsova, 86]
  - [Fagaras, Sibiu, 99]
  - [Hirsova, Urziceni, 98]
  - [Iasi, Vaslui, 92]
  - [Iasi, Neamt, 87]
  - [Lugoj, Timisoara, 111]
  - [Lugoj, Mehadia, 70]
  - [Oradea, Zerind, 71]
  - [Oradea, Sibiu, 151]
  - [Pitesti, Rimnicu, 97]
  - [Rimnicu, Sibiu, 80]
  - [Urziceni, Vaslui, 142]
agents:
  - {start: Arad, goal: Bucharest}
