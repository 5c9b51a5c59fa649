"""How a study's runs ended, and why some gave no result. It reads the rows one at a time."""

import re
from collections import Counter
from collections.abc import Iterable

from wayscope.lab.spec.measures import FAILED, REFUSED, Row

GAVE_UP, CLOCK = "gave_up", "stopped by the clock"
MEANINGS = {
    REFUSED: "These settings cannot run on this map. Such rows count in no figure.",
    FAILED: "The run crashed. It counts against success, and in no other figure.",
    GAVE_UP: "The method stopped without an answer. Its time and its work still count in the figures.",
    CLOCK: "These rows depend on the machine’s speed, so another run may give others.",
}
MOST_COUNTED, MOST_SHOWN = 500, 5  # different reasons, for each kind of trouble
FIGURE = re.compile(r"\d[\d,.]*")


class Endings:
    def __init__(self, rows: Iterable[Row]) -> None:
        self.versions: set[str] = set()
        self.totals = Counter[str]()
        # Reasons that differ only in their figures are counted as one, and the first stands for them.
        self._counts = {trouble: Counter[str]() for trouble in MEANINGS}
        self._examples: dict[tuple[str, str], str] = {}
        self._varied: set[tuple[str, str]] = set()
        for row in rows:
            self.versions.add(str(row["version"]))
            if (trouble := CLOCK if row.get("stopped_by_clock") else str(row["status"])) in MEANINGS:
                self._add(trouble, str(row.get("reason") or "no reason was given"))

    def commonest(self, trouble: str) -> list[tuple[str, int]]:
        reasons = []
        for form, count in self._counts[trouble].most_common(MOST_SHOWN):
            example = self._examples[trouble, form]
            reasons.append((f"{example} (and the like)" if (trouble, form) in self._varied else example, count))
        if rest := self.totals[trouble] - sum(count for _, count in reasons):
            reasons.append(("other reasons", rest))
        return reasons

    def _add(self, trouble: str, reason: str) -> None:
        self.totals[trouble] += 1
        counts = self._counts[trouble]
        form = FIGURE.sub("#", reason)
        if form in counts or len(counts) < MOST_COUNTED:
            counts[form] += 1
            if self._examples.setdefault((trouble, form), reason) != reason:
                self._varied.add((trouble, form))
