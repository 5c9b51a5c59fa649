"""A study's maps, read once and kept in memory, so that a worker on another machine needs no file."""

import glob
import hashlib
import re
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.base.files import is_file
from wayscope.formats.loading import is_scenario, locate, map_from_text, map_to_text, open_map
from wayscope.formats.scenario import Scenario, read_scenario, scenario_beside
from wayscope.lab.spec.study import IMPORTING, MapEntry
from wayscope.world.generators import GENERATORS
from wayscope.world.grid import Grid, Ints
from wayscope.world.map import Map


@dataclass(frozen=True)
class MapSource:
    """A map's file or generator. Two are equal if they give the same map and queries, whatever they are called."""

    generator: str = ""
    digest: str = ""  # of the map and its scenario
    name: str = field(default="", compare=False)
    origin: str = field(default="", compare=False)  # the file, or the generator
    options: str = field(default="", compare=False)  # how the file was read
    scenario: str = field(default="", compare=False)
    grid: Grid = field(default_factory=Grid, compare=False)  # before the study's settings
    own_agents: int = field(default=0, compare=False)
    packed_map: bytes = field(default=b"", compare=False, repr=False)
    trips: Ints = field(default_factory=lambda: np.empty((0, 2, 2), np.int32), compare=False, repr=False)
    by_length: bool = field(default=False, compare=False)  # the scenario begins with its shortest trips

    def unpacked(self) -> Map:
        return map_from_text(zlib.decompress(self.packed_map).decode())


def load_source(entry: MapEntry) -> MapSource:
    if entry.generator:
        return MapSource(entry.generator, name=entry.name or GENERATORS[entry.generator].title, origin=entry.generator)
    path = locate(entry.file)
    scenario: Scenario | None
    if is_scenario(path):
        scenario = read_scenario(path)
        path = scenario.find_map()
    else:
        scenario = read_scenario(entry.scenario) if entry.scenario else _scenario_beside(path)
    world = _opened(path, entry)
    text = map_to_text(world.changed(name="", description="", origin=None)).encode()
    name = entry.name or world.name or path.stem
    options = "; ".join(f"{key}={value}" for key, value in entry.importing.items())
    # A run's key holds the digest, so the digest must not change when the format's number does.
    digest = _digest(b"wayscope: 1\n" + text.partition(b"\n")[2])
    source = MapSource("", digest, name, entry.file, options, packed_map=zlib.compress(text, 1))
    source = replace(
        source, grid=Grid("graph", chosen_moves=4) if world.network else world.geometry, own_agents=len(world.agents)
    )
    return source if scenario is None else _with_scenario(source, world, scenario)


def _opened(path: Path, entry: MapEntry) -> Map:
    try:
        return open_map(path, **entry.importing).world  # type: ignore[arg-type]
    except WayscopeError as error:
        # A reader advises a flag, which a study's file gives as a key of the map.
        if flag := re.search(rf"\s--({'|'.join(IMPORTING)})\b", str(error)):
            raise WayscopeError(f"{error} (in a study's file: {{file: {path.name}, {flag[1]}: ...}})") from None
        raise


def _with_scenario(source: MapSource, world: Map, scenario: Scenario) -> MapSource:
    scenario.check_against(world)
    rows = [row for row in scenario.rows if row.length > 0]
    if not rows:
        raise WayscopeError(f"{scenario.path}: none of its rows has a route")
    trips = np.array([(row.start, row.goal) for row in rows], np.int32)
    buckets = [row.bucket for row in rows]
    by_length = buckets == sorted(buckets) and buckets[0] < buckets[-1]
    digest = _digest(f"{source.digest}{by_length}{trips.tolist()}".encode())
    return replace(source, digest=digest, scenario=str(scenario.path), trips=trips, by_length=by_length)


def _scenario_beside(file: Path) -> Scenario | None:
    """The scenario in a map's folder: x.map.scen in the single-agent benchmarks, x-random-1.scen in those for MAPF."""
    stem = glob.escape(file.stem)
    numbered = (one for kind in ("random", "even") for one in sorted(file.parent.glob(f"{stem}-{kind}-[0-9]*.scen")))
    beside = scenario_beside(file) or next(filter(is_file, numbered), None)
    return read_scenario(beside) if beside else None


def _digest(data: bytes) -> str:
    return "m" + hashlib.sha256(data).hexdigest()[:16]  # a spreadsheet would take some hex for a number
