"""What a command declares, and what it hands back to be printed."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from wayscope.base.settings import Settings

# Exit statuses.
DONE, UNSOLVED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


@dataclass(frozen=True)
class Report:
    """A command prints nothing itself, so that `--json` gives one object and nothing else."""

    text: str
    data: Mapping[str, object]
    status: int = DONE


@dataclass(frozen=True, kw_only=True)
class Command:
    name: str
    summary: str
    run: Callable[[Namespace, Settings], Report]
    usage: str = ""
    add_flags: Callable[[ArgumentParser], None] = lambda _: None
    epilogue: Callable[[], str] = lambda: ""  # ends its --help
