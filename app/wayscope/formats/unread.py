"""Formats that Wayscope knows and does not read. Each is refused by its name, with what to do instead."""

import re
from typing import NamedTuple

from wayscope.formats.parsing.source import HEAD_BYTES, Source


class UnreadFormat(NamedTuple):
    title: str
    signs: tuple[str, ...]  # patterns, all of which are near the start or the end of such a file
    advice: str


def _key(name: str) -> str:
    """A key of YAML or JSON."""
    return rf"""(^|[{{,])[ \t]*["']?({name})["']?[ \t]*:"""


OUR_PLAN = "write the plan as a CSV of agent,tick,x,y, and play it with 'wayscope run MAP --plan FILE'"
AS_ARRAY = "save the grid alone with numpy.save, as numbers"
AS_TILED = "export the level as CSV, or as a Tiled map"

TEXT_FORMATS = (
    UnreadFormat(
        "an instance of libMultiRobotPlanning",
        (_key("map"), _key("dimensions")),
        "write its obstacles as a Moving AI .map, and its agents as a .scen",
    ),
    UnreadFormat("a schedule of libMultiRobotPlanning", (_key("schedule"), r"\bt[\"']?:"), OUR_PLAN),
    UnreadFormat("a plan for PlanViz", (_key("actionModel|actualPaths|plannerPaths"),), OUR_PLAN),
    UnreadFormat(
        "a problem of the League of Robot Runners", (_key("mapFile"), _key("agentFile")), "open the .map that it names"
    ),
    UnreadFormat("a Tiled project", (_key("folders"), _key("propertyTypes|extensionsPath")), "open one of its maps"),
    UnreadFormat("a level of Ogmo Editor", (_key("ogmoVersion"),), AS_TILED),
    UnreadFormat("a map of RPG Maker", (_key("autoplayBgm"), _key("tilesetId")), AS_TILED),
    UnreadFormat("a Godot scene", (r"\A\[gd_scene\b",), AS_TILED),
    UnreadFormat("a Unity scene", (r"^%TAG !u! ",), AS_TILED),
)
BINARY_FORMATS = (
    UnreadFormat("an archive of NumPy arrays", (r"\APK\x03\x04.{26}[^\0]{1,200}\.npy",), AS_ARRAY),
    UnreadFormat("a Python pickle", (r"\A\x80[\x02-\x05]",), AS_ARRAY),
)


def refuse_unread_format(source: Source) -> None:
    ends = f"{source.head}\n{source.tail}"
    for formats, head in ((BINARY_FORMATS, source.data[:HEAD_BYTES].decode("latin-1")), (TEXT_FORMATS, ends)):
        for entry in formats:
            if all(re.search(sign, head, re.MULTILINE | re.DOTALL) for sign in entry.signs):
                raise source.error(f"this is {entry.title}, which Wayscope does not read: {entry.advice}")
