"""The runs of a study, in order, each with a key that changes only when its settings do."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from wayscope.base.errors import WayscopeError
from wayscope.lab.run.cases import AGENTS, Case, MapSpec, applying, merged, with_crowd_moves
from wayscope.lab.run.plugin_use import plugins_for
from wayscope.lab.run.redaction import without_folders
from wayscope.lab.spec.measures import INTERPRETED, LEADING, MEASURES, PLACING, PROVENANCE, Row
from wayscope.lab.spec.sources import MapSource, load_source
from wayscope.lab.spec.study import MapEntry, Part, Study
from wayscope.lab.spec.vocabulary import GEOMETRY
from wayscope.plugins.catalogue import loaded


class Run(NamedTuple):
    """One run. It holds all that a worker needs, and can be pickled."""

    key: str
    case: Case
    query: int  # from 1
    repeat: int  # from 1

    def row(self, measures: Row) -> Row:
        placing = {"query": self.query, "repeat": self.repeat}
        return {"run": self.key, **self.case.columns, **placing, **without_folders(measures)}


@dataclass(frozen=True)
class Schedule:
    study: Study
    groups: tuple[tuple[Case, ...], ...]  # the cases that share a map
    stems: dict[Case, str]  # what the keys of a case's runs begin with

    def __len__(self) -> int:
        return self.study.repeats * sum(map(query_count, self.stems))

    def __iter__(self) -> Iterator[Run]:
        """Cases take turns, and each goes first as often as the others, so a busy moment or a cold cache hits all."""
        for cases in self.groups:
            counts = [query_count(case) for case in cases]
            turn = 0
            for repeat in range(1, self.study.repeats + 1):
                for query in range(1, max(counts) + 1):
                    for place in range(turn, turn + len(cases)):
                        if query <= counts[place % len(cases)]:
                            yield self._run(cases[place % len(cases)], query, repeat)
                    turn += 1

    @property
    def columns(self) -> list[str]:
        settings = (name for case in self.stems for name in case.settings)
        measures = [*MEASURES, INTERPRETED] if self.uses_plugins else list(MEASURES)
        names = [*LEADING, *self.study.axis_names, *PLACING, *measures, *settings, *GEOMETRY, *PROVENANCE]
        return list(dict.fromkeys(names))

    @property
    def uses_plugins(self) -> bool:
        return any(case.plugins for case in self.stems)

    def find(self, row: Row) -> Run:
        """The run that gave `row`."""
        parts = str(row["run"]).split("-")
        stem, query, repeat = parts[:3] if len(parts) >= 3 else ("", "", "")
        for case, own in self.stems.items():
            if own == stem:
                return self._run(case, int(query), int(repeat))
        raise WayscopeError(f"this row's map or settings have changed since it ran: see {row.get('map_source')}")

    def _run(self, case: Case, query: int, repeat: int) -> Run:
        return Run(f"{self.stems[case]}-{query}-{repeat}", case, query, repeat)


def schedule_of(study: Study) -> Schedule:
    """List a study's runs. This reads its map files."""
    groups: dict[MapSpec, list[Case]] = {}
    stems: dict[Case, str] = {}
    duplicates = Counter[str]()
    sources = _sources_of(study)
    for part in study.parts:
        for entry in part.maps:
            for case in _cases_of(part, entry, sources[repr(entry)], study.seed):
                identity = _digest(_identity_of(case))
                duplicates[identity] += 1  # two options may come to the same settings, and each has its own rows
                stems[case] = identity if duplicates[identity] == 1 else _digest(f"{identity}{duplicates[identity]}")
                groups.setdefault(case.ground, []).append(case)
    return Schedule(study, tuple(map(tuple, groups.values())), stems)


def query_count(case: Case) -> int:
    if isinstance(case.queries, str):
        return 1
    if isinstance(case.queries, tuple):
        return 1 if case.kind == AGENTS else len(case.queries)
    rows = len(case.source.trips)
    return min(case.queries, rows) if rows and case.kind != AGENTS else case.queries


def _sources_of(study: Study) -> dict[str, MapSource]:
    sources = dict[str, MapSource]()
    named = Counter[str]()
    for entry in (entry for part in study.parts for entry in part.maps):
        if repr(entry) not in sources:
            source = load_source(entry)
            named[source.name] += 1
            suffix = f" #{named[source.name]}" if named[source.name] > 1 else ""
            sources[repr(entry)] = replace(source, name=source.name + suffix)
    return sources


def _cases_of(part: Part, entry: MapEntry, source: MapSource, seed: int) -> Iterator[Case]:
    """A part's cases on one map. An axis that does not affect a case is not crossed with it, and its label is blank."""
    seen = set()
    for options in product(*(axis.options for axis in part.axes)):
        given = merged([part.settings, entry.settings, *(option.settings for option in options)])
        settings = applying(given, source)
        labels = tuple(
            option.label if not option.settings or option.settings.keys() & settings.keys() else None
            for option in options
        )
        if labels not in seen:
            seen.add(labels)
            named: Row = {axis.name: label for axis, label in zip(part.axes, labels, strict=True)}
            case = Case(source, settings, part.queries, seed, None, {"part": part.name, "map": source.name, **named})
            case = with_crowd_moves(case)
            case = replace(case, plugins=plugins_for(settings, case.method), loaded=tuple(loaded().values()))
            racers = range(1, len(case.texts("racers")) + 1)
            yield from [replace(case, racer=racer) for racer in racers] or [case]


def _identity_of(case: Case) -> str:
    """All that decides a case's rows. Names do not, nor does the number of queries, as more only add rows."""
    queries = "counted" if isinstance(case.queries, int) else case.queries
    source = case.source.generator, case.source.digest
    return repr(
        (
            source,
            sorted(case.settings.items()),
            queries,
            case.seed,
            case.racer,
            *(plugin.digest for plugin in case.plugins),
        )
    )


def _digest(text: str) -> str:
    return "r" + hashlib.sha256(text.encode()).hexdigest()[:14]
