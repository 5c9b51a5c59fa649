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


def start_worker(module: str, **options: Any) -> subprocess.Popen[bytes]:
    """It is talked to through pipes. Ctrl+C must not reach it, or the work that it has in hand would be blamed."""
    apart = {"start_new_session": True, "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)}
    return start_python("-m", module, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **apart, **options)
