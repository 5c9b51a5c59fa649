"""Small Tiled maps, typed as Tiled saves them."""

import numpy as np

TILESET = """<tileset firstgid="1" name="land" tilewidth="32" tileheight="32" tilecount="8" columns="4">
 <image source="art/land.png" width="128" height="64"/>
 <tile id="1"><properties><property name="Solid" type="bool" value="true"/></properties></tile>
 <tile id="2" type="mud"><properties><property name="cost" type="float" value="2.5"/></properties></tile>
 <tile id="3"><objectgroup><object id="1" x="0" y="0" width="8" height="8"/></objectgroup></tile>
 <tile id="4"><properties><property name="cost" type="int" value="1"/></properties></tile>
</tileset>"""


def tmx(body, width=4, height=3, tileset=TILESET, **header):
    given = {"orientation": "orthogonal", "width": width, "height": height, "tilewidth": 32, "tileheight": 32} | header
    attributes = " ".join(f'{key}="{value}"' for key, value in given.items())
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<map {attributes}>\n{tileset}\n{body}\n</map>\n'


def _csv(rows):
    return ",".join("".join(rows.split()))


def _size(rows):
    return f'width="{len(rows.split()[0])}" height="{len(rows.split())}"'


def layer(name, rows):
    """`rows` has a digit a tile, and a space between rows."""
    return f'<layer name="{name}" {_size(rows)}><data encoding="csv">{_csv(rows)}</data></layer>'


def chunked(name, *chunks):
    inner = "".join(f'<chunk x="{x}" y="{y}" {_size(rows)}>{_csv(rows)}</chunk>' for x, y, rows in chunks)
    return f'<layer name="{name}" width="4" height="3"><data encoding="csv">{inner}</data></layer>'


def objects(name, *items):
    return f'<objectgroup name="{name}">{"".join(items)}</objectgroup>'


def point(name, x, y, more=""):
    return f'<object name="{name}" x="{x * 32 + 16}" y="{y * 32 + 16}" {more}><point/></object>'


def saved(folder, text, name="level.tmx"):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def walls_of(world):
    return " ".join("".join(row) for row in np.where(np.isinf(world.costs), "#", "."))
