"""The report's PNGs in a study's folder: naming them, and clearing away those of an earlier report."""

import contextlib
import re
import unicodedata
from collections.abc import Collection
from pathlib import Path

from wayscope.base.files import is_file

PREFIX = "chart-"
LONGEST_STEM = 80
HEADER_BYTES = 512  # a PNG's metadata lies within these


def chart_names(titles: list[str], folder: Path) -> list[str]:
    names: list[str] = []
    for title in titles:
        words = re.findall("[a-z0-9]+", unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower())
        stem = PREFIX + ("-".join(words)[:LONGEST_STEM].rstrip("-") or "untitled")
        name, twins = f"{stem}.png", 1
        while name in names or (is_file(folder / name) and not _is_a_reports(folder / name)):
            name = f"{stem}_{(twins := twins + 1)}.png"
        names.append(name)
    return names


def signature_of(name: str) -> str:
    """It holds the file's name, so a copy that someone keeps under another is theirs."""
    return f"Made for report.html as {name}."


def remove_other_charts(folder: Path, names: Collection[str]) -> None:
    for path in folder.glob(f"{PREFIX}*.png"):
        if path.name not in names and is_file(path) and _is_a_reports(path):
            with contextlib.suppress(OSError):  # one that cannot be removed does no harm
                path.unlink()


def _is_a_reports(path: Path) -> bool:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return signature_of(path.name).encode(errors="replace") in file.read(HEADER_BYTES)
    return False
