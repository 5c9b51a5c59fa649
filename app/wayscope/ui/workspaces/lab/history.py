"""The Lab's results folders, one for each study, and the note in each from which Recent runs is listed."""

import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wayscope.base.errors import WayscopeError
from wayscope.base.files import read_bytes, write_atomically
from wayscope.base.folders import bundled, state_folder

NOTE = "last-run.json"


class LastRun(NamedTuple):
    name: str
    done: int
    total: int
    seconds: float
    ended: float  # as `time.time` gives it


def folder_for(study_file: Path) -> Path:
    """The folder for a study's results. It is always the same, so that the study can be resumed."""
    name = re.sub(r"[^\w-]+", "-", study_file.stem)[:40]
    if study_file.parent != bundled("studies"):
        name += "-" + hashlib.sha256(bytes(study_file.absolute())).hexdigest()[:8]
    return state_folder() / "lab" / name


def note_run(folder: Path, run: LastRun) -> None:
    write_atomically(folder / NOTE, json.dumps(run._asdict()).encode())


def last_runs() -> dict[Path, LastRun]:
    """The last run in each results folder. Folders whose note is damaged are left out."""
    runs = {}
    for path in (state_folder() / "lab").glob(f"*/{NOTE}"):
        with suppress(WayscopeError, ValueError, TypeError, KeyError, OverflowError):
            said = json.loads(read_bytes(path))
            counts = (int(said[key]) for key in ("done", "total", "seconds", "ended"))
            runs[path.parent] = LastRun(str(said["name"]), *counts)
    return runs


def ago(seconds: float) -> str:
    for unit, length in (("d", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= length:
            return f"{seconds // length:.0f} {unit} ago"
    return "just now"


def format_duration(seconds: float) -> str:
    if seconds < 99.5:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5970 else f"{seconds / 3600:.{int(seconds < 36e4)}f} h"
