"""When an unknown name is likely to be that of a plug-in which was not loaded."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from wayscope.base.errors import PLUGIN_KINDS, WayscopeError, quoted, unknown_entry_behind
from wayscope.base.registry import spelling

DECORATOR = re.compile(r"""^@[\w.]*\b(algorithm|heuristic|planner)\(\s*["']([\w-]+)""", re.MULTILINE)
MOST_FILES = 200


def with_plugin_advice(error: WayscopeError) -> str:
    """The files of the current folder are only read, never run."""
    message, unknown = str(error), unknown_entry_behind(error)
    if not unknown or unknown.kind not in PLUGIN_KINDS or unknown.mentions_plugins:
        return message
    kind, name = unknown.kind, unknown.name
    place = message.partition(str(unknown))[0]
    fact = f"{place}unknown {kind} {quoted(name)}"
    if name.lower().endswith(".py"):
        return f"{fact}: give the file to --plugin, and use the name that it registers"
    with suppress(OSError):
        for file in sorted(islice(Path().glob("*.py"), MOST_FILES)):
            if (kind, spelling(name)) in _registered_in(file):
                return f"{fact}, but {file} has one: add --plugin {file}"
    return message


def _registered_in(file: Path) -> list[tuple[str, str]]:
    from wayscope.formats.parsing.source import Source

    with suppress(WayscopeError):
        return [(kind, spelling(name)) for kind, name in DECORATOR.findall(Source.from_file(file).text)]
    return []
