"""Decoding a picture into shades of grey. Pillow is imported only when one is read."""

import io
import warnings
from typing import TYPE_CHECKING

import numpy as np

from wayscope.base.errors import WayscopeError, listed
from wayscope.base.limits import MAX_CELLS, check_map_size
from wayscope.formats.parsing.source import Source
from wayscope.world.grid import Floats

if TYPE_CHECKING:
    from PIL.Image import Image

# Only these are allowed: Pillow knows dozens more, and runs other programs to decode some of them.
DECODERS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TIFF", "PPM")
KINDS = listed(("PNG", "JPEG", "BMP", "GIF", "WebP", "TIFF", "PBM", "PGM", "PPM"))
MAX_PIXELS = 8192 * 8192
Weights = tuple[int, int, int]  # of red, green and blue in a shade


def read_pixels(source: Source, weights: Weights, upright: bool, cell: int = 1) -> tuple[Floats, Floats | float]:
    """Each pixel's shade and opacity, from 0 to 1.

    With `upright`, a photo is rotated as its EXIF data says. `cell` is the side of a cell, in pixels.
    """
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(source.data), formats=DECODERS) as image:
            check_map_size(*(-(-side // cell) for side in image.size))  # so far only the header is read
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image.load()
            if upright:
                ImageOps.exif_transpose(image, in_place=True)
            return _shades(image, weights)
    except WayscopeError as error:
        raise source.error(str(error)) from None
    except Image.DecompressionBombError:
        raise source.error(f"this picture is past the limit of {MAX_CELLS:,} cells or {MAX_PIXELS:,} pixels") from None
    except UnidentifiedImageError:
        raise source.error(f"this picture is damaged, or is not a {KINDS}") from None
    except Exception as error:  # each decoder has its own ways to fail
        raise source.error(f"this picture is damaged or cut short ({error})") from None


def _shades(image: "Image", weights: Weights) -> tuple[Floats, Floats | float]:
    if image.mode == "F" or image.mode.startswith("I"):  # converting these would clip them to 8 bits
        levels = np.asarray(image, np.float64)
        white = 1 if image.mode == "F" else 65535
        if not ((levels >= 0) & (levels <= white)).all():
            raise WayscopeError(f"this picture's values are not all from 0 to {white:,}: save it with 8 or 16 bits")
        clear = image.info.get("transparency")
        return levels / white, 1.0 if clear is None else (levels != clear).astype(np.float64)
    if image.mode in ("1", "L") and not image.has_transparency_data:
        return np.asarray(image.convert("L")) / 255, 1.0
    channels = np.asarray(image.convert("RGBA"))
    total = sum(channels[..., place].astype(np.int32) * weight for place, weight in enumerate(weights))
    return np.divide(total, 255 * sum(weights)), channels[..., 3] / 255 if image.has_transparency_data else 1.0
