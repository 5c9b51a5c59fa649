"""Finding the command among the arguments, parsing its flags, and writing its help."""

import difflib
import re
import textwrap
from argparse import Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NoReturn

from wayscope.base.errors import WayscopeError, listed, quoted, unknown
from wayscope.cli.command import Command
from wayscope.cli.commands import COMMANDS, WINDOW
from wayscope.cli.console import columns
from wayscope.cli.flags import add_anywhere_flags

NEGATIVE = re.compile(r"-[0-9.]")
EXIT_STATUSES = "exit status: 0 done; 1 no route, unsolved, or a mismatch; 2 bad input; 130 interrupted"


class _HelpFormatter(RawDescriptionHelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        """A name such as dstar-lite stays on one line."""
        return textwrap.wrap(text, width, break_on_hyphens=False)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        plain = message.replace("the following arguments are required:", "missing").removeprefix("argument ")
        raise WayscopeError(f"{plain} (see '{self.prog} --help')")

    def flags(self) -> dict[str, Action]:
        return {name: action for action in self._actions for name in action.option_strings}


def split_command(arguments: Sequence[str]) -> tuple[Command, list[str]]:
    """The command, and the arguments round it. If the first word is no command, it is a file for the window."""
    places = _places_of_words(arguments)
    if (place := next(places, None)) is None:
        return WINDOW, list(arguments)
    first = arguments[place]
    if first in COMMANDS:
        return COMMANDS[first], [*arguments[:place], *arguments[place + 1 :]]
    could_be_command = any(places) or difflib.get_close_matches(first.lower(), COMMANDS, cutoff=0.7)
    if first.isalpha() and could_be_command and not _is_a_file(first):
        raise WayscopeError(unknown("command", first, COMMANDS))
    return WINDOW, list(arguments)


def parse_flags(command: Command, arguments: Sequence[str]) -> Namespace:
    parser = _parser_for(command)
    flags, extras = parser.parse_known_intermixed_args(_with_negatives_attached(_with_a_flag_each(arguments)))
    if unknown_flags := [extra.partition("=")[0] for extra in extras if extra.startswith("-")]:
        parser.error(_unknown_flag(unknown_flags[0], parser))
    if extras:
        is_split_cell = any(argument.endswith(",") for argument in arguments)
        advice = ": write a cell with no space, as in 3,4" if is_split_cell else ""
        parser.error(f"unexpected argument {quoted(extras[0])}{advice}")
    return flags


def values_of(flag: str, arguments: Sequence[str]) -> list[str]:
    """What is given for a flag that must be known before the others are parsed."""
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith(f"{flag}=") else [word])]
    return [value for word, value in pairwise(words) if word == flag and not value.startswith("-")]


def help_for(command: Command) -> str:
    commands = "commands, each with its own --help:\n" + columns((one.name, one.summary) for one in COMMANDS.values())
    parser = _parser_for(command)
    parser.description = f"{command.summary}." + (f"\n\n{commands}" if command is WINDOW else "")
    return "\n\n".join(filter(None, [parser.format_help().rstrip(), command.epilogue(), EXIT_STATUSES]))


def _parser_for(command: Command) -> _Parser:
    name = f"wayscope {command.name}".rstrip()
    parser = _Parser(
        name,
        usage=f"{name} {command.usage}",
        formatter_class=partial(_HelpFormatter, max_help_position=32),
        add_help=False,
        allow_abbrev=False,  # a short form would stop working as soon as another flag began the same way
    )
    command.add_flags(parser)
    add_anywhere_flags(parser)
    return parser


def _places_of_words(arguments: Sequence[str]) -> Iterator[int]:
    """The indices of the arguments that are neither flags nor their values."""
    for place, argument in enumerate(arguments):
        if not argument.startswith("-") and not (place and _takes_a_value(arguments[place - 1])):
            yield place


def _takes_a_value(flag: str) -> bool:
    """It stops at the first command that has the flag, since each must be loaded to be asked."""
    commands = (WINDOW, *COMMANDS.values()) if flag.startswith("-") else ()
    action = next(filter(None, (_parser_for(command).flags().get(flag) for command in commands)), None)
    return action is not None and action.nargs != 0


def _with_negatives_attached(arguments: Sequence[str]) -> list[str]:
    """Join `--from -1,0` into one argument. argparse would take -1,0 for a flag, and report the wrong mistake."""
    attached: list[str] = []
    for argument in arguments:
        if NEGATIVE.match(argument) and attached and re.fullmatch("--[a-z-]+", attached[-1]):
            attached[-1] += f"={argument}"
        else:
            attached.append(argument)
    return attached


def _with_a_flag_each(arguments: Sequence[str]) -> list[str]:
    """Give each value in `-p weight=2 tie=fifo` its own -p. argparse's `nargs` would swallow a FILE after them."""
    flagged: list[str] = []
    for argument in arguments:
        follows_one = flagged[-2:-1] in (["-p"], ["--param"])
        if follows_one and re.match(r"\w[\w-]*=", argument) and not _is_a_file(argument):
            flagged.append("-p")
        flagged.append(argument)
    return flagged


def _unknown_flag(flag: str, parser: _Parser) -> str:
    if owners := [name for name, command in COMMANDS.items() if flag in _parser_for(command).flags()]:
        return f"{flag} is a flag of {listed(owners, 'and')}, not of '{parser.prog}'"
    near = difflib.get_close_matches(flag.lower()[:60], parser.flags(), n=1, cutoff=0.75)
    return f"unknown flag {quoted(flag)}" + (f": did you mean '{near[0]}'?" if near else "")


def _is_a_file(word: str) -> bool:
    from wayscope.formats.loading import locate

    try:
        locate(word)
    except WayscopeError:
        return False
    return True
