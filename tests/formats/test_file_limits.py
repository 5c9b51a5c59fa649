"""Past a limit, a file is refused with the limit's name. What follows the excess is broken, so it was never read."""

import pytest

import wayscope as ws
from wayscope.formats.config import load_settings
from wayscope.formats.plans import read_plan

ROWS = "terrain: |\n  ..\n"
CELLS, AGENTS, DEPTH = "limit of 16,777,216 cells", "limit of 10,000 agents", "limit of 32 levels"
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(20))
CROWD = range(10_001)

EXCESSES = {
    "rows.yaml": ("terrain: |\n" + f"  {'?' * 4096}\n" * 4097, ws.load, CELLS),
    "packed.yaml": (
        "terrain: {width: 5000, height: 5000, symbols: ., cost_count: 1, costs: x, cells: x}",
        ws.load,
        CELLS,
    ),
    "crowd.yaml": (ROWS + "Agents:\n" + "- x\n" * len(CROWD) + "- [", ws.load, AGENTS),
    "deep.yaml": (ROWS + "name: " + "[" * 100_000, ws.load, DEPTH),
    "dashes.yaml": (ROWS + "name:\n " + "- " * 100_000, ws.load, DEPTH),
    "long.yaml": (ROWS + f"name: &a {'x' * 2**20}\nracers: [{'*a,' * 300}", ws.load, "limit of 256 MB"),
    "deep-config.yaml": ("search: " + "{a: " * 100_000, load_settings, DEPTH),
    "aliased-config.yaml": (ALIASES, load_settings, "limit of 1,000,000 values"),
    "wide.map": ("type octile\nheight 4097\nwidth 4096\n?", ws.load, CELLS),
    "wide.scen": ("version 1\n0 a.map 4097 4096 0 0 1 1 1\n1 ?", ws.load, CELLS),
    "by-tick.txt": ("0:" + "(1,1)," * len(CROWD) + "?", read_plan, AGENTS),
    "by-agent.txt": ("".join(f"Agent {n}: ?\n" for n in CROWD), read_plan, AGENTS),
    "long.txt": (
        "".join(f"Agent {n}: ?\n" for n in range(10_000)).replace("?", "(" * 10_001, 1),
        read_plan,
        "times ticks",
    ),
    "crowd.csv": ("agent,tick,x,y\n" + "".join(f"{n},0,0,0\n" for n in CROWD) + "1,?", read_plan, AGENTS),
    "crowd.json": ('{"agents": [' + '{"path": [[0, 0]]},' * len(CROWD), read_plan, AGENTS),
    "deep.json": ('{"a": ' + "[" * 5_000_000, read_plan, "nested past the limit"),
}


@pytest.mark.parametrize("name", EXCESSES)
@pytest.mark.sampled
def test_the_refusal_names_the_limit(name, tmp_path):
    text, read, limit = EXCESSES[name]
    (tmp_path / name).write_text(text)
    with pytest.raises(ws.WayscopeError, match=limit):
        read(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "read"),
    [("a.yaml", ws.load), ("a.map", ws.load), ("a.scen", ws.load), ("a.yaml", load_settings), ("a.txt", read_plan)],
)
def test_a_file_past_256_mb_is_refused_by_its_size(name, read, tmp_path):
    with (tmp_path / name).open("wb") as file:
        file.truncate(256 * 2**20 + 1)
    with pytest.raises(ws.WayscopeError, match="limit of 256 MB"):
        read(tmp_path / name)
