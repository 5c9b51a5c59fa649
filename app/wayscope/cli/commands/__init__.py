"""The table of commands, in the order of `--help`. With none of them, `wayscope` opens the window."""

from wayscope.cli.commands.check import CHECK
from wayscope.cli.commands.convert import CONVERT
from wayscope.cli.commands.generate import GENERATE
from wayscope.cli.commands.listing import LIST
from wayscope.cli.commands.race import RACE
from wayscope.cli.commands.render import RENDER
from wayscope.cli.commands.run import RUN
from wayscope.cli.commands.solve import SOLVE
from wayscope.cli.commands.study import STUDY
from wayscope.cli.commands.warm import WARM

COMMANDS = {
    command.name: command for command in (SOLVE, CHECK, RUN, RACE, RENDER, CONVERT, GENERATE, STUDY, LIST, WARM)
}
