"""Makes the manual's screenshots and the README's animation again: `python docs/pictures/make.py`."""

import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE.parent.parent / folder) for folder in ("app", "tests")]
os.environ["SDL_VIDEODRIVER"] = "dummy"


def take(example: str, workspace: str, position: float, name: str = "") -> None:
    from support.window import Window

    window = Window(example)
    window.state.workspace = next(one for one in window.state.workspaces if one.name == workspace)
    window.settle()
    window.state.workspace.playhead.seek(position)
    window.settle()
    window.save_picture(HERE / f"{name or workspace}.png")
    window.app.close()


def take_lab(study: str) -> None:
    from support.window import Window

    window = Window("old-quarry")
    for widget in ("workspace.lab", f"lab.study.{study}", "lab.run"):
        window.click(widget)
        window.settle()
    window.move("workspace.lab")
    window.save_picture(HERE / "lab.png")
    window.app.close()


def animate(example: str) -> None:
    from wayscope.cli.main import main

    flags = "--size", "960x560", "--seconds", "8", "--fps", "15", "--theme", "dark"
    if status := main(["render", example, "-o", str(HERE / "search.gif"), *flags]):
        sys.exit(status)


if __name__ == "__main__":
    animate("terraces")
    take("old-quarry", "search", 135)
    take("romania", "search", 5, "graph")
    take("marsh-race", "race", 12)
    take("crossroads", "agents", 6)
    with (
        tempfile.TemporaryDirectory() as state,
        patch("wayscope.ui.workspaces.lab.history.state_folder", lambda: Path(state)),
    ):
        take_lab("traps")  # apart from your own results
