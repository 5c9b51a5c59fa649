"""Moving AI maps and scenarios, in all their dialects."""

from pathlib import Path

import numpy as np
import pytest

from wayscope.base.errors import WayscopeError
from wayscope.formats.loading import map_from_text, map_to_text, open_map
from wayscope.formats.scenario import read_scenario
from wayscope.world.agent import Agent

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason=f"the published benchmarks are not in {DATA}")

MAP = "type octile\nheight 2\nwidth 4\nmap\n.GS.\n@OTW\n"
ROW = "0\tmaps/dao/yard.map\t4\t2\t0\t0\t3\t0\t3\n"
SCENARIO = "version 1\n" + ROW + "1 maps/dao/yard.map 4 2 1 0 2 0 1\n"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    write("yard.map", MAP)
    return write


@pytest.mark.parametrize(
    "text",
    [
        MAP,
        MAP.replace("\n", "\r\n").rstrip(),
        MAP + "\n////\n  article{someone2012,\n",
        "\nType  Octile\nWIDTH\t4\nHeight 2\nMap\n\n.GS. \n@OTW\n\n",
    ],
)
def test_a_map_is_read_in_any_dialect(write, text):
    opened = open_map(write("yard.yaml", text))
    assert (opened.world.name, opened.native) == ("yard", False)
    assert opened.world.costs.tolist() == [[1] * 4, [np.inf] * 4]
    assert map_from_text(map_to_text(opened.world)) == opened.world


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MAP.replace("GS", "G?"), r"line 5, column 3: '\?' is not a cell"),
        (MAP.replace("GS", "G"), "line 5: this row is 3 cells long"),
        (MAP.replace("height 2", "height 3"), "line 6: .* ends after row 2"),
        (MAP.replace("height 2", "height 1"), "line 6: .* one row more"),
        (MAP.replace("height 2", "height two"), "line 2: height must be a whole number"),
        (MAP.replace("height 2", "height 99999999"), "line 3: .* past the limit"),
        (MAP.replace("height 2", "height 0"), "line 3: .* at least one cell"),
        (MAP.replace("height", "hieght"), "line 2: .* did you mean 'height'"),
        (MAP.replace("width 4\n", ""), "line 3: .* both height and width"),
        (MAP.replace("map\n", ""), "line 4: the line 'map'"),
        (MAP.replace("octile", "hex"), "line 1: the type must be octile"),
        ("type octile\n", "line 1: the file ends"),
    ],
)
def test_a_faulty_map_is_refused(write, text, message):
    with pytest.raises(WayscopeError, match=rf"bad\.map, {message}"):
        open_map(write("bad.map", text))


def test_a_scenario_opens_as_its_map_with_agents(write):
    path = write("yard-1.scen", SCENARIO + "\n// from a paper\nyear={2012},\n")
    assert open_map(path).world.agents == (Agent("Agent 1", (0, 0), (3, 0)),)
    assert open_map(path, agents=2).world.agents[1] == Agent("Agent 2", (1, 0), (2, 0))
    with pytest.raises(WayscopeError, match="3 agents need as many rows, and it has 2"):
        open_map(path, agents=3)


@pytest.mark.parametrize(("file", "named"), [("a.scen", "C:\\my maps\\yard.map"), ("yard.map.scen", "renamed.map")])
def test_the_map_is_found_beside_the_scenario(write, file, named):
    path = write(file, SCENARIO.replace("maps/dao/yard.map", named))
    assert read_scenario(path).find_map() == path.with_name("yard.map")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version 1\n", "no rows"),
        ("version 2\n" + ROW, "line 1: only scenarios of version 1"),
        (SCENARIO + "0 yard.map 4\n", "line 4: a row has 9 columns"),
        (SCENARIO + ROW.replace("\n", " 7\n"), "line 4: a row has 9 columns"),
        (SCENARIO + "O" + ROW[1:], "line 4: bucket must be"),
        (SCENARIO + "more\n" + ROW, "line 4: expected a row"),
        (SCENARIO + ROW.replace("3\n", "nan\n"), "line 4: length must be"),
        (SCENARIO + ROW.replace("3\t0", "4\t0"), "line 4: the goal .* off the map"),
        (SCENARIO + ROW.replace("yard", "barn"), "line 4: .* one map a file"),
        (ROW.replace("3\t0", "3\t1"), "line 1: agent 'Agent 1': the goal .* in a wall"),
        (ROW.replace("\t4\t", "\t5\t"), "line 1: .* 5 x 2, and this map is 4 x 2"),
        (ROW.replace("yard", "barn"), "'barn.map' is missing"),
    ],
)
def test_a_faulty_scenario_is_refused(write, text, message):
    with pytest.raises(WayscopeError, match=rf"bad\.scen.*{message}"):
        open_map(write("bad.scen", text))


@pytest.mark.parametrize(
    ("lengths", "last_places"),
    [
        (["3.00", "244.95"], [0.01, 0.01]),
        (["2.00000000", "1537.19213409"], [1e-8, 1e-8]),
        (["7", "6.24264", "132.87", "2979.64"], [1e-5, 1e-5, 1e-3, 1e-2]),
        (["7", "12"], [1e-5, 1e-4]),
        (["3", "2.83", "244.95"], [0.01, 0.01, 0.01]),
    ],
)
def test_tolerance_follows_the_printed_precision(write, lengths, last_places):
    rows = read_scenario(write("a.scen", "".join(ROW.replace("3\n", f"{length}\n") for length in lengths))).rows
    assert [row.tolerance - 1e-9 * row.length for row in rows] == pytest.approx(last_places)


def test_a_length_of_zero_between_different_cells_means_no_route(write):
    cut_off, still, usual = read_scenario(
        write("a.scen", "0 m 4 2 0 0 3 0 0\n0 m 4 2 1 1 1 1 0\n0 m 4 2 0 0 3 0 3")
    ).rows
    assert [cut_off.agrees_with(None), still.agrees_with(0), usual.agrees_with(3.000001)] == [True] * 3
    assert [cut_off.agrees_with(0), still.agrees_with(None), usual.agrees_with(3.001)] == [False] * 3


@needs_data
def test_every_published_scenario_loads_whole_and_fits_its_map():
    paths = sorted(DATA.rglob("*.scen"))
    assert paths
    for path in paths:
        scenario = read_scenario(path)
        assert len(scenario.rows) == sum(line[:1].isdigit() for line in path.read_text().splitlines())
        scenario.check_against(open_map(path).world)


@needs_data
def test_every_published_map_has_its_walls():
    paths = sorted(DATA.rglob("*.map"))
    assert paths
    for path in paths:
        world = open_map(path).world
        letters = np.array(path.read_text().splitlines()[4 : 4 + world.height]).view("U1").reshape(world.height, -1)
        assert np.array_equal(world.costs == 1, np.isin(letters, [".", "G", "S"]))
