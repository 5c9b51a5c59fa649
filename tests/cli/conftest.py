"""Each command runs in an empty folder that holds one small map."""

from pathlib import Path

import pytest

YARD = """\
name: Yard
moves: 4
terrain: |
  .#..#.
  .#3.#.
  ....#.
traps:
  - {at: [1, 2], period: 3}
agents:
  - {name: Ada, start: [0, 0], goal: [2, 0]}
  - {name: Bo, start: [0, 2], goal: [3, 2], algorithm: bfs}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.chdir(tmp_path)
    (tmp_path / "yard.yaml").write_text(YARD)
    (tmp_path / "bare.yaml").write_text("terrain: |\n  ...\n  ...\n")
    return tmp_path
