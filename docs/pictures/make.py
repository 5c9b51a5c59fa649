"""Takes the manual's screenshots again: `python docs/pictures/make.py`."""

import os
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE.parent.parent / folder) for folder in ("app", "tests")]
os.environ["SDL_VIDEODRIVER"] = "dummy"


def take(example: str, workspace: str, position: float) -> None:
    from support.window import Window

    window = Window(example)
    window.desk.workspace = next(one for one in window.desk.workspaces if one.name == workspace)
    window.settle()
    window.desk.workspace.playhead.seek(position)
    window.settle()
    window.save_picture(HERE / f"{workspace}.png")
    window.app.close()


if __name__ == "__main__":
    take("old-quarry", "search", 135)
    take("marsh-race", "race", 12)
    take("crossroads", "agents", 6)
