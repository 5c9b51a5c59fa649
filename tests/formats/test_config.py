"""A user's settings override the defaults key by key."""

import msgspec
import pytest

from wayscope.base.errors import WayscopeError
from wayscope.formats import config
from wayscope.formats.config import load_settings


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setattr(config, "config_folder", lambda: tmp_path)
    return tmp_path / "config.yaml"


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "---\n", "window:\n  # theme: light\n"])
def test_a_file_that_says_nothing_changes_nothing(own, text):
    defaults = load_settings()
    own.write_text(text)
    assert load_settings() == defaults


def test_only_the_given_keys_change(own):
    expected = msgspec.to_builtins(load_settings())
    expected["window"] |= {"theme": "light", "reopen_last": False}
    expected["search"] |= {"time_limit": 0.001}
    own.write_text("Window: {Theme: LIGHT, reopen-last: no}\nsearch: {time_limit: 1e-3}", encoding="utf-16")
    assert msgspec.to_builtins(load_settings()) == expected


def test_a_named_file_takes_the_place_of_the_users_own(own):
    own.write_text("not: [valid")
    other = own.with_name("other.yaml")
    with pytest.raises(WayscopeError, match="no such file"):
        load_settings(other)
    other.write_text("search: {seed: 7}")
    assert load_settings(other).search.seed == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("windw: {}", "line 1: .*did you mean 'window'"),
        ("window:\n  teme: dark", "line 2: .*did you mean 'theme'"),
        ("window:\n  theme: drak", "line 2: .*did you mean 'dark'"),
        ("\ntheme: dark", "line 2: 'theme' belongs under 'window:'"),
        ("window:\n  ui_scale: 9", "line 2: ui_scale must be at least 0.5 and at most 4"),
        ("window:\n  reopen_last: maybe", "line 2: .*true or false"),
        ("search:\n  time_limit: 0", "line 2: time_limit must be above 0"),
        ("search:\n  time_limit: .nan", "line 2: time_limit must be a number"),
        ("search:\n  seed: 1.5", "line 2: seed must be a whole number"),
        ("search:\n  seed: 1\n  seed: 2", "line 3: .*twice"),
        ("search: 5", "line 1: search must be"),
    ],
)
def test_a_fault_is_named_with_its_line(own, text, message):
    own.write_text(text)
    with pytest.raises(WayscopeError, match=rf"config\.yaml, {message}"):
        load_settings()
