"""The one error that bad input raises, and the wording that its messages share."""

import difflib
from collections.abc import Iterable, Sequence

KeyPath = tuple[str | int, ...]


class WayscopeError(ValueError):
    """Bad input. The message names the cause and the place.

    `key` leads to the faulty value in a map's description, such as `("agents", 2, "start")`,
    so that a reader can turn it into a line of the file.
    """

    def __init__(self, message: str, key: KeyPath = ()) -> None:
        super().__init__(message)
        self.key = key


class PluginError(WayscopeError):
    """A plug-in failed, or gave an illegal answer. The message names its file and line."""

    def __init__(self, message: str, traceback: str = "") -> None:
        """`traceback` is that of an exception in the plug-in's own process."""
        super().__init__(message)
        self.traceback = traceback
        if traceback:
            self.add_note(traceback)


class UnknownEntry(WayscopeError):
    """A registry has no entry of this `kind`, such as "algorithm", with this `name`."""

    def __init__(self, message: str, kind: str = "", name: str = "") -> None:
        super().__init__(message)
        self.kind = kind
        self.name = name
        self.mentions_plugins = False  # whether the user has been told that it may be a plug-in's


PLUGIN_KINDS = ("algorithm", "heuristic", "planner")  # the registries that a plug-in can add to


def unknown_entry_behind(error: BaseException | None) -> UnknownEntry | None:
    """The `UnknownEntry` that `error` is, or that it repeats with a file, a line or a key added."""
    while isinstance(error, WayscopeError):
        if isinstance(error, UnknownEntry):
            return error
        error = error.__context__
    return None


def listed(words: Iterable[object], last: str = "or") -> str:
    """Join words as a sentence does: "a, b or c"."""
    texts = [str(word) for word in words]
    return f"{', '.join(texts[:-1])} {last} {texts[-1]}" if len(texts) > 1 else "".join(texts)


def some_names(names: Sequence[str], most: int = 6, in_quotes: bool = True) -> str:
    """Names joined by "and". A long list ends in a count."""
    shown = [f"'{name}'" if in_quotes else name for name in (names if len(names) <= most else names[: most - 1])]
    return listed(shown + ([f"{len(names) - len(shown):,} others"] if len(names) > most else []), "and")


def quoted(value: object) -> str:
    """A value as a message shows it, cut short so that a huge one cannot flood the screen."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def unknown(kind: str, given: object, known: Iterable[str]) -> str:
    """The message for a name that is not among `known`, with the right word for a near miss."""
    names = list(known)
    by_lower = {name.lower(): name for name in names}
    if near := difflib.get_close_matches(str(given).lower()[:60], by_lower, n=1):
        return f"unknown {kind} {quoted(given)}: did you mean '{by_lower[near[0]]}'?"
    return f"unknown {kind} {quoted(given)}: " + (f"use {listed(names)}" if names else "there are none")
