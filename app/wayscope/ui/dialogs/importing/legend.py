"""The legend part of the import dialog: the readings of an ambiguous file, and a row for each value."""

from collections.abc import Sequence
from functools import partial

from pygame import Rect

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted
from wayscope.formats.legend.applying import ValueLegend
from wayscope.formats.legend.given import COSTS, OTHERS, Meanings, read_meaning
from wayscope.ui.dialogs.frame import as_sentence
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import HEIGHT, checkbox
from wayscope.ui.widgets.fields import focus_on, text_field
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import dropdown

ROW_HEIGHT, MENU_WIDTH, FIELD_WIDTH = 32, 136, 60
FIRST_COST = "2"
INTERDEPENDENT = ("0", "1", "dark", "light")  # the default meaning of each depends on what the other of its pair means


class LegendChoices:
    def __init__(self, given: Meanings) -> None:
        self.given = given  # never changed in place, as the background reader shares it
        self.legend: ValueLegend | None = None  # from the last reading
        self.readings: Sequence[Meanings] = ()
        self.remark = ""  # on a cost that was mistyped
        self._typed: dict[str, str] = {}

    def draw(self, gui: Gui, column: Column) -> None:
        if self.readings:
            column.heading("Which reading is right?")
        for place, reading in enumerate(self.readings):
            label = ", ".join(f"{_title_of(value)} {_words_for(meaning)}" for value, meaning in reading.items())
            if checkbox(gui, f"import.reading.{place}", column.take(26), label, reading == self.given, label):
                self.given = reading
                self.remark = ""
                self._typed = {}
        if self.legend is None:
            return
        tally = self.legend.tally
        column.heading("What each value means", counted(len(tally), "value"))
        if self.remark:
            column.prose(as_sentence(self.remark, "trap"), 12)
        absent = [value for value in self.given if value != OTHERS and value not in tally]
        for value in (*absent, OTHERS):
            self._draw_row(gui, column.take(ROW_HEIGHT), self.legend, value)
        for index, row in column.rows(len(tally), ROW_HEIGHT):
            self._draw_row(gui, row, self.legend, tally.name(index))

    def _draw_row(self, gui: Gui, row: Rect, legend: ValueLegend, value: str) -> None:
        painter, id = gui.painter, f"import.value.{value}"
        meaning = self.given.get(value) or legend.meaning_of(value)
        menu = Rect(row.right - MENU_WIDTH, row.y, MENU_WIDTH, HEIGHT)
        room = menu.x - row.x - 8
        if value != OTHERS:
            count = f"{legend.tally.count(value):,}"
            room -= painter.text(count, (menu.x - 8, menu.centery), gui.theme.faint, 11, align="right") + 6
        title = f"{value} {legend.names[value]}" if value in legend.names else _title_of(value)
        painter.text(title, (row.x, menu.centery), bold=value != OTHERS, room=room)
        if meaning is None:
            label = "Automatic" if value == OTHERS else "Choose…"
        elif meaning in COSTS:
            label = meaning.capitalize()
        else:
            label = "Cost"
            menu.width -= FIELD_WIDTH + 4
            self._draw_cost(gui, Rect(menu.right + 4, row.y, FIELD_WIDTH, HEIGHT), value, meaning)
        dropdown(gui, id, menu, label, partial(self._items, gui, value, meaning))

    def _draw_cost(self, gui: Gui, rect: Rect, value: str, cost: str) -> None:
        typed = text_field(gui, f"import.cost.{value}", rect, self._typed.get(value, cost), live=True)
        if typed is None:
            return
        try:
            meaning = read_meaning(value, typed)
        except WayscopeError:
            self.remark = f"The cost of {_title_of(value)} must be a number above 0."
        else:
            self._choose(value, meaning)
        self._typed = {value: typed}

    def _items(self, gui: Gui, value: str, meaning: str | None) -> list[Item]:
        is_cost = meaning is not None and meaning not in COSTS

        def ask_for_cost() -> None:
            cost = meaning if meaning and is_cost else FIRST_COST
            self._choose(value, cost)
            focus_on(gui, f"import.cost.{value}", cost)

        return [
            *(Item(one.capitalize(), partial(self._choose, value, one), one, checked=one == meaning) for one in COSTS),
            Item("Cost", ask_for_cost, "cost", checked=is_cost),
            Item(),
            Item("Automatic", partial(self._forget, value), "automatic", enabled=value in self.given),
        ]

    def _choose(self, value: str, meaning: str) -> None:
        """Set one value's meaning, and pin any guessed meanings that this would otherwise change."""
        shown = {}
        if self.legend and OTHERS not in (value, *self.given):
            for other in INTERDEPENDENT:
                if other in self.legend.tally and (guessed := self.legend.meaning_of(other)):
                    shown[other] = guessed
        self.given = {**shown, **self.given, value: meaning}
        self.remark = ""
        self._typed = {}

    def _forget(self, value: str) -> None:
        self.given = {other: meaning for other, meaning in self.given.items() if other != value}
        self.remark = ""
        self._typed = {}


def _title_of(value: str) -> str:
    return "all others" if value == OTHERS else value


def _words_for(meaning: str) -> str:
    return meaning if meaning in COSTS else f"costs {meaning}"
