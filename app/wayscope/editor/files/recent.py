"""The files opened last, in a list that all windows share."""

import contextlib
import json
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock

from wayscope.base.errors import WayscopeError
from wayscope.base.files import is_file, write_atomically
from wayscope.base.folders import state_folder
from wayscope.formats.format import ReadOptions
from wayscope.formats.loading import MOVEMENT, Keywords

MOST_FILES = 10
PATIENCE_SECONDS = 0.5


def recent_files() -> dict[Path, Keywords]:
    """The recent files that still exist, the latest first, each with the options that it was imported with."""
    try:
        listed = json.loads((state_folder() / "recent.json").read_bytes())
        files = {Path(name): _import_options(keywords) for name, keywords in listed.items()}
    except (OSError, ValueError, AttributeError):
        return {}
    return {path: keywords for path, keywords in files.items() if is_file(path)}


def add_recent(path: Path, keywords: Keywords) -> None:
    with contextlib.suppress(OSError, WayscopeError):  # this is only a convenience
        state_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(state_folder() / "recent.lock", timeout=PATIENCE_SECONDS):
            others = [entry for entry in recent_files().items() if entry[0] != path]
            listed = {str(file): options for file, options in [(path, _import_options(keywords)), *others][:MOST_FILES]}
            write_atomically(state_folder() / "recent.json", json.dumps(listed, indent=1).encode())


def _import_options(keywords: Keywords) -> Keywords:
    return {name: value for name, value in keywords.items() if name in (*asdict(ReadOptions()), *MOVEMENT)}
