"""The names of the tileset, layers and properties that we add to a Tiled map, by which we recognise them later."""

TILESET = "Wayscope"
OUR_LAYERS = tuple(f"Wayscope {part}" for part in ("walls", "costs", "fences", "traps", "agents"))
WALLS, COSTS, FENCES, TRAPS, AGENTS = OUR_LAYERS
FENCE, ONE_WAY = "fence", "one-way"  # the classes of the lines in FENCES
PREFIX = "wayscope."  # of a map's properties
MOVEMENT = ("moves", "corners", "diagonal")
