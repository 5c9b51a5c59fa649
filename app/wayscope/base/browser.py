"""Showing a file in the user's web browser."""

import threading
import webbrowser
from pathlib import Path

from wayscope.base.errors import WayscopeError

PATIENCE_SECONDS = 2


def open_in_browser(path: Path, noun: str) -> None:
    """With some browsers the call lasts until they are closed, so it is not waited for."""
    started: list[bool] = []
    opening = threading.Thread(target=lambda: started.append(webbrowser.open(path.as_uri())), daemon=True)
    opening.start()
    opening.join(PATIENCE_SECONDS)
    if not (opening.is_alive() or any(started)):
        raise WayscopeError(f"no web browser could be started. The {noun} is {path}")
