# The examples in the order in which they are taught. Each map in maps/ is in one lesson.
"1. Work it by hand": [first-steps, five-nodes, romania]
"2. Ties, and heuristics that mislead": [ties, overestimate, reopening, greedy-trap]
"3. The cost of ground": [old-quarry, castle-road, river-delta, hedge-maze, marsh-race]
"4. Quicker searches, and straighter routes": [market-square, skerries, pillared-hall, fog-maze]
"5. Real levels": [terraces, tank-gate, two-floors, tactics]
"6. Traps and resources": [blinking-pass, trap-gauntlet, toll-road, minefield, low-tide, whiston-resources]
"7. A few agents": [corridor, doorway, junction, crossroads]
"8. Crowds": [warehouse, guards, tower-defence, endless-warehouse]
"9. MacGregor's experiments":
  [macgregor-open-field, macgregor-pocket, macgregor-closed-pocket, macgregor-one-gap, macgregor-race, macgregor-chase]
