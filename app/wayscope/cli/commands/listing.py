"""`wayscope list`: everything that can be chosen by name."""

from argparse import Namespace
from collections.abc import Iterable

from wayscope.agents.planners import PLANNERS
from wayscope.base.registry import Entry
from wayscope.base.settings import Settings
from wayscope.cli.command import Report
from wayscope.cli.console import columns
from wayscope.cli.describing import describe_map, describe_parameters, describe_planner_parameters
from wayscope.formats.loading import bundled_maps, open_map
from wayscope.lab.spec.reading import bundled_studies, load_study
from wayscope.lab.spec.study import Study
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.world.map import Map


def run(_flags: Namespace, _settings: Settings) -> Report:
    kinds = {
        "algorithms": _summaries(ALGORITHMS),
        "heuristics": _summaries(HEURISTICS),
        "open_lists": _summaries(OPEN_LISTS),
        "planners": [(one.name, f"{one.summary} ({one.scheme})") for one in PLANNERS],
        "studies": [(path.stem, _study_summary(load_study(path))) for path in bundled_studies()],
        "maps": [(path.stem, _map_summary(open_map(path).world)) for path in bundled_maps()],
    }
    sections = [f"{kind.replace('_', ' ')}:\n{columns(rows)}" for kind, rows in kinds.items()]
    data = {kind: [{"name": name, "summary": summary} for name, summary in rows] for kind, rows in kinds.items()}
    return Report("\n\n".join([*sections, describe_parameters(), describe_planner_parameters()]), data)


def _summaries(entries: Iterable[Entry]) -> list[tuple[str, str]]:
    return [(entry.name, entry.summary) for entry in entries]


def _study_summary(study: Study) -> str:
    return study.question + (f" (after {study.after})" if study.after else "")


def _map_summary(world: Map) -> str:
    return " ".join(world.description.split()) or describe_map(world)
