"""Bytes to text."""

import codecs

import pytest

import wayscope as ws
from tests.support.commands import WAYSCOPE, in_child, wayscope
from wayscope.formats.parsing.source import HEAD_BYTES

MAP = "name: Café – 5 €\nterrain: |\n  .#\n  ..\n"


@pytest.mark.parametrize(
    "data",
    [MAP.encode(), MAP.encode("utf-8-sig"), MAP.encode("cp1252"), codecs.BOM_UTF16_BE + MAP.encode("utf-16-be")],
)
def test_accents_are_read(tmp_path, data):
    (tmp_path / "map.yaml").write_bytes(data)
    assert ws.load(tmp_path / "map.yaml").name == "Café – 5 €"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["map.yaml", "map.csv", "map.map", "map.tmx", "map.tmj", "map.dat"])
def test_utf_16_with_no_mark_is_refused_by_name(tmp_path, encoding, name):
    (tmp_path / name).write_bytes(MAP.encode(encoding))
    refusal = wayscope("solve", tmp_path / name).refusal
    assert "UTF-16" in refusal
    assert "no byte-order mark" in refusal


def test_a_character_may_straddle_the_end_of_the_head(tmp_path):
    text = (MAP + "#").ljust(HEAD_BYTES // 2 - 2) + "\U0001f600\n"
    (tmp_path / "map.yaml").write_bytes(text.encode("utf-16"))
    assert ws.load(tmp_path / "map.yaml").width == 2


def test_bytes_in_no_known_encoding_get_one_message(tmp_path):
    (tmp_path / "map.yaml").write_bytes(b"name: \x81\x8d\xff\nterrain: |\n  ..\n")
    ran = in_child(*WAYSCOPE, "solve", tmp_path / "map.yaml")
    assert "not text in UTF-8, UTF-16 or Windows-1252" in ran.refusal
