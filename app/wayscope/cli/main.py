"""The entry point: run one command, print its report, and turn the way it ends into an exit status."""

import json
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from wayscope.base.errors import PLUGIN_KINDS, PluginError, WayscopeError, quoted, unknown_entry_behind
from wayscope.base.files import exit_at_once
from wayscope.base.registry import spelling
from wayscope.base.version import __version__
from wayscope.cli.command import BAD_INPUT, Report
from wayscope.cli.commands import WINDOW
from wayscope.cli.console import complain, say
from wayscope.cli.flags import settings_from
from wayscope.cli.interrupts import INTERRUPTED
from wayscope.cli.parsing import help_for, parse_flags, split_command, values_of

DECORATOR = re.compile(r"""^@[\w.]*\b(algorithm|heuristic|planner)\(\s*["']([\w-]+)""", re.MULTILINE)
MOST_FILES = 200


def with_plugin_advice(error: WayscopeError) -> str:
    """Add a hint to an "unknown name" message if a plug-in in the current folder has it. Those files are never run."""
    message = str(error)
    unknown = unknown_entry_behind(error)
    if not unknown or unknown.kind not in PLUGIN_KINDS or unknown.mentions_plugins:
        return message
    kind = unknown.kind
    name = unknown.name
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


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        report = _run(arguments)
        say(json.dumps(report.data, allow_nan=False) if "--json" in arguments else report.text)
    except WayscopeError as error:
        if isinstance(error, PluginError) and error.traceback and "--traceback" in arguments:
            print(error.traceback, file=sys.stderr)
        complain(with_plugin_advice(error))
        return BAD_INPUT
    except KeyboardInterrupt as interruption:
        complain(": ".join(["interrupted", *interruption.args]))  # a command may add what became of its work
        exit_at_once(INTERRUPTED)  # an ordinary exit would tear down the compiler under a thread that is still in it
    return report.status


def _run(arguments: Sequence[str]) -> Report:
    if "--version" in arguments:
        return Report(f"wayscope {__version__}", {"version": __version__})
    command, rest = split_command(["--help", *arguments[1:]] if [*arguments[:1]] == ["help"] else arguments)
    if "--help" in rest or "-h" in rest:
        if command is not WINDOW:  # whose help names no algorithm
            _load_plugins_for_help(rest)
        text = help_for(command)
        return Report(text, {"help": text})
    flags = parse_flags(command, rest)
    settings = settings_from(flags)
    _load_plugins([*settings.plugins, *(flags.plugin or ())])
    return command.run(flags, settings)


def _load_plugins_for_help(arguments: Sequence[str]) -> None:
    from wayscope.formats.config import load_settings

    with suppress(WayscopeError):  # help is given even when the settings are broken
        _load_plugins(load_settings(*values_of("--config", arguments)[-1:]).plugins)
    _load_plugins(values_of("--plugin", arguments))


def _load_plugins(files: Sequence[str]) -> None:
    for file in dict.fromkeys(files):
        from wayscope.plugins.catalogue import load_plugin  # it loads every planner

        load_plugin(file)
