"""Names, numbers and sentences as messages show them."""

import pytest

from wayscope.base.errors import WayscopeError, quoted, unknown
from wayscope.base.parameters import Number, read_parameters
from wayscope.base.prose import Span, figure, prose
from wayscope.base.registry import Entry, Registry


def test_an_unknown_name_gets_the_near_miss_or_else_all_the_names():
    assert unknown("grid", "Sqare", ["square", "hex"]) == "unknown grid 'Sqare': did you mean 'square'?"
    assert unknown("grid", 7, ["square", "iso", "hex"]) == "unknown grid 7: use square, iso or hex"


def test_a_huge_value_cannot_flood_a_message():
    assert len(quoted("x" * 10_000)) == 60


def test_a_registry_ignores_case_and_punctuation():
    entry = Entry(name="lazy-theta", title="Lazy Theta*", summary="", aliases=("lt",))
    registry = Registry("algorithm", [entry])
    assert all(registry[name] is entry for name in ("LAZY_THETA", "lazy theta*", "LazyThetaStar", "LT"))
    with pytest.raises(WayscopeError, match="unknown algorithm None"):
        registry[None]


def test_a_whole_parameter_takes_no_fraction_and_says_where_it_was():
    declared = [Number("depth", "", 8, 1, 20, slider_most=10, whole=True)]
    assert read_parameters("heap", declared, {"Depth": "3"}) == {"depth": 3}
    with pytest.raises(WayscopeError, match="depth must be a whole number from 1 to 20") as raised:
        read_parameters("heap", declared, {"depth": 2.5})
    assert raised.value.key == ("params", "depth")


def test_a_value_is_never_read_as_a_tag():
    assert prose("Met <b>{name}</b>.", name="<i>{x}</i>") == (Span("Met "), Span("<i>{x}</i>", "b"), Span("."))


@pytest.mark.parametrize(
    ("value", "text"), [(0, "0"), (100, "100"), (1234.5, "1,234.5"), (2**0.5, "1.41"), (1e-5, "1e-05"), (1e12, "1e+12")]
)
def test_a_figure_is_short_and_never_rounds_to_nothing(value, text):
    assert figure(value) == text
