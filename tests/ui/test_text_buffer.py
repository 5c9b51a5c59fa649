"""Editing one line of text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wayscope.ui.widgets.text_buffer import LONGEST_TEXT, TextBuffer

KEYS = ("Left", "Right", "Home", "End", "Backspace", "Delete", "A", "+")
CHORDS = [held + key for held in ("", "Shift+", "Ctrl+", "Ctrl+Shift+") for key in KEYS]


@pytest.mark.parametrize(
    ("chords", "expected"),
    [
        ("", "|"),
        ("Left", "|old stone wall"),
        ("Right", "old stone wall|"),
        ("End Backspace Left", "old stone wa|l"),
        ("Home Backspace Delete", "|ld stone wall"),
        ("End Ctrl+Backspace", "old stone |"),
        ("Home Ctrl+Right Ctrl+Shift+Right", "old| wall"),
        ("End Shift+Left Shift+Left", "old stone wa|"),
        ("End Ctrl+Left Shift+Home", "|wall"),
        ("Home Right Ctrl+A", "|"),
    ],
)
def test_typing_lands_where_the_keys_left_the_caret(chords, expected):
    buffer = TextBuffer("old stone wall")
    for chord in chords.split():
        buffer.press(chord)
    buffer.insert("|")
    assert buffer.text == expected


def test_a_paste_is_cut_to_one_line_that_fits():
    buffer = TextBuffer()
    buffer.insert("é\n\0b")
    buffer.insert("x" * 1000)
    assert buffer.text == "éb".ljust(LONGEST_TEXT, "x")


@given(st.lists(st.sampled_from(CHORDS) | st.text(max_size=3)))
def test_the_selection_stays_within_the_text(inputs):
    buffer = TextBuffer("a b")
    for one in inputs:
        (buffer.press if one in CHORDS else buffer.insert)(one)
        assert 0 <= buffer.span[0] <= buffer.span[1] <= len(buffer.text)
