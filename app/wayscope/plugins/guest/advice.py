"""What to do about the exceptions that beginners meet, where Python's own words do not say."""

from difflib import get_close_matches

from wayscope.base.errors import WayscopeError
from wayscope.plugins.guest.planning import Job, Traveller
from wayscope.plugins.guest.searching import Search
from wayscope.world.map import Map


def refuse_input(prompt: object = "", /) -> str:
    raise WayscopeError("a plug-in has no keyboard for input(): use a parameter with a default")


def advice_on(error: BaseException) -> str:
    """It is empty if there is nothing to add."""
    if isinstance(error, AttributeError) and isinstance(error.obj, Search | Job | Traveller | Map):
        names = [name for name in dir(error.obj) if not name.startswith("_")]
        if near := get_close_matches(error.name or "", names, n=1):
            return f"Did you mean '{near[0]}'?"
        return f"It has {', '.join(names)}" if isinstance(error.obj, Search | Job) else ""
    if isinstance(error, TypeError) and f"'{Map.__name__}'" in str(error):
        return "That is the whole map, not a cell or an array: its costs are in .costs[y, x]"
    if isinstance(error, RecursionError):
        return "If the recursion does end, keep a list as your stack: a route can be longer than Python allows"
    if isinstance(error, SystemExit):
        return "Return from the function instead of exiting"
    return ""
