"""What a workspace has on show, for the export dialog to make files of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from wayscope.draw.export.animation import Animation
from wayscope.editor.background import Progress
from wayscope.formats.format import Format


@dataclass(frozen=True)
class Handout:
    """A file about what is shown, other than a picture. It is written off the frame loop."""

    format: Format
    write: Callable[[Path, Progress], tuple[str, ...]]  # it gives notes, such as what it left out


@dataclass(frozen=True)
class ExportSubject:
    animation: Animation
    moment: float = 0
    handouts: Sequence[Handout] = ()
