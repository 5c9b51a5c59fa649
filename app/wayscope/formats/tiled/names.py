"""The names of the tileset, layers and properties that we add to a Tiled map, by which we recognise them later."""

TILESET = "Wayscope"
WALLS, COSTS, TRAPS, AGENTS = OUR_LAYERS = tuple(f"Wayscope {part}" for part in ("walls", "costs", "traps", "agents"))
PREFIX = "wayscope."  # of a map's properties
MOVEMENT = ("moves", "corners", "diagonal")
