"""Pictures and ROS occupancy maps."""

import math
import random
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

import wayscope as ws
from tests.support.commands import wayscope
from wayscope.formats.loading import open_map

W = math.inf
WALLS = np.kron([[1, 0, 0], [0, 1, 1]], np.ones((8, 8))).astype(bool)
GREYS = Image.fromarray(np.where(WALLS, 60, 200).astype(np.uint8))
KINDS = ("png", "jpg", "bmp", "gif", "webp", "tif", "ppm")
ROS = "image: room.pgm\nresolution: 0.05\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"


def walls_of(file, **options):
    return ws.load(file, **options).costs == W


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_dark_is_wall_whatever_the_file_is_called(tmp_path, kind, mode):
    GREYS.convert(mode).save(tmp_path / f"plan.{kind}")
    file = (tmp_path / f"plan.{kind}").rename(tmp_path / "plan.dat")
    assert np.array_equal(walls_of(file), WALLS)
    assert not walls_of(file, threshold=0.1).any()
    assert "darker than 0.5" in open_map(file).notes[0]


@pytest.mark.parametrize("kind", ["png", "tif", "pgm"])
def test_sixteen_bits_are_scaled_not_clipped(tmp_path, kind):
    Image.fromarray(np.where(WALLS, 20_000, 40_000).astype(np.uint16)).save(tmp_path / f"deep.{kind}")
    assert np.array_equal(walls_of(tmp_path / f"deep.{kind}"), WALLS)


def test_what_is_transparent_is_free(tmp_path):
    black = Image.new("RGBA", GREYS.size)
    black.putalpha(Image.fromarray(WALLS))
    black.save(tmp_path / "ink.png")
    indexed = Image.frombytes("P", GREYS.size, WALLS.tobytes())
    indexed.putpalette([0, 0, 0, 0, 0, 90])
    indexed.save(tmp_path / "indexed.png", transparency=0)
    assert np.array_equal(walls_of(tmp_path / "ink.png"), WALLS)
    assert np.array_equal(walls_of(tmp_path / "indexed.png"), WALLS)


def test_a_photo_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned a quarter clockwise
    GREYS.save(tmp_path / "photo.jpg", exif=exif)
    assert np.array_equal(walls_of(tmp_path / "photo.jpg"), np.rot90(WALLS, -1))


@pytest.mark.parametrize("data", [b"P1\n# 1 is black\n2 1\n10", b"P4 2 1\n\x80", b"P2\n2 1\n15\n7 8\n"])
def test_netpbm_as_its_manual_has_it(tmp_path, data):
    (tmp_path / "tiny").write_bytes(data)
    assert walls_of(tmp_path / "tiny").tolist() == [[True, False]]


@pytest.mark.parametrize("side", [4097, 12_000, 100_000])
def test_a_huge_picture_is_refused_from_its_header(tmp_path, side):
    GREYS.save(tmp_path / "huge.png")
    data = bytearray((tmp_path / "huge.png").read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "huge.png").write_bytes(data)
    with pytest.raises(ws.WayscopeError, match="past the limit of 16,777,216"):
        ws.load(tmp_path / "huge.png")


def test_other_kinds_of_picture_are_not_decoded(tmp_path):
    GREYS.save(tmp_path / "plan.png", "TGA")
    with pytest.raises(ws.WayscopeError, match="is not a PNG"):
        ws.load(tmp_path / "plan.png")


def refusals_of_damaged(file):
    whole, chance, refusals = file.read_bytes(), random.Random(3), 0
    for turn in range(60):
        data = bytearray(whole[: chance.randrange(1, len(whole))] if turn % 2 else whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        file.write_bytes(data)
        try:
            ws.load(file)
        except ws.WayscopeError:
            refusals += 1
    return refusals


@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_picture_gives_a_map_or_a_plain_error(tmp_path, kind):
    GREYS.save(tmp_path / f"plan.{kind}")
    assert refusals_of_damaged(tmp_path / f"plan.{kind}") > 10


@pytest.fixture
def ros(tmp_path):
    def write(text):
        (tmp_path / "room.pgm").write_bytes(b"P5\n# saved\n5 1\n255\n" + bytes([0, 50, 128, 205, 254]))
        (tmp_path / "room.yaml").write_text(text)
        return tmp_path / "room.yaml"

    return write


@pytest.mark.parametrize(
    ("more", "costs"),
    [
        ("", [W, W, W, W, 1]),
        ("negate: 1", [1, W, W, W, W]),
        ("negate: true", [1, W, W, W, W]),
        ("mode: scale", [W, W, 8, 1, 1]),
        ("mode: raw", [1, 6, W, W, W]),
    ],
)
def test_ros_modes(ros, more, costs):
    assert ws.load(ros(ROS + more)).costs.tolist() == [costs]


def test_the_picture_of_a_ros_map_is_found(ros, tmp_path):
    assert ws.load(ros(ROS.replace("room.pgm", str(tmp_path / "room.pgm")))).width == 5
    assert "beside the map" in open_map(ros(ROS.replace("room.pgm", "/no/robot/room.pgm"))).notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ROS.replace("room.pgm", "hall.pgm"), "line 1: its picture 'hall.pgm' is missing"),
        (ROS.replace("0.65", "65"), "line 4: occupied_thresh must be from 0 to 1"),
        (ROS.replace("free_", "fre_"), "needs 'free_thresh'"),
        (ROS + "mode: trinery", "line 6: .*did you mean 'trinary'"),
        (ROS + "negate: 2", "line 6: negate must be"),
    ],
)
def test_a_faulty_ros_map(ros, text, message):
    with pytest.raises(ws.WayscopeError, match=message):
        ws.load(ros(text))


def test_a_damaged_ros_map_gives_a_map_or_a_plain_error(ros):
    assert refusals_of_damaged(ros(ROS)) > 10


@pytest.mark.parametrize("write", [ws.save, ws.export])
def test_a_ros_map_is_never_replaced_by_ours(ros, write):
    file = ros(ROS)
    with pytest.raises(ws.WayscopeError, match="a ROS map has that name"):
        write(ws.load(file), file)
    assert file.read_text() == ROS


def test_converting_a_ros_map_never_replaces_its_picture(ros, tmp_path):
    GREYS.save(tmp_path / "room.png")
    file = ros(ROS.replace("room.pgm", "room.png"))
    assert "read from that file" in wayscope("convert", file, tmp_path / "room.png").refusal


@pytest.mark.parametrize(("name", "free_below"), [("depot", 0.25), ("tb3_sandbox", 0.196)])
def test_published_ros_maps_agree_with_their_bytes(shared_data, name, free_below):
    world = ws.load(shared_data / "ros" / f"{name}.yaml")
    data = (shared_data / "ros" / f"{name}.pgm").read_bytes()
    assert f"{world.width} {world.height}\n255\n".encode() in data[:100]
    greys = data[-world.width * world.height :]
    chances = [free_below if grey == 205 else (255 - grey) / 255 for grey in greys]
    symbols = np.array([terrain.symbol for terrain in world.legend.terrains])[world.kinds]
    assert symbols.ravel().tolist() == ["#" if p > 0.65 else "." if p < free_below else "?" for p in chances]


def test_a_ros_maps_picture_points_to_its_yaml(ros):
    assert "open room.yaml" in open_map(ros(ROS).with_suffix(".pgm")).notes[-1]
