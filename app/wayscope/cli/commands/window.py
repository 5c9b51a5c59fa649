"""`wayscope [FILE]`: the window."""

from argparse import ArgumentParser, Namespace
from functools import partial

from wayscope.base.errors import WayscopeError
from wayscope.base.settings import Settings
from wayscope.cli.command import Report
from wayscope.cli.flags import FILE_HELP, MAP_FLAGS, add_map_flags


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", help=FILE_HELP)
    parser.add_argument("--plan", metavar="PLAN", help="play this plan on the map: ours, mapf-visualizer's or EECBS's")
    parser.set_defaults(scen=None, agents=None)
    add_map_flags(parser)


def run(flags: Namespace, settings: Settings) -> Report:
    # `wayscope --help` needs the flags above, and none of these.
    from wayscope.agents.imported_plan import editable_cast
    from wayscope.cli.commands.run import with_agents
    from wayscope.cli.map_files import open_with_flags
    from wayscope.editor.files.import_draft import needs_preview
    from wayscope.formats.legend.applying import AmbiguousError
    from wayscope.formats.loading import locate
    from wayscope.formats.plans import read_plan

    overrides = [name for name in MAP_FLAGS if getattr(flags, name) is not None]
    if flags.file is None and overrides:
        raise WayscopeError(f"--{overrides[0]} changes a map as it is opened: name a FILE too")
    if flags.file is None and flags.plan is not None:
        raise WayscopeError("a plan is played on a map: name the FILE too")
    keywords = {name: getattr(flags, name) for name in overrides}
    opened = to_import = None
    try:
        opened = None if flags.file is None else open_with_flags(flags.file, flags)
    except AmbiguousError:  # the window can ask
        to_import = locate(flags.file), keywords
    if opened and flags.plan is None and needs_preview(opened.format, keywords):
        to_import = opened.path, keywords
        opened = None
    given = None if flags.plan is None else read_plan(flags.plan)
    world = editable_cast(with_agents(flags, given, opened.world if opened else None), given) if given else None

    from wayscope.draw.primitives.backend import require_pygame_ce

    require_pygame_ce()

    from wayscope.ui.launch import open_window
    from wayscope.ui.workspaces.agents.workspace import begin_with_plan

    prepare = partial(begin_with_plan, world, given) if world and given else None
    open_window(opened=opened, settings=settings, to_import=to_import, prepare=prepare)
    return Report("", {})
