study: 1
name: Multi-NPC schemes
question: Cooperate or compete?
after: MacGregor (2009)
queries: own
repeats: 3
parts:
  - name: tests
    maps: [macgregor-open-field, macgregor-pocket, macgregor-closed-pocket, macgregor-one-gap]
    cross:
      group:
        - {name: Alone, agents: 1, planner: independent}
        - {name: Cooperative, agents: 3, planner: priority-wait}
        - {name: Competitive, agents: 3, planner: wait}
      method:
        - {name: Dijkstra, algorithm: dijkstra}
        - {name: A* Manhattan, algorithm: "astar:heuristic=manhattan"}
        - {name: Mixed, team: [greedy, "astar:heuristic=euclidean"]}
  - name: race
    maps: [macgregor-race]
    cross:
      line-up:
        - {name: Algorithms, racers: ["astar:heuristic=manhattan", dijkstra, greedy, "astar:heuristic=euclidean"]}
charts:
  - {y: expanded, x: map, series: method, where: {part: tests}}
tables:
  - {by: [map, group, method], show: [agent_steps, hits, expanded, time_ms], where: {part: tests}}
  - {rank: finish, of: method, within: [map, group], where: {part: tests}}
  - {by: [line-up, racer], show: [place, finish], where: {part: race}}
