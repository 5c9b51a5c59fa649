"""The key of compiled code changes with what the code depends on, and with nothing else."""

import sys
from collections import namedtuple

import numpy as np
import pytest

from wayscope.base.compiled.fingerprint import fingerprint_of
from wayscope.base.compiled.signature import signature_of

SOURCE = """
LIMIT = 10
SENTENCE = "Expanded {cell}."

class Stack(Fields):
    def top(self):
        return self.items[0]

    def describe(self):
        return "a stack"

def double(number):
    'Twice as much.'
    return 2 * number  # a comment

def narrate():
    return SENTENCE

def total(stack):
    return min(double(stack.top()), LIMIT)
"""


def key_of(source, items=(1, 2)):
    names = {"__name__": "sample", "Fields": namedtuple("Fields", "items")}
    exec(source, names)
    return fingerprint_of(names["total"], signature_of((names["Stack"](np.array(items)),)), False)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a comment", "another comment"),
        ("Twice as much.", "Two times it."),
        pytest.param(
            "'Twice as much.'",
            "",
            marks=pytest.mark.skipif(sys.version_info >= (3, 14), reason="that renumbers the function's constants"),
        ),
        ("Expanded {cell}.", "Took {cell}."),
        ("return SENTENCE", "return SENTENCE.upper()"),
        ("a stack", "a pile"),
        ("def double", "\n\n\ndef double"),
    ],
)
def test_words_and_code_that_it_never_reaches_do_not_count(old, new):
    assert old in SOURCE
    assert key_of(SOURCE.replace(old, new)) == key_of(SOURCE)


@pytest.mark.parametrize(
    ("old", "new"), [("LIMIT = 10", "LIMIT = 11"), ("2 * number", "3 * number"), ("[0]", "[1]"), ("min(", "max(")]
)
def test_its_constants_helpers_and_methods_count(old, new):
    assert key_of(SOURCE.replace(old, new)) != key_of(SOURCE)


def test_the_types_of_its_arguments_count_and_not_their_values():
    assert key_of(SOURCE) == key_of(SOURCE, items=(7, 8, 9)) != key_of(SOURCE, items=(1.5,))
