"""The table of commands, in the order of `--help`. With none of them, `wayscope` opens the window."""

from wayscope.cli.command import Command

WINDOW = Command(
    "",
    "window",
    "Paint a map, and watch a search on it. With no command, this opens the window",
    "[FILE] [flags]\n       wayscope COMMAND ...",
)
_IN_ORDER = (
    Command(
        "solve",
        "solve",
        "Find a route, and print its cost and the work that it took",
        "FILE [--from X,Y] [--to X,Y] [flags]",
    ),
    Command(
        "check", "check", "Run every row of a Moving AI scenario, and compare with its length", "MAP [SCEN] [flags]"
    ),
    Command(
        "run",
        "run",
        "Move many agents at once: cooperative, non-cooperative or competitive",
        "FILE [--scen SCEN --agents N] [--scheme S] [--planner P] [--plan PLAN] [flags]",
    ),
    Command(
        "race",
        "race",
        "Race algorithms: each thinks, then travels, and the first to arrive wins",
        "FILE [--from X,Y --to X,Y] [-a ALGORITHM[:KEY=VALUE,...]]... [flags]",
    ),
    Command(
        "render",
        "render",
        "Draw a map, a search, a plan or a race, as a PNG or an animated GIF",
        "FILE -o OUT.png|OUT.gif [flags]",
    ),
    Command("convert", "convert", "Write a map in another format", "IN OUT [flags]"),
    Command(
        "generate",
        "generate",
        "Make a map from a seed, or put random resources on one",
        "KIND -o OUT [--size WxH] [--density D] [--seed N] [flags]",
    ),
    Command(
        "study", "study", "Run an experiment, and write its results, charts and report", "NAME|FILE -o DIR [flags]"
    ),
    Command("list", "listing", "List the algorithms, heuristics, open lists, planners, studies and maps"),
    Command("warm", "warm", "Compile everything now, as for large maps or a lab's image"),
)
COMMANDS = {command.name: command for command in _IN_ORDER}
