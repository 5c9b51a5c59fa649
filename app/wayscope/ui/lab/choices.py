"""What the user has changed in a study's set-up, and the study that comes of it."""

from dataclasses import dataclass, field, replace

from wayscope.base.parameters import Value
from wayscope.lab.study import MapEntry, Part, Setting, Settings, Study
from wayscope.lab.writing import with_fitting_figures

QUICK, FULL, AS_LAST_RUN = "quick", "full", "as-run"  # the forms of a study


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
        seed = study.seed if self.seed is None else self.seed
        parts = tuple(map(self._part, study.parts))
        return with_fitting_figures(replace(study, parts=parts, repeats=self.repeats or study.repeats, seed=seed))

    def _part(self, part: Part) -> Part:
        axes = (
            replace(axis, options=tuple(one for one in axis.options if (axis.name, one.label) not in self.left_out))
            for axis in part.axes
        )
        queries = self.queries if self.queries and isinstance(part.queries, int) else part.queries
        return replace(part, axes=tuple(axes), queries=queries)


def fixed_setting(study: Study, name: str, usual: Setting | None = None) -> Setting | None:
    """Its value, if the whole study has just the one."""
    options = (option for part in study.parts for axis in part.axes for option in axis.options)
    if any(name in option.settings for option in options):
        return None
    values = {{**part.settings, **entry.settings}.get(name, usual) for part in study.parts for entry in part.maps}
    return values.pop() if len(values) == 1 else None


def is_runnable(study: Study) -> bool:
    return all(axis.options for part in study.parts for axis in part.axes)
