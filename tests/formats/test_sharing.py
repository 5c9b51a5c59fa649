"""Files that are passed on hold no absolute path, and a copy of a Tiled map has all of its properties."""

import json
import os
from xml.etree import ElementTree

import pytest

import wayscope as ws
from tests.support.commands import wayscope
from tests.support.tiled_maps import layer, objects, point, saved, tmx
from wayscope.formats.registry import FORMATS
from wayscope.formats.saving import save_map

PROPERTIES = """<properties>
 <property name="music" value="cave"/>
 <property name="code" value="007"/>
 <property name="speech">Halt!
Who goes there?</property>
 <property name="lives" type="int" value="3"/>
 <property name="speed" type="float" value="1.5"/>
 <property name="dark" type="bool" value="false"/>
 <property name="tint" type="color" value="#ff102030"/>
 <property name="script" type="file" value="door.lua"/>
 <property name="key" type="object" value="1"/>
 <property name="facing" propertytype="Direction" value="North"/>
 <property name="mask" type="int" propertytype="Flags" value="5"/>
 <property name="plain" type="class" propertytype="Chest"/>
 <property name="chest" type="class" propertytype="Chest"><properties>
  <property name="sound" type="file" value="creak.ogg"/>
  <property name="lock" type="class" propertytype="Lock"><properties>
   <property name="open" type="bool" value="true"/>
  </properties></property>
  <property name="holds" type="list"><item type="file" value="gem.png"/></property>
 </properties></property>
 <property name="nothing" type="list"/>
 <property name="loot" type="list">
  <item type="int" value="10"/>
  <item value="rope"/>
  <item type="list"><item type="file" value="scripts/door.lua"/></item>
  <item type="class" propertytype="Lock"><properties><property name="pins" type="int" value="4"/></properties></item>
 </property>
</properties>"""


def as_tiled_writes_them(folder):
    chest = {"sound": f"{folder}creak.ogg", "lock": {"open": True}}
    chest["holds"] = [{"type": "file", "value": f"{folder}gem.png"}]
    loot = [
        {"type": "int", "value": 10},
        {"type": "string", "value": "rope"},
        {"type": "list", "value": [{"type": "file", "value": f"{folder}scripts/door.lua"}]},
        {"type": "class", "propertytype": "Lock", "value": {"pins": 4}},
    ]
    return [
        {"name": "music", "type": "string", "value": "cave"},
        {"name": "code", "type": "string", "value": "007"},
        {"name": "speech", "type": "string", "value": "Halt!\nWho goes there?"},
        {"name": "lives", "type": "int", "value": 3},
        {"name": "speed", "type": "float", "value": 1.5},
        {"name": "dark", "type": "bool", "value": False},
        {"name": "tint", "type": "color", "value": "#ff102030"},
        {"name": "script", "type": "file", "value": f"{folder}door.lua"},
        {"name": "key", "type": "object", "value": 1},
        {"name": "facing", "type": "string", "propertytype": "Direction", "value": "North"},
        {"name": "mask", "type": "int", "propertytype": "Flags", "value": 5},
        {"name": "plain", "type": "class", "propertytype": "Chest", "value": {}},
        {"name": "chest", "type": "class", "propertytype": "Chest", "value": chest},
        {"name": "nothing", "type": "list", "value": []},
        {"name": "loot", "type": "list", "value": loot},
    ]


@pytest.fixture
def level(tmp_path):
    """It has the same properties on every kind of element."""
    tileset = f"""<tileset firstgid="1" name="t" tilewidth="32" tileheight="32" tilecount="1">{PROPERTIES}
     <tile id="0">{PROPERTIES}<objectgroup>{PROPERTIES}<object id="1">{PROPERTIES}</object></objectgroup></tile>
     <wangsets><wangset name="w">{PROPERTIES}<wangcolor name="c">{PROPERTIES}</wangcolor></wangset></wangsets>
    </tileset>"""
    body = f"""{PROPERTIES}<group name="g">{PROPERTIES}
     <layer name="Ground" width="4" height="3">{PROPERTIES}<data encoding="csv">{",".join("0" * 12)}</data></layer>
     <imagelayer name="sky">{PROPERTIES}</imagelayer>
     <objectgroup name="things">{PROPERTIES}<object id="2" x="0" y="0">{PROPERTIES}</object></objectgroup>
    </group>"""
    return saved(tmp_path, tmx(body, tileset=tileset), "levels/a.tmx")


def owners_in(file):
    document = json.loads(file.read_text())
    document["properties"] = [one for one in document["properties"] if not one["name"].startswith("wayscope.")]
    tileset, group = document["tilesets"][0], document["layers"][0]
    tile, wangset = tileset["tiles"][0], tileset["wangsets"][0]
    in_tileset = [tileset, tile, tile["objectgroup"], *tile["objectgroup"]["objects"], wangset, *wangset["colors"]]
    return [document, *in_tileset, group, *group["layers"], *group["layers"][2]["objects"]]


def test_a_copy_as_json_has_every_property(tmp_path, level):
    ws.export(ws.load(level), tmp_path / "copy.tmj")
    assert [one["properties"] for one in owners_in(tmp_path / "copy.tmj")] == [as_tiled_writes_them("levels/")] * 12


def test_a_copy_of_json_has_every_property(tmp_path, level):
    ws.export(ws.load(level), level.with_suffix(".tmj"))
    ws.export(ws.load(level.with_suffix(".tmj")), tmp_path / "copy.tmj")
    expected = as_tiled_writes_them("levels/")
    expected[12]["value"]["sound"] = "creak.ogg"  # JSON does not say that this member is a file
    assert [one["properties"] for one in owners_in(tmp_path / "copy.tmj")] == [expected] * 12


def test_a_copy_as_xml_has_every_property(tmp_path, level):
    def values(file, folder):
        found = [one for one in ElementTree.parse(file).iter() if one.tag in ("property", "item")]
        for one in found:
            if one.get("type") == "file":
                one.set("value", folder + one.get("value"))
        ours = ("wayscope.name", "cost", "wall", "symbol")
        return [(one.attrib, (one.text or "").strip()) for one in found if one.get("name") not in ours]

    ws.export(ws.load(level), tmp_path / "copy.tmx")
    assert values(tmp_path / "copy.tmx", "") == values(level, "levels/")


def test_paths_in_the_properties_of_old_json_are_rewritten(tmp_path):
    typed = {
        "properties": {"script": "a.lua", "source": "well"},
        "propertytypes": {"script": "file", "source": "string"},
    }
    ground = {"name": "Ground", "type": "tilelayer", "width": 1, "height": 1, "data": [0], **typed}
    old = {"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [ground]}
    ws.export(ws.load(saved(tmp_path, json.dumps(old), "levels/a.json")), tmp_path / "copy.tmj")
    copied = json.loads((tmp_path / "copy.tmj").read_text())["layers"][0]
    assert copied["properties"] == {"script": "levels/a.lua", "source": "well"}
    assert copied["propertytypes"] == typed["propertytypes"]


def test_no_file_that_is_written_holds_an_absolute_path(tmp_path):
    script = f'<properties><property name="script" type="file" value="{tmp_path}/intro.lua"/></properties>'
    marks = objects("Marks", point("start", 0, 0), point("goal", 3, 2))
    text = tmx(script + layer("Ground", "1111 1111 1111") + marks).replace("art/", f"{tmp_path}/art/")
    source = saved(tmp_path, text)
    extensions = [extension for entry in FORMATS if "grid" in entry.holds for extension in entry.writes]
    commands = [("convert", source, tmp_path / f"out{number}{end}") for number, end in enumerate(extensions)]
    commands += [
        ("solve", source, "--steps", tmp_path / "steps.csv", "--trace", tmp_path / "a.trace.json"),
        ("run", source, "-o", tmp_path / "plan.csv"),
        ("run", source, "--plan", tmp_path / "plan.csv", "-o", tmp_path / "plan.json"),
        ("generate", "resources", "--map", source, "-o", tmp_path / "resources.yaml"),
        ("render", source, "-o", tmp_path / "picture.png"),
        ("render", source, "-o", tmp_path / "picture.svg"),
        ("render", source, "-o", tmp_path / "page.html", "--handout"),
    ]
    for command in commands:
        assert wayscope(*command).status == 0, command
    written = [file for file in tmp_path.iterdir() if file.is_file() and file != source]
    assert [file.name for file in written if tmp_path.name.encode() in file.read_bytes()] == []


def test_a_source_on_another_drive_is_named_without_its_folder(tmp_path, level, monkeypatch):
    def on_another_drive(*_):
        raise ValueError

    world = ws.load(level)
    monkeypatch.setattr(os.path, "relpath", on_another_drive)
    save_map(world, tmp_path / "shared.yaml")
    save_map(world, tmp_path / "recovery.yaml", private=True)
    with pytest.raises(ws.WayscopeError, match="no relative path"):
        ws.export(world, tmp_path / "copy.tmx")
    monkeypatch.undo()
    assert 'file: "a.tmx"' in (tmp_path / "shared.yaml").read_text()
    assert ws.load(tmp_path / "recovery.yaml") == world
