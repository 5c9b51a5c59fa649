"""Helpers for the registry entries that stand in for a plug-in's algorithms, heuristics and planners."""

from collections.abc import Mapping
from typing import Any

from wayscope.base.errors import PluginError
from wayscope.base.parameters import Value, accepts
from wayscope.plugins.messages import Declared, Plugin

GUARANTEE = "none: it is a plug-in"


def naming(plugin: Plugin, declared: Declared) -> dict[str, Any]:
    """The fields that every kind of entry has."""
    return {"name": declared.name, "title": declared.title, "summary": declared.summary, "plugin": plugin.path}


def absence(plugin: Plugin, declared: Declared) -> str:
    """Why an entry cannot run if its file has been saved without it, or "" if it is still there."""
    words = f"{plugin.name} no longer has the {declared.kind} '{declared.name}': choose another, or put it back"
    return "" if declared in plugin.entries else words


def arguments_for(plugin: Plugin, declared: Declared, params: Mapping[str, Value]) -> dict[str, Value]:
    """The parameters to call the function with. A value that only an earlier version accepted is left out."""
    if words := absence(plugin, declared):
        raise PluginError(words)
    given = (one for one in declared.parameters if one.name in params and accepts(one, params[one.name]))
    return {one.name: one.read(params[one.name]) for one in given}
