"""The sizes and timings that a picture may have. It imports no pygame, so that `--help` can quote them."""

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.parameters import as_number

SIDES, SECONDS, FPS = (64, 8192), (0.1, 600), (1, 50)  # browsers slow down a GIF that is any faster
PNG_SIZE, GIF_SIZE, USUAL_FPS = (1440, 900), (960, 600), 20


def number_within(name: str, given: str, limits: tuple[float, float], whole: bool = False) -> float:
    number = as_number(given)
    if not limits[0] <= number <= limits[1] or (whole and not number.is_integer()):
        kind = "a whole number" if whole else "a number"
        raise WayscopeError(f"{name} must be {kind} from {limits[0]} to {limits[1]}, not {quoted(given)}")
    return number
