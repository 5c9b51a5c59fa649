"""What the file dialog shows: places to go, and a folder's contents."""

import contextlib
import os
import re
import string
import sys
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlparse
from urllib.request import url2pathname

import platformdirs

from wayscope.base.errors import WayscopeError
from wayscope.base.folders import bundled
from wayscope.formats.registry import FORMATS


class Place(NamedTuple):
    label: str
    icon: str
    path: Path


class Listed(NamedTuple):
    name: str
    is_folder: bool


def is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False


def places(with_examples: bool) -> list[Place]:
    found = [
        Place("Home", "house", Path.home()),
        Place("Desktop", "monitor", platformdirs.user_desktop_path()),
        Place("Documents", "files", platformdirs.user_documents_path()),
        Place("Downloads", "download", platformdirs.user_downloads_path()),
        *(Place(drive.name or str(drive), "hard-drive", drive) for drive in _drives()),
    ]
    examples = [Place("Examples", "map", bundled("maps"))] * with_examples
    return [place for place in examples + found if is_folder(place.path)]


def contents(folder: Path, extensions: tuple[str, ...] = ()) -> list[Listed]:
    """Folders, then the files with these extensions, or a map's. Any other can still be opened by typing its name."""
    extensions = extensions or tuple(extension for entry in FORMATS for extension in entry.extensions)
    try:
        with os.scandir(folder) as entries:
            listed = [Listed(one.name, is_folder(Path(one))) for one in entries if not one.name.startswith(".")]
    except (OSError, ValueError) as error:
        raise WayscopeError(f"cannot look into {folder}: {str(getattr(error, 'strerror', error)).lower()}") from None
    wanted = [one for one in listed if one.is_folder or one.name.lower().endswith(extensions)]
    return sorted(
        wanted, key=lambda one: (not one.is_folder, re.sub(r"\d+", lambda n: n[0].zfill(9), one.name.lower()))
    )


def typed_path(text: str, folder: Path) -> Path:
    """A name in `folder`, or a whole path as a file manager copies it: perhaps in quotes, or as a file: address."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1]
    if text.startswith("file://"):
        text = url2pathname(urlparse(text).path)
    return Path(os.path.normpath(folder / os.path.expanduser(text)))  # noqa: PTH111  # Path's raises on a stray ~


def _drives() -> list[Path]:
    if sys.platform == "win32":
        return [Path(f"{letter}:\\") for letter in string.ascii_uppercase[2:]]
    drives = [Path("/")]
    for mounts in (Path("/Volumes"), Path("/media") / Path.home().name, Path("/run/media") / Path.home().name):
        with contextlib.suppress(OSError):
            drives += sorted(mounts.iterdir())
    return drives
