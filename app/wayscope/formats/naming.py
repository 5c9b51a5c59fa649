"""A file that we write has a name that says what it holds."""

from pathlib import Path

from wayscope.base.errors import WayscopeError, listed
from wayscope.formats.format import Format


def check_name(entry: Format, path: Path) -> None:
    if not path.name.lower().endswith(entry.writes):
        raise WayscopeError(f"the name of the {entry.title} must end in {listed(entry.writes)}, unlike {path.name}")
