"""Whole files are read with plain refusals, and written so that a failure leaves the old one whole."""

import os
import stat
from pathlib import Path

import pytest

from wayscope.base import files
from wayscope.base.errors import WayscopeError
from wayscope.base.files import read_bytes, write_atomically

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes, links and pipes")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "map.yaml"
    path.write_bytes(b"old")
    return path


@pytest.mark.parametrize(
    ("name", "cause"),
    [("gone", "no such file"), ("", "is a folder"), ("empty", "is empty"), ("a\0b", "null"), ("x" * 5000, "")],
    ids=["missing", "folder", "empty", "null", "long"],
)
def test_what_cannot_be_read_is_named(tmp_path, name, cause):
    (tmp_path / "empty").touch()
    with pytest.raises(WayscopeError, match=f"cannot read .*{cause}"):
        read_bytes(tmp_path / name)


def test_a_file_past_the_limit_is_refused(old, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 2)
    with pytest.raises(WayscopeError, match="limit of 256 MB"):
        read_bytes(old)


@posix_only
def test_a_pipe_is_neither_waited_for_nor_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for action in (read_bytes, lambda path: write_atomically(path, b"new")):
        with pytest.raises(WayscopeError, match="not an ordinary file"):
            action(tmp_path / "pipe")


@posix_only
def test_writing_follows_a_link_and_keeps_the_mode(old):
    old.chmod(0o640)
    link = old.with_name("link.yaml")
    link.symlink_to(old)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", 0o640)
    assert len(list(old.parent.iterdir())) == 2


def test_a_full_disk_leaves_the_old_file_and_nothing_else(old, monkeypatch):
    def fail(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(WayscopeError, match=r"map\.yaml: no space left"):
        write_atomically(old, b"new")
    assert (list(old.parent.iterdir()), old.read_bytes()) == ([old], b"old")


def hold(monkeypatch, times):
    """Make the next renames fail, as they do while a sync tool has the file open."""
    refusals, replace = [PermissionError(13, "Access is denied")] * times, Path.replace

    def held(path, target):
        if refusals:
            raise refusals.pop()
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(files, "RETRY_PAUSES_SECONDS", (0, 0, 0))


def test_a_file_held_for_a_moment_is_waited_for(old, monkeypatch):
    hold(monkeypatch, 3)
    write_atomically(old, b"new")
    assert old.read_bytes() == b"new"


def test_a_file_held_for_good_is_reported(old, monkeypatch):
    hold(monkeypatch, 4)
    with pytest.raises(WayscopeError, match="access is denied"):
        write_atomically(old, b"new")
    assert (list(old.parent.iterdir()), old.read_bytes()) == ([old], b"old")


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # modes alone would not stop a test run as root
    with pytest.raises(WayscopeError, match="read-only"):
        write_atomically(old, b"new")


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(WayscopeError, match="folder does not exist"):
        write_atomically(tmp_path / "gone" / "map.yaml", b"new")
