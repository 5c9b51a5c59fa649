"""Custom classes. A map has only the members that were changed, and the defaults are in the project's file."""

import contextlib
from pathlib import Path

from wayscope.formats.native.origin import anchored
from wayscope.formats.tiled.model import Properties
from wayscope.formats.tiled.parsing.record import Record, as_text

MAX_DEPTH = 8
MAX_MEMBERS = 1000  # of one class or property, with those of the classes within it


def project_of(map_file: Path) -> Path | None:
    """The nearest project file, in the map's folder or one above it."""
    for folder in anchored(map_file).parents:
        with contextlib.suppress(OSError, ValueError):
            if found := sorted(folder.glob("*.tiled-project")):
                return found[0]
    return None


class Classes:
    """Gives properties as Tiled shows them. A member of a class is named after its owner, as in `physics.solid`."""

    def __init__(self, project: Record | None) -> None:
        types = project.parts("propertyTypes") if project else []
        self._types = {one.text("name"): one for one in types if one.text("type") == "class"}
        self._defaults: dict[str, Properties] = {}

    @property
    def defaults(self) -> dict[str, Properties]:
        return {name: self._defaults_of(name, 0) for name in self._types}

    def with_defaults(self, kind: str, owner: Record) -> Properties:
        return {**self._defaults_of(kind, 0), **self.properties_of(owner)}

    def properties_of(self, owner: Record) -> Properties:
        given = owner.entries.get("properties")
        if isinstance(given, dict):  # as it was until Tiled 1.2
            return _flattened(owner, "", given, 0)
        return self._members(owner, "properties", 0)

    def _defaults_of(self, kind: str, depth: int) -> Properties:
        if kind not in self._types:
            return {}
        if kind not in self._defaults:
            if depth > MAX_DEPTH:
                raise self._types[kind].error(f"classes are nested past the limit of {MAX_DEPTH} levels")
            self._defaults[kind] = self._members(self._types[kind], "members", depth + 1)
        return self._defaults[kind]

    def _members(self, owner: Record, key: str, depth: int) -> Properties:
        values: dict[str, str] = {}
        for one in owner.parts(key):
            name = one.text("name").lower()
            defaults = self._defaults_of(one.text("propertytype") or one.text("propertyType"), depth)
            values |= {f"{name}.{member}": value for member, value in defaults.items()}
            values |= _flattened(owner, name, one.entries.get("value"), 0)
            if defaults and len(values) > MAX_MEMBERS:
                raise owner.error(f"a class is past the limit of {MAX_MEMBERS:,} members")
        return values


def _flattened(owner: Record, name: str, value: object, depth: int) -> dict[str, str]:
    """A list is its items between commas."""
    if isinstance(value, list):
        items = (item.get("value") for item in value if isinstance(item, dict))
        return {name: ",".join(as_text(item) for item in items if isinstance(item, str | int | float))}
    if not isinstance(value, dict):
        return {} if value is None else {name: as_text(value)}
    if depth > MAX_DEPTH:
        raise owner.error(f"classes are nested past the limit of {MAX_DEPTH} levels")
    prefix = f"{name}." if name else ""
    values: dict[str, str] = {}
    for member, inner in value.items():
        values |= _flattened(owner, prefix + as_text(member).lower(), inner, depth + 1)
    return values
