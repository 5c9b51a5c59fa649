"""Named things that menus, help, refusals and tests all list from one place."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from wayscope.base.errors import UnknownEntry, WayscopeError, unknown


@dataclass(frozen=True, kw_only=True, eq=False)
class Entry:
    name: str
    title: str
    summary: str
    aliases: tuple[str, ...] = ()
    plugin: str = ""  # the path of the file that it comes from, unless it is built in


E = TypeVar("E", bound=Entry)


def spelling(name: str) -> str:
    """What is left of a name when case and punctuation are ignored, so that `A*` is `astar`."""
    return "".join(letter for letter in name.lower().replace("*", "star") if letter not in " -_")


def choose(kind: str, given: object, names: Iterable[str]) -> str:
    """The one of `names` that `given` spells."""
    names = list(names)
    for name in names:
        if isinstance(given, str) and spelling(given) == spelling(name):
            return name
    raise WayscopeError(unknown(kind, given, names))


class Registry(Generic[E]):
    def __init__(self, kind: str, entries: Iterable[E] = ()) -> None:
        self.kind = kind
        self._by_name: dict[str, E] = {}
        self._by_spelling: dict[str, E] = {}
        for entry in entries:
            self.add(entry)

    def add(self, entry: E, listed: bool = True) -> None:
        """One that is not `listed` is in no menu, but is still found by name."""
        if listed:
            self._by_name = self._by_name | {entry.name: entry}  # a copy, as another thread may be listing them
        for name in (entry.name, entry.title, *entry.aliases):
            self._by_spelling[spelling(name)] = entry

    def remove(self, entry: E) -> None:
        self._by_name = {name: one for name, one in self._by_name.items() if one is not entry}
        self._by_spelling = {name: one for name, one in self._by_spelling.items() if one is not entry}

    def get(self, name: str) -> E | None:
        return self._by_spelling.get(spelling(name))

    def __getitem__(self, name: object) -> E:
        entry = (self._by_name.get(name) or self._by_spelling.get(spelling(name))) if isinstance(name, str) else None
        if entry is None:
            raise UnknownEntry(unknown(self.kind, name, self._by_name), self.kind, str(name))
        return entry

    def __iter__(self) -> Iterator[E]:
        return iter(self._by_name.values())

    @property
    def names(self) -> list[str]:
        return list(self._by_name)
