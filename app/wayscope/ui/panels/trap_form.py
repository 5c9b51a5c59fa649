"""The controls of a trap's timing, for the palette and for a selected cell."""

from collections.abc import Callable

from pygame import Rect

from wayscope.ui.widgets.controls import stepper
from wayscope.ui.widgets.gui import Gui
from wayscope.world.traps import Trap

LONGEST_PERIOD = 99  # a file may hold longer ones


def trap_form(gui: Gui, id: str, trap: Trap, place_for: Callable[[str], Rect]) -> Trap:
    """`place_for` writes a label and gives its control's place. No click can make a timing that is not valid."""
    old = (trap.period, trap.phase % trap.period, trap.active)
    longest = max(LONGEST_PERIOD, trap.period)
    period = stepper(gui, f"{id}.period", place_for("Period"), old[0], 1, longest, "Ticks from one firing to the next")
    phase = stepper(gui, f"{id}.phase", place_for("Phase"), old[1], 0, period - 1, "The tick of its first firing")
    active = stepper(gui, f"{id}.active", place_for("Active"), old[2], 1, period, "For how many ticks it stays armed")
    return trap if (period, phase, active) == old else Trap(period, min(phase, period - 1), min(active, period))
