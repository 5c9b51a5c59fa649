"""Parameters that an algorithm declares, and the checking of values given for them."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real

from wayscope.base.errors import WayscopeError, listed, quoted, unknown
from wayscope.base.registry import choose, spelling

Value = bool | int | float | str

TRUE_WORDS = ("true", "yes", "on", "1")
FALSE_WORDS = ("false", "no", "off", "0")


@dataclass(frozen=True)
class Number:
    name: str
    summary: str
    default: float
    least: float
    most: float
    slider_most: float  # the window's slider ends here; more can be typed
    whole: bool = False

    def read(self, given: object) -> Value:
        value = as_number(given)
        if not self.least <= value <= self.most or (self.whole and value != int(value)):
            kind = "a whole number" if self.whole else "a number"
            span = f"from {self.least:,.10g} to {self.most:,.10g}"
            raise WayscopeError(f"{self.name} must be {kind} {span}, not {quoted(given)}")
        return int(value) if self.whole else value


@dataclass(frozen=True)
class Choice:
    name: str
    summary: str
    default: str
    options: tuple[str, ...]

    def read(self, given: object) -> Value:
        return choose(self.name, given, self.options)


@dataclass(frozen=True)
class Flag:
    name: str
    summary: str
    default: bool

    def read(self, given: object) -> Value:
        word = str(given).strip().lower()
        if word not in (*TRUE_WORDS, *FALSE_WORDS):
            raise WayscopeError(f"{self.name} must be true or false, not {quoted(given)}")
        return word in TRUE_WORDS


@dataclass(frozen=True)
class AutoFlag(Choice):
    """A flag that can also be left to the algorithm."""

    default: str = "auto"
    options: tuple[str, ...] = ("auto", "true", "false")

    def read(self, given: object) -> Value:
        word = str(given).strip().lower()
        if word not in ("auto", *TRUE_WORDS, *FALSE_WORDS):
            raise WayscopeError(f"{self.name} must be auto, true or false, not {quoted(given)}")
        return "true" if word in TRUE_WORDS else "false" if word in FALSE_WORDS else word


@dataclass(frozen=True)
class Names:
    """A few different names: a list, or text joined by commas or pluses. The value is the text, with pluses."""

    name: str
    summary: str
    fewest: int
    most: int
    default: str = "auto"

    def read(self, given: object) -> Value:
        if isinstance(given, str) and given.strip().lower() == self.default:
            return self.default
        items = re.split("[,+]", given) if isinstance(given, str) else given if isinstance(given, list | tuple) else []
        names = [item.strip() if isinstance(item, str) else "" for item in items]
        different = {name.lower() for name in names if name and not set(name) & set(",+")}
        if not self.fewest <= len(different) == len(names) <= self.most:
            wanted = f"{listed(range(self.fewest, self.most + 1))} different names joined by +"
            raise WayscopeError(f"{self.name} must be {wanted}, not {quoted(given)}")
        return "+".join(names)

    def split(self, value: Value) -> list[str]:
        """The names in a value that has been read. The default has none."""
        return [] if value == self.default else str(value).split("+")


Parameter = Number | Choice | Flag | Names


def as_number(given: object) -> float:
    """`given` as a float, or NaN, which fails every range check."""
    if isinstance(given, bool) or not isinstance(given, Real | str):
        return math.nan
    try:
        return float(given)
    except (ValueError, OverflowError):
        return math.nan


def accepts(parameter: Parameter, given: object) -> bool:
    try:
        parameter.read(given)
    except WayscopeError:
        return False
    return True


def read_parameters(
    owner: str, declared: Sequence[Parameter], given: Mapping[str, object], former: Sequence[Parameter] = ()
) -> dict[str, Value]:
    """Check `given` against the parameters of `owner`, and its `former` ones if it was reloaded. Adds no defaults."""
    values = {}
    for name, value in given.items():
        same_name = [one for one in (*declared, *former) if spelling(one.name) == spelling(str(name))]
        parameter = next((one for one in same_name if accepts(one, value)), same_name[0] if same_name else None)
        if parameter is None:
            names = [one.name for one in declared]
            message = unknown("parameter", name, names) if names else f"unknown parameter {quoted(name)}"
            raise WayscopeError(f"{message} ({owner} takes {listed(names, 'and') or 'none'})", ("params", name))
        try:
            values[parameter.name] = parameter.read(value)
        except WayscopeError as error:
            raise WayscopeError(str(error), ("params", name)) from None
    return values
