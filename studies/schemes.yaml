study: 1
name: Multi-NPC schemes
question: Cooperate or compete?
after: MacGregor (2009)
description: >
  The thesis's 23 tests on each of its four environments: five searches for one NPC, then the same five and one mixed
  team for three NPCs under each scheme. Its two races follow. The environments are rebuilt from its text, so their
  walls differ from its pictures. The thesis timed thinking plus walking. Finish stands for that: an NPC's steps, plus a
  tick for every 20 nodes that it expands, which is the same on every machine. Time is the measured planning alone.

maps: [macgregor-open-field, macgregor-pocket, macgregor-closed-pocket, macgregor-one-gap]
queries: own  # the map's own agents; a map with too few gets random ones
repeats: 15
settings: {grid: iso, moves: 4}

parts:
  - name: alone  # tests 1 to 5
    cross:
      group:
        - {name: Alone, agents: 1, planner: independent}
      method:
        - {name: Dijkstra, algorithm: dijkstra}
        - {name: Greedy, algorithm: greedy}  # the thesis's "BFS", for best-first search
        - {name: A* Manhattan, algorithm: astar, heuristic: manhattan}
        - {name: A* Euclidean, algorithm: astar, heuristic: euclidean}
        - {name: A* octile, algorithm: astar, heuristic: octile}  # the thesis's "diagonal"
  - name: teams  # tests 6 to 23
    settings: {agents: 3}
    cross:
      group:
        - {name: Cooperative, planner: priority-wait}
        - {name: Non-cooperative, planner: independent}
        - {name: Competitive, planner: wait}
      method:
        - {name: Dijkstra, algorithm: dijkstra}
        - {name: Greedy, algorithm: greedy}
        - {name: A* Manhattan, algorithm: astar, heuristic: manhattan}
        - {name: A* Euclidean, algorithm: astar, heuristic: euclidean}
        - {name: A* octile, algorithm: astar, heuristic: octile}
        - name: Mixed team
          team: ["astar:heuristic=manhattan", "astar:heuristic=euclidean", "astar:heuristic=octile"]
  - name: race
    maps: [macgregor-race]
    cross:
      line-up:
        - name: Manhattan, Dijkstra, greedy, Euclidean
          racers:
            - astar:heuristic=manhattan
            - dijkstra
            - greedy
            - astar:heuristic=euclidean
        - name: Manhattan, octile, Euclidean, Manhattan
          racers:
            - astar:heuristic=manhattan
            - astar:heuristic=octile
            - astar:heuristic=euclidean
            - astar:heuristic=manhattan

charts:
  - {title: Thinking plus walking for one NPC, y: finish, x: map, series: method, where: {part: alone}}
  - {title: Nodes expanded for one NPC, y: expanded, x: map, series: method, where: {part: alone}}
  - {title: Steps for one NPC, y: steps, x: map, series: method, where: {part: alone}}
  - {title: Steps of an NPC by scheme, y: steps, x: map, series: group, where: {part: teams}, average: mean}
  - {title: Hits by scheme, y: hits, x: map, series: group, where: {part: teams}, average: mean}
  - {title: Planning time by scheme, y: time_ms, x: method, series: group, where: {part: teams}}
  - {title: 'The races, with racers in the order named', y: finish, x: line-up, series: racer, where: {part: race}}

tables:
  - title: The 23 tests on each map
    by: [map, group, method]
    show: [agent_steps, hits, conflicts, expanded, finish, time_ms]
    where: {part: [alone, teams]}
  # The thesis's tables 17 and 18, each ranked twice. Table 17 leaves out the mixed teams.
  - title: Searches ranked by finish (thinking plus walking)
    rank: finish
    of: method
    within: [map, group]
    where: {method: [Dijkstra, Greedy, A* Manhattan, A* Euclidean, A* octile]}
  - title: Searches ranked by measured planning time
    rank: time_ms
    of: method
    within: [map, group]
    where: {method: [Dijkstra, Greedy, A* Manhattan, A* Euclidean, A* octile]}
  - {title: Schemes ranked by finish, rank: finish, of: group, within: map, where: {part: teams}}
  - {title: Schemes ranked by measured planning time, rank: time_ms, of: group, within: map, where: {part: teams}}
  - {title: The races, by: [line-up, map, racer], show: [place, steps, expanded, finish], where: {part: race}}

quick: {repeats: 3}
