"""What a command declares, and what it hands back to be printed."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from wayscope.base.settings import Settings
from wayscope.cli.interrupts import exiting_on_ctrl_c

# Exit statuses.
DONE, UNSOLVED, BAD_INPUT = 0, 1, 2


@dataclass(frozen=True)
class Report:
    """What a command returns. It prints nothing itself, so that `--json` gives one object and nothing else."""

    text: str
    data: Mapping[str, object]
    status: int = DONE


@dataclass(frozen=True)
class Command:
    """A subcommand. Its module is imported only when needed; it has `run`, and may have `add_flags` and `epilogue`."""

    name: str
    module: str  # in `wayscope.cli.commands`
    summary: str
    usage: str = ""

    def add_flags(self, parser: ArgumentParser) -> None:
        if hasattr(self._code, "add_flags"):
            self._code.add_flags(parser)

    def epilogue(self) -> str:
        """The end of its `--help`."""
        return self._code.epilogue() if hasattr(self._code, "epilogue") else ""

    def run(self, flags: Namespace, settings: Settings) -> Report:
        report: Report = self._code.run(flags, settings)
        return report

    @property
    def _code(self) -> ModuleType:
        with exiting_on_ctrl_c():
            return import_module(f"wayscope.cli.commands.{self.module}")
