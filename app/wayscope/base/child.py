"""Starting another Python that imports just what this one would."""

import os
import subprocess
import sys
from typing import Any


def start_python(*arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """`options` are those of `Popen`."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    # -P keeps the current folder, which may hold anyone's files, off the child's import path.
    return subprocess.Popen([sys.executable, "-P", *arguments], env=environment, **options)
