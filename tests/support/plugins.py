"""Plug-ins for tests."""

import textwrap

from tests.support.commands import REPOSITORY

EXAMPLE = REPOSITORY / "examples" / "plugin.py"


def written(path, code):
    """Its first line is the import, so the code's own first line is line 2."""
    path.write_text("import wayscope as ws\n" + textwrap.dedent(code).lstrip("\n"), encoding="utf-8")
    return path
