"""The decorators with which a plug-in's file registers its functions. Only a host process reads what they record."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from wayscope.agents.schemes import COOPERATIVE, SCHEMES
from wayscope.base.errors import WayscopeError, quoted

Function = TypeVar("Function", bound=Callable[..., Any])

ALGORITHM, HEURISTIC, PLANNER = "algorithm", "heuristic", "planner"
NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,39}")
TITLE = re.compile(r"[^<>{}\n]{1,40}")  # these characters are markup in the narration


class Registered(NamedTuple):
    kind: str
    name: str
    title: str
    scheme: str
    function: Callable[..., Any]


REGISTERED: list[Registered] = []


def algorithm(name: str = "", *, title: str | None = None) -> Callable[[Function], Function]:
    """Register `function(search, **parameters)`, which returns a list of cells, or None if there is no route."""
    return _registering(ALGORITHM, name, title)


def heuristic(name: str = "", *, title: str | None = None) -> Callable[[Function], Function]:
    """Register `function(world, goal)`, which returns an array [y, x] of estimates, or a function of a cell."""
    return _registering(HEURISTIC, name, title)


def planner(
    name: str = "", *, scheme: str = COOPERATIVE.name, title: str | None = None
) -> Callable[[Function], Function]:
    """Register `function(job, **parameters)`, which returns a route for each agent, with one cell a tick."""
    return _registering(PLANNER, name, title, SCHEMES[scheme].name)


def _registering(kind: str, name: object, title: object, scheme: str = "") -> Callable[[Function], Function]:
    if not (isinstance(name, str) and NAME.fullmatch(name)):
        given = "" if callable(name) or name == "" else f", not {quoted(name)}"
        raise WayscopeError(f'give a name of letters, digits, - and _, as in @ws.{kind}("mine"){given}')
    if title is not None and not (isinstance(title, str) and TITLE.fullmatch(title) and title.strip()):
        raise WayscopeError(f"a title is a line of up to 40 letters, without < > {{ or }}, not {quoted(title)}")

    def register(function: Function) -> Function:
        REGISTERED.append(Registered(kind, name, str(title or name[0].upper() + name[1:]), scheme, function))
        return function

    return register
