"""A wheel, built by way of the source archive, carries all that the product needs."""

import os
import shutil
import sys

import pytest

from tests.support.commands import REPOSITORY, in_child

pytestmark = pytest.mark.slow

PAINTING = """
from pathlib import Path
from wayscope.ui.actions.manual import write_manual
from window import Window

window = Window("ties")
print(window.session.recording.result.cost)
window.drag((1, 0), (1, 3))
window.click((3, 4))
window.settle()
print(window.session.recording.result.cost, (write_manual(Path("manual")).parent / "tutorials.html").exists())
window.app.close()
"""


def test_an_installed_wheel_works_from_any_folder(tmp_path):
    dist, site, elsewhere = tmp_path / "dist", tmp_path / "site", tmp_path / "elsewhere"
    elsewhere.mkdir()
    built = in_child(sys.executable, "-m", "build", "--no-isolation", "--outdir", dist, REPOSITORY)
    assert built.status == 0, built.out + built.err
    pip = (sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", "--target", site)
    installed = in_child(*pip, *dist.glob("*.whl"))
    assert installed.status == 0, installed.err

    def run(*command):
        ran = in_child(*command, cwd=elsewhere, PYTHONPATH=str(site), WAYSCOPE_KERNELS="")
        assert (ran.status, ran.err) == (0, "")
        return ran

    assert run(sys.executable, "-c", "import wayscope; print(wayscope.__file__)").out.startswith(str(site))
    command = site / "bin" / ("wayscope.exe" if os.name == "nt" else "wayscope")
    before = set(site.rglob("*"))
    maps = [entry["name"] for entry in run(command, "list", "--json").json["maps"]]
    assert maps == [path.stem for path in sorted((REPOSITORY / "maps").glob("*.yaml"))]
    assert run(command, "render", maps[0], "-o", "out.png", "--size", "320x200", "--json").json["status"] == "found"
    assert (elsewhere / "out.png").read_bytes().startswith(b"\x89PNG")
    assert run(command, "race", "marsh-race", "--json").json["racers"][0]["name"] == "A*"
    assert run(command, "run", "crossroads", "--scheme", "cooperative", "--json").json["status"] == "solved"
    assert run(command, "render", "first-steps", "-o", "page.html", "--handout", "--json").json["cost"] == 8
    assert 'id="answers"' in (elsewhere / "page.html").read_text(encoding="utf-8")
    shutil.copy(REPOSITORY / "tests" / "support" / "window.py", elsewhere)
    assert run(sys.executable, "-c", PAINTING).out.split()[-3:] == ["11.0", "13.0", "True"]
    assert run(command, "study", "schemes", "--quick", "--jobs", "1", "-o", "lab", "--json").json["rows"] > 92
    assert "<table" in (elsewhere / "lab" / "report.html").read_text(encoding="utf-8")
    assert {path.suffix for path in set(site.rglob("*")) - before} <= {"", ".pyc"}  # compiled kernels go elsewhere
