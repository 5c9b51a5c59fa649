"""Tiled files that are too large, too deep or damaged."""

import base64
import json
import random
import re
import zlib

import pytest

from tests.support.tiled_maps import chunked, layer, objects, point, saved, tmx
from wayscope.base.errors import WayscopeError
from wayscope.formats.exporting import export_map
from wayscope.formats.loading import open_map
from wayscope.formats.tiled.parsing.tile_data import zstd


def packed(name, compress):
    data = base64.b64encode(compress(bytes(1 << 20))).decode()
    return f'<layer name="A" width="4" height="3"><data encoding="base64" compression="{name}">{data}</data></layer>'


def in_json(layers):
    return f'{{"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, {layers}}}'


REFUSALS = {
    "line 2: a map of 5000 x 5000 is past the limit": tmx("<never closed", 5000, 5000),
    "infinite map's tiles.*past the limit": tmx(chunked("A", (0, 0, "1"), (10**6, 10**6, "1")), infinite=1),
    "layer 'A': 4 x 3 cells need 12 tiles, and its data holds more": tmx(packed("zlib", zlib.compress)),
    "its data holds more": tmx(packed("zstd", zstd.compress)),
    "line 10: layer 'A': .*only 3": tmx('<layer name="A"><data encoding="csv">1,2,3</data></layer>'),
    "past the limit of 256 MB": tmx('<layer name="A"/>' * 5, 4096, 4096),
    "nested past the limit of 100": tmx("<group>" * 5000),
    "nested past the limit": in_json('"layers": ' + "[" * 200_000),
    "groups are nested": in_json('"layers": [{"type": "group", ' * 70 + '"layers": []' + "}]" * 70),
    "10,001 agents": tmx(objects("A", point("start", 0, 0) * 10_001)),
    "not expanded": tmx("&a;").replace("<map", '<!DOCTYPE map [<!ENTITY a "text">]><map'),
    "no grid here for the orientation 'polar'": tmx("", orientation="polar"),
    "tileset, not a map": '<tileset name="a" tilewidth="8"/>',
    "for a game to load, not a Tiled map": json.dumps({"costs": [[1]], "agents": []}),
    "a plan, not a Tiled map": json.dumps({"agents": []}),
}


@pytest.mark.parametrize("words", REFUSALS)
@pytest.mark.sampled
def test_refusals_name_their_cause(tmp_path, words):
    text = REFUSALS[words]
    with pytest.raises(WayscopeError, match=words):
        open_map(saved(tmp_path, text, "a.json" if text.startswith("{") else "a.tmx"))


def test_a_tileset_must_be_an_ordinary_file(tmp_path):
    path = saved(tmp_path, tmx("", tileset='<tileset firstgid="1" source="."/>'))
    assert "it is a folder" in " ".join(open_map(path).notes)


ODD_VALUES = (
    "",
    "0",
    "-1",
    "1e99",
    "nan",
    "0.5",
    "4294967295",
    "null",
    "[]",
    "{}",
    "[1]",
    "true",
    '"x"',
    "é",
    "9" * 30,
)


def mutated(text, chance):
    for _ in range(chance.randint(1, 3)):
        pattern = chance.choice([r'(?<==")[^"]*|(?<=: )("[^"]*"|[\w.]+|\[[^][]*\])', r"\d+", r"\w+", r"<[^<>]*/>|\d,"])
        start, end = chance.choice([match.span() for match in re.finditer(pattern, text)] or [(0, 1)])
        text = text[:start] + chance.choice(ODD_VALUES) + text[end:]
    return text


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.slow
def test_only_our_error_comes_of_a_damaged_file(tmp_path):
    shapes = (
        '<object x="5" y="5" rotation="30"><polygon points="0,0 40,0 0,40"/></object>',
        '<object x="9" y="70"><polyline points="0,0 20,4"/></object><object gid="2" x="9" y="9"/>',
        '<object x="90" y="9" width="20" height="9"><ellipse/></object>',
    )
    things = objects("Collision", *shapes) + objects("Marks", point("start", 2, 1), point("goal", 3, 1))
    hexes = {"orientation": "hexagonal", "hexsidelength": 16, "staggeraxis": "x", "infinite": 1}
    samples = [tmx(layer("A", "1230 1141 3311") + things), tmx(chunked("A", (-1, 0, "1231 1111")) + things, **hexes)]
    for text in samples[:2]:
        for name in ("copy.tmj", "copy.tmx"):
            export_map(open_map(saved(tmp_path, text)).world, tmp_path / name, list)
            samples.append((tmp_path / name).read_text())
    chance, outcomes = random.Random(7), set()
    for _ in range(400):
        path = saved(tmp_path, mutated(chance.choice(samples), chance))
        try:
            export_map(open_map(path).world, tmp_path / chance.choice(["copy.tmj", "copy.tmx"]), list)
            outcomes.add("copied")
        except WayscopeError:
            outcomes.add("refused")
    assert outcomes == {"copied", "refused"}
