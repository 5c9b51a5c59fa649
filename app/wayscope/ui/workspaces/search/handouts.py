"""The files that a recorded search can be exported as, besides pictures."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

from wayscope.base.errors import WayscopeError
from wayscope.base.files import drafting
from wayscope.editor.background import Progress
from wayscope.explain.steps_table import write_steps
from wayscope.formats.format import Format
from wayscope.formats.posthoc import POSTHOC, write_posthoc
from wayscope.ui.state.on_show import Handout
from wayscope.ui.workspaces.search.recording import Recording

Writer = Callable[[BinaryIO, Callable[[int], None]], list[str]]

STEPS = Format(
    name="steps",
    title="worked exercise",
    summary="The search as a table of its steps, for a spreadsheet",
    extensions=(),
    writes=(".csv",),
)


def handouts_of(recording: Recording) -> list[Handout]:
    world, agent, result, trace = recording.world, recording.agent, recording.result, recording.replay.trace
    writers: dict[Format, Writer] = {
        STEPS: lambda file, note: write_steps(file, trace, note),
        POSTHOC: lambda file, note: write_posthoc(file, world, (agent.start, agent.goal), result, trace, note),
    }
    return [Handout(entry, partial(_write, writer)) for entry, writer in writers.items()]


def _write(writer: Writer, path: Path, progress: Progress) -> tuple[str, ...]:
    def note(done: int) -> None:
        progress.done = done
        if progress.cancel.is_set():
            raise WayscopeError("the export was cancelled")

    with drafting(path) as file:
        notes = writer(file, note)
        note(progress.done)
    return tuple(notes)
