"""Drawing a study's charts with matplotlib, which is slow to import: import this package only when it is needed.

The charts go straight to files, so they use no backend. But matplotlib cannot be imported while MPLBACKEND names one
that is not installed, and Jupyter sets it for every program that it starts. So it is hidden during the import.
"""

import os
import sys
from contextlib import suppress


def _import_matplotlib() -> None:
    backend = os.environ.pop("MPLBACKEND")
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    with suppress(ValueError):  # if it is installed, the caller's own plots still get it
        matplotlib.rcParams["backend"] = backend


if os.environ.get("MPLBACKEND") and "matplotlib" not in sys.modules:
    _import_matplotlib()
