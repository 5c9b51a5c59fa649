"""What the command palette offers beyond the actions, and how typed words find a command."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from wayscope.editor.edits.agents import with_agent_changed
from wayscope.formats.loading import bundled_maps
from wayscope.search.config import algorithm_of
from wayscope.ui.actions.file import open_file
from wayscope.ui.actions.map import grid_menu
from wayscope.ui.dialogs.gallery import example_at
from wayscope.ui.panels.solver_form import algorithm_menu, heuristic_menu, open_list_menu
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.gui import Item
from wayscope.world.agent import SolverConfig

MIN_SIMILARITY = 0.72  # of a mistyped word: one slip in four letters


class PaletteCommand(NamedTuple):
    group: str
    item: Item

    @property
    def id(self) -> str:
        return f"commands.{'-'.join(_words(self.group))}.{self.item.name}"


def choices_of(state: AppState) -> Iterator[PaletteCommand]:
    heading = ""
    for item in grid_menu(state):
        if item.run:
            yield PaletteCommand(heading, item)
        else:
            heading = item.label
    yield from _methods(state)
    for path in bundled_maps():
        world = example_at(path)
        yield PaletteCommand("Example", Item(world.name, partial(open_file, state, path), path.stem, world.description))


def _methods(state: AppState) -> Iterator[PaletteCommand]:
    def change(method: SolverConfig) -> None:
        state.document.amend("the search's settings", with_agent_changed(state.world, state.agent_index, method=method))
        if state.workspace is not state.workspaces[0]:  # where its effect is seen
            state.switch_to(state.workspaces[0])

    def change_list(method: SolverConfig) -> None:
        change(method)
        state.workspace.show_open_list()

    method = state.agent.method if state.agent else SolverConfig()
    algorithm = algorithm_of(method)
    for group, menu, is_used in (
        ("Algorithm", algorithm_menu, True),
        ("Heuristic", heuristic_menu, algorithm.uses_heuristic),
        ("Open list", open_list_menu, algorithm.uses_open_list),
    ):
        why_not = (
            "Add an agent first" if not state.agent else "" if is_used else f"{algorithm.title} has no such choice"
        )
        for item in menu(state.world, method, change_list if menu is open_list_menu else change):
            if item.run:
                yield PaletteCommand(
                    group, replace(item, enabled=False, checked=False, detail=why_not) if why_not else item
                )


def matching(commands: Sequence[PaletteCommand], typed: str) -> list[PaletteCommand]:
    """The commands that match every typed word, in any order. The best matches come first, then the shortest."""
    wanted, ranked = _words(typed), []
    if not wanted:
        return [] if typed.strip() else list(commands)
    for command in commands:
        distances = [_distance(word, command) for word in wanted]
        if None not in distances:
            ranked.append((sum(filter(None, distances)), not command.item.enabled, len(command.item.label), command))
    return [entry[-1] for entry in sorted(ranked, key=lambda entry: entry[:-1])]


def _distance(word: str, command: PaletteCommand) -> int | None:
    """How loosely `word` matches the command, from 0 for exactly, or None if it does not."""
    item = command.item
    label = _words(item.label)
    words = [*label, *_words(f"{command.group} {item.name} {item.keys}")]
    ways: tuple[Callable[[], bool], ...] = (
        lambda: word in label or word == item.name,
        lambda: any(one.startswith(word) for one in label),
        lambda: any(one.startswith(word) for one in words),
        lambda: "".join(one[0] for one in label).startswith(word),
        lambda: word in "".join(label),
        lambda: len(word) > 3 and any(SequenceMatcher(None, word, one).ratio() >= MIN_SIMILARITY for one in label),
        lambda: word[0] == label[0][0] and _is_scattered_in(word, "".join(label)),
        lambda: len(word) > 3 and any(one.startswith(word) for one in _words(item.detail)),
    )
    return next((distance for distance, finds in enumerate(ways) if finds()), None)


def _is_scattered_in(word: str, text: str) -> bool:
    letters = iter(text)
    return all(letter in letters for letter in word)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold().replace("*", "star"))
