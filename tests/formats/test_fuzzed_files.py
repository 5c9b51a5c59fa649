"""Valid files, damaged at random: each is read or refused, and only WayscopeError comes out.

For a long run, set WAYSCOPE_FUZZ_ROUNDS.
"""

import os
import random
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

import wayscope as ws
from wayscope.agents.imported_plan import judge_plan
from wayscope.base.folders import bundled
from wayscope.formats.config import load_settings
from wayscope.formats.plans import read_plan

ROUNDS = int(os.environ.get("WAYSCOPE_FUZZ_ROUNDS", "150"))
SAMPLES = Path(__file__).parent / "samples"
FAMILIES = SAMPLES / "families"
MAP = b"type octile\nheight 3\nwidth 4\nmap\n..@.\n.T..\n....\n"
FIELD = ws.Map.from_array([[1, 1, 0], [1, 2, 1], [1, 1, 1]])
PIECES = re.compile(rb"[0-9.]+|[A-Za-z_]+|.", re.DOTALL)
ODD_PIECES = (
    *("0", "-1", "1e999", "1e-999", ".nan", ".inf", "0x10", "2.5", "4097", "2147483648", "null", "~", "true"),
    *("[]", "{}", "[[]]", "[0,0]", "{a: 1}", "*a", "&a ", "<<: ", "!!set ", "? ", "|"),
    *(">", "---", "\n", "\n\n", "\t", " ", ": ", "- ", "(", ")", "->", "\0", "\r", "\x0c", "\\", "\\ud800", "9" * 5000),
    *"\"'#,;:=[]{}²٣é\ufeff\u2028",
    *("9" * 19, '""', '"\\ud800"', '"\\0"'),
)


def judged(file):
    return judge_plan(FIELD, read_plan(file))


def with_project(file):
    (level := file.with_name("level.tmx")).write_bytes((FAMILIES / "tiled/class-defaults/level.tmx").read_bytes())
    if ws.load(level).is_free((0, 0)):
        raise ws.WayscopeError("the class is lost")


FILES = {
    "plain.yaml": ((SAMPLES / "format-1-plain.yaml").read_bytes(), ws.load),
    "packed.yaml": ((SAMPLES / "format-1-packed.yaml").read_bytes(), ws.load),
    "config.yaml": (re.sub(rb" *#.*", b"", bundled("config.yaml").read_bytes()), load_settings),
    "other.map": (MAP, ws.load),
    "a.scen": (b"version 1\n0\ta.map\t4\t3\t0\t0\t3\t2\t4.4142\n1\ta.map\t4\t3\t1\t0\t0\t2\t3\n", ws.load),
    **{name: ((FAMILIES / name).read_bytes(), ws.load) for name in ("pacman.lay", "lines.txt", "project.ldtk")},
    **{name: ((FAMILIES / name).read_bytes(), partial(ws.load, wall=1)) for name in ("braces.csv", "grid.npy")},
    "strings.txt": (b'maze = [\n "#S.#",  # top\n "#.G#",\n]\n', ws.load),
    "one-way.tmx": ((FAMILIES / "one-way.tmx").read_bytes(), ws.load),
    "member.tmx": ((FAMILIES / "tiled/class-member.tmx").read_bytes(), ws.load),
    "shapes.tmx": ((FAMILIES / "tiled/shapes-on-tile-object.tmx").read_bytes(), ws.load),
    "game.tiled-project": ((FAMILIES / "tiled/class-defaults/game.tiled-project").read_bytes(), with_project),
    "graph.yaml": (bundled("maps", "whiston-resources.yaml").read_bytes(), ws.load),
    "edges.csv": (b"from,to,cost,one_way\nA,B,1,true\nB,C,2.5,false\n", ws.load),
    "a.gr": (b"c roads\np sp 3 2\na 1 2 5\na 2 3 1\n", ws.load),
    "a.graphml": (
        b'<graphml><key id="w" for="edge" attr.name="weight"/><key id="x" for="node" attr.name="x"/>'
        b'<key id="y" for="node" attr.name="y"/><graph edgedefault="directed"><node id="A"><data key="x">1</data>'
        b'<data key="y">2</data></node><node id="B"/><edge source="A" target="B"><data key="w">2</data></edge>'
        b"</graph></graphml>",
        ws.load,
    ),
    "plan.csv": (b'agent,name,tick,x,y\n1,"A",0,0,0\n1,"A",1,1,0\n2,"B",0,1,0\n2,"B",1,1,1\n', judged),
    "plan.json": (b'{"agents": [{"name": "A", "path": [[0, 0],\n[1, 0]]}, {"path": [[1, 0], [1, 1]]}]}', judged),
    "lacam.txt": (b"goals=(1,0),(1,1),\nsolution=\n0:(0,0),(1,0,X_PLUS),\n1:(1,0),(1,1),\n", judged),
    "eecbs.txt": (b"Agent 0: (0,0)->(0,1)->\nAgent 1: (0,1)->(1,1)->(2,1)->\n", judged),
}


def damaged(data, dice):
    pieces = data.splitlines(keepends=True) if dice.random() < 0.2 else PIECES.findall(data)
    words = [place for place, piece in enumerate(pieces) if piece[:1].isalnum()]
    for _ in range(dice.choice((1, 1, 2, 4))):
        place = dice.choice(words) if words and dice.random() < 0.6 else dice.randrange(len(pieces))
        odd, old = dice.choice(ODD_PIECES).encode(), pieces[place]
        digit, other = b"%d" % dice.randrange(10), dice.choice(pieces)
        pieces[place] = dice.choice((odd, odd, odd + old, b"", old * 2, other, digit, dice.randbytes(1)))
    return b"".join(pieces[: dice.randrange(len(pieces)) if dice.random() < 0.05 else None])


@pytest.mark.parametrize("name", FILES)
@pytest.mark.sampled
def test_only_wayscope_errors_come_out(name, tmp_path):
    (data, read), file, accepted = FILES[name], tmp_path / name, 0
    (tmp_path / "a.map").write_bytes(MAP)
    for seed in range(ROUNDS):
        file.write_bytes(damaged(data, random.Random(seed)))  # after a failure, the file is the culprit
        with suppress(ws.WayscopeError):
            read(file)
            accepted += 1
    assert 0 < accepted < ROUNDS
