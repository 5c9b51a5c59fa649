"""`python main.py` starts the product, or says what to run first."""

import ast
import runpy
import sys

import pytest

from tests.support.commands import REPOSITORY, in_child

MAIN = REPOSITORY / "main.py"
WITHOUT_PACKAGES = (sys.executable, "-S", MAIN)


def test_it_works_from_any_folder(tmp_path):
    ran = in_child(sys.executable, MAIN, "list", "--json", cwd=tmp_path, PYTHONPATH="")
    assert (ran.status, ran.err, bool(ran.json["maps"])) == (0, "", True)


def test_an_old_python_can_read_it_and_is_told_where_to_get_a_new_one():
    ast.parse(MAIN.read_text(encoding="utf-8"), feature_version=(3, 5))
    as_old = f"import runpy, sys; sys.version_info = (3, 8, 0); runpy.run_path({str(MAIN)!r}, run_name='__main__')"
    ran = in_child(sys.executable, "-c", as_old)
    assert (ran.status, ran.out) == (2, "")
    assert "Python 3.11 or newer is needed, and this is 3.8" in ran.err and "python.org/downloads" in ran.err


def test_missing_packages_are_named_with_the_commands_that_install_them(tmp_path):
    ran = in_child(*WITHOUT_PACKAGES, cwd=tmp_path, PYTHONPATH="")
    problem, go_there, install = ran.err.splitlines()
    assert (ran.status, ran.out) == (2, "")
    assert "numba, numpy" in problem and "old pygame" not in problem
    assert str(REPOSITORY) in go_there and install.endswith("-m pip install -r requirements.txt")


def test_the_old_pygame_is_removed_first(tmp_path):
    (tmp_path / "pygame-2.6.1.dist-info").mkdir()
    (tmp_path / "pygame-2.6.1.dist-info" / "METADATA").write_text("Name: pygame\nVersion: 2.6.1\n")
    problem, uninstall, install = in_child(*WITHOUT_PACKAGES, cwd=REPOSITORY, PYTHONPATH=str(tmp_path)).err.splitlines()
    assert "The old pygame is in the way" in problem
    assert uninstall.endswith("pip uninstall -y pygame pygame-ce") and install.endswith("requirements.txt")


@pytest.mark.parametrize(("version", "is_needed"), [((3, 13, 0), True), ((3, 14, 0), False)])
def test_a_backport_is_asked_for_only_where_python_lacks_it(monkeypatch, version, is_needed):
    script = runpy.run_path(str(MAIN))
    monkeypatch.setattr(sys, "version_info", version)
    assert script["is_for_older_pythons"]("backports.zstd>=1.0; python_version < '3.14'") != is_needed
    assert not script["is_for_older_pythons"]("numba>=0.61; sys_platform != 'darwin'")
