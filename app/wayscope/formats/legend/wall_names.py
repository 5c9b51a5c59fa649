"""The names by which a level's layers, properties and values say that they are walls."""

import re

COLLISION = r"collisions?|collides?|colliders?|collidable|solids?|blocked|blocking|blockers?|impassable|unwalkable"
WALL = rf"{COLLISION}|walls?|obstacles?"
FREE = r"walkable|passable|traversable"


def words_of(name: str) -> str:
    """The lower-case words of a name, so that `isSolid`, `is_solid` and `Solid 2` are all "solid"."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return " ".join(word for word in words if word not in ("is", "layer", "tiles"))


def mentions_walls(name: str) -> bool:
    words = words_of(name)
    return bool(re.search(rf"\b({WALL})\b", words)) and not re.search(r"\b(no|non|not)\b", words)
