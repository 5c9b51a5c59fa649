"""What the user has changed in a study's set-up, and the study that comes of it."""

from dataclasses import dataclass, field, replace
from typing import TypeVar

from wayscope.base.parameters import Value
from wayscope.lab.study import Chart, MapEntry, Part, Ranks, Setting, Settings, Study, Table

QUICK, FULL, AS_LAST_RUN = "quick", "full", "as-run"  # the forms of a study

Figure = TypeVar("Figure", bound=Chart | Table | Ranks)


@dataclass(frozen=True)
class Choices:
    """What is left empty stays as the study has it."""

    form: str = QUICK
    maps: tuple[MapEntry, ...] = ()
    queries: int | None = None
    repeats: int | None = None
    seed: int | None = None
    settings: Settings = field(default_factory=dict)
    left_out: frozenset[tuple[str, Value]] = frozenset()  # an axis's name and a label on it

    def applied_to(self, study: Study) -> Study:
        study = (study.on_maps(self.maps) if self.maps else study).with_settings(self.settings)
        return replace(
            study,
            parts=tuple(map(self._part, study.parts)),
            repeats=self.repeats or study.repeats,
            seed=study.seed if self.seed is None else self.seed,
            charts=tuple(filter(None, map(self._figure, study.charts))),
            tables=tuple(filter(None, map(self._figure, study.tables))),
        )

    def _part(self, part: Part) -> Part:
        axes = (
            replace(axis, options=tuple(one for one in axis.options if (axis.name, one.label) not in self.left_out))
            for axis in part.axes
        )
        queries = self.queries if self.queries and isinstance(part.queries, int) else part.queries
        return replace(part, axes=tuple(axes), queries=queries)

    def _figure(self, figure: Figure) -> Figure | None:
        """A study's file may name only labels that it has, and this study will be written as one."""
        where = {
            column: tuple(label for label in labels if (column, label) not in self.left_out)
            for column, labels in figure.where.items()
        }
        if not all(where.values()):
            return None
        if isinstance(figure, Table) and self.left_out.intersection(figure.against.items()):
            return replace(figure, where=where, against={})
        return replace(figure, where=where)


def fixed_setting(study: Study, name: str) -> Setting | None:
    """Its value, if the whole study has just the one."""
    options = (option for part in study.parts for axis in part.axes for option in axis.options)
    if any(name in option.settings for option in options):
        return None
    values = {{**part.settings, **entry.settings}.get(name) for part in study.parts for entry in part.maps}
    return values.pop() if len(values) == 1 else None


def is_runnable(study: Study) -> bool:
    return all(axis.options for part in study.parts for axis in part.axes)
