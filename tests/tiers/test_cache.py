"""Compiled code on disk: it is found again, and a cache that is damaged or cannot be written does no harm."""

import errno
import os
import sys

import numpy as np
import pytest

from tests.support.commands import in_child, wayscope
from wayscope.base.compiled import cache
from wayscope.base.compiled.tiers import COMPILED, Kernel, using_tier
from wayscope.base.compiled.variant import Variant
from wayscope.search.best_first import NO_PARENT
from wayscope.search.best_first_task import walk_back
from wayscope.search.node_pool import NODE


@pytest.fixture
def kernels(tmp_path, monkeypatch):
    """The folder of an empty cache."""
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "cache")
    return cache.code_folder()


@pytest.fixture
def compilations(monkeypatch):
    made, real = [], Variant.compile
    monkeypatch.setattr(Variant, "compile", lambda variant: (made.append(variant.name), real(variant)))
    return made


def call_as_a_new_process(room=3):
    nodes = np.zeros(3, NODE)
    nodes["parent"] = NO_PARENT, 0, 1
    with using_tier(COMPILED):
        return Kernel(walk_back.function)(nodes, 2, np.empty(8, np.int64)[:room])


def test_what_was_compiled_is_loaded_the_next_time(kernels, compilations):
    assert [call_as_a_new_process() for _ in range(2)] == [3, 3]
    assert len(compilations) == len(list(kernels.iterdir())) == 1


DAMAGE = {
    "empty": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "one bit": lambda data: data[:-99] + bytes([data[-99] ^ 1]) + data[-98:],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_compiled_again_once(kernels, compilations, damage):
    call_as_a_new_process()
    (file,) = kernels.iterdir()
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [call_as_a_new_process() for _ in range(2)] == [3, 3]
    assert len(compilations) == 2


def test_a_full_disk_leaves_no_file_and_no_error(kernels, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert call_as_a_new_process() == 3
    assert not list(kernels.iterdir())


def test_a_folder_that_cannot_be_made_stops_only_warm(kernels):
    kernels.parent.touch()
    assert call_as_a_new_process() == 3
    assert str(kernels) in wayscope("warm").refusal


def test_files_that_nobody_has_used_for_months_are_dropped(kernels):
    kernels.mkdir(parents=True)
    (kernels / "old.code").touch()
    os.utime(kernels / "old.code", (0, 0))
    call_as_a_new_process()
    assert [file.name.partition("-")[0] for file in kernels.iterdir()] == ["walk_back"]


def test_these_tests_do_catch_an_overrun():
    with pytest.raises(IndexError):
        call_as_a_new_process(room=2)


def test_code_that_checks_no_bounds_is_kept_apart():
    call_as_a_new_process()
    code = "from tests.tiers.test_cache import call_as_a_new_process; print(call_as_a_new_process(room=2))"
    assert in_child(sys.executable, "-c", code, NUMBA_BOUNDSCHECK="0").out.strip() == "3"
