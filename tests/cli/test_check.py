"""`wayscope check`, on small scenarios of our own and on a sample of each published one."""

import shutil

import pytest

from tests.support.commands import REPOSITORY, wayscope
from wayscope.formats.scenario import read_scenario
from wayscope.search.open_lists import OPEN_LISTS

PUBLISHED = REPOSITORY.parent / "shared" / "data" / "movingai"
SAMPLE = 40  # rows of a scenario; `wayscope check` by hand runs them all
ROOM = "type octile\nheight 2\nwidth 4\nmap\n..@.\n..@.\n"


@pytest.fixture
def write_rows(folder):
    def write(*rows: str, name: str = "room.map.scen") -> None:
        (folder / "room.map").write_text(ROOM)
        (folder / name).write_text("version 1\n" + "".join(f"0 room.map 4 2 {row}\n" for row in rows))

    return write


@pytest.mark.parametrize("files", [["room.map"], ["room.map.scen"], ["room.map", "room.map.scen"]], ids=" ".join)
def test_either_file_leads_to_the_other(write_rows, files):
    write_rows("0 0 1 1 1.41421356", "0 0 0 0 0", "0 0 3 0 0")
    ran = wayscope("check", *files)
    assert (ran.status, ran.out.splitlines()[0]) == (0, "Checked 3 rows of room.map.scen: no mismatch.")


def test_a_mismatch_is_status_1_and_gives_its_line(write_rows):
    write_rows("0 0 1 0 1", "0 0 1 1 2", "0 0 3 0 3", "0 0 0 1 0")
    ran = wayscope("check", "room.map", "--json")
    assert (ran.status, set(ran.json)) == (1, {"rows", "mismatches", "expanded", "search_ms", "movement"})
    found = [(one["line"], one["expected"], one["cost"]) for one in ran.json["mismatches"]]
    assert found == [(3, 2, pytest.approx(2**0.5)), (4, 3, None), (5, None, 1)]
    assert "(0, 0) to (3, 0): expected 3, found no route" in wayscope("check", "room.map").out


def test_limit_and_the_map_flags_are_heeded(write_rows):
    write_rows("0 0 1 1 2", "0 0 1 0 7")
    ran = wayscope("check", "room.map", "--moves", "4", "--limit", "1", "--json")
    assert (ran.status, ran.json["rows"]) == (0, 1)


def test_a_scenario_that_cannot_be_used_is_refused(write_rows):
    write_rows("0 0 2 0 2", name="other.scen")
    assert "there is no room.map.scen" in wayscope("check", "room.map").refusal
    assert "other.scen, line 2: the goal (2, 0) is in a wall" in wayscope("check", "room.map", "other.scen").refusal
    assert "which is 4 x 2, and this map is 6 x 3" in wayscope("check", "yard.yaml", "other.scen").refusal
    assert "give the map first" in wayscope("check", "other.scen", "room.map").refusal


def published_scenarios() -> list:
    files = [pytest.param(file, id=file.relative_to(PUBLISHED).as_posix()) for file in PUBLISHED.rglob("*.scen")]
    absent = pytest.param(None, marks=pytest.mark.skip("the published test data is not in ../shared/data"))
    return sorted(files, key=lambda file: file.id) or [absent]


@pytest.mark.parametrize("file", published_scenarios())
@pytest.mark.sampled
def test_published_lengths_are_matched(folder, file):
    scenario = read_scenario(file)
    rows = scenario.rows
    sample = {*rows[:: -max(1, len(rows) // SAMPLE)], *(row for row in rows if row.length == 0)}
    left_out = {row.line for row in rows if row not in sample}
    lines = file.read_bytes().splitlines(keepends=True)
    (folder / file.name).write_bytes(b"".join(text for line, text in enumerate(lines, 1) if line not in left_out))
    shutil.copy(scenario.find_map(), folder)
    ran = wayscope("check", file.name, "--json")
    assert (ran.status, ran.json["rows"], ran.json["mismatches"]) == (0, len(sample), [])


@pytest.mark.parametrize("open_list", [one.name for one in OPEN_LISTS if one.exact])
def test_every_exact_open_list_gives_the_published_lengths(shared_data, open_list):
    verdict = wayscope("check", str(shared_data / "movingai" / "arena.map"), "--open-list", open_list, "--json").json
    assert (verdict["rows"], verdict["mismatches"]) == (130, [])
