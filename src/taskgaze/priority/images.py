"""Turning image files and arrays into the 8-bit RGB that a viewer would display."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import PIL.Image
from numpy.typing import ArrayLike
from PIL import ImageOps

from taskgaze.arrays import Image
from taskgaze.errors import InputError

MAX_PIXELS = 64_000_000
_ORIENTATION = 0x0112  # the EXIF tag
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "TIFF", "WEBP")  # none of them runs a program


def read_image(file: str | Path) -> Image:
    """Read a photograph upright, with whatever is transparent shown over white."""
    with _opened(Path(file)) as picture:
        return _displayed(ImageOps.exif_transpose(picture) or picture)


def image_shape(file: Path) -> tuple[int, int]:
    """Return the height and width that `read_image` would give, without the cost of decoding."""
    with _opened(file) as picture:
        # Pillow reports a TIFF's size as already turned.
        sideways = picture.format != "TIFF" and picture.getexif().get(_ORIENTATION) in (5, 6, 7, 8)
        return picture.size if sideways else (picture.height, picture.width)


@contextmanager
def _opened(file: Path) -> Iterator[PIL.Image.Image]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", PIL.Image.DecompressionBombWarning)  # ours is lower
            picture = PIL.Image.open(file, formats=_FORMATS)
        with picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise PIL.Image.DecompressionBombError
            yield picture
    except PIL.Image.DecompressionBombError:
        limit = f"{MAX_PIXELS // 10**6} megapixels"
        raise InputError(f"{file}: larger than the limit of {limit}; shrink it.") from None
    except PIL.UnidentifiedImageError:
        raise InputError(f"{file}: not an image, or not one of {', '.join(_FORMATS)}.") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        problem = getattr(error, "strerror", None) or f"truncated or damaged ({error})"
        raise InputError(f"{file}: {problem}.") from error


def _displayed(picture: PIL.Image.Image) -> Image:
    if picture.mode == "F":
        return as_rgb(np.clip(np.nan_to_num(np.asarray(picture)), 0, 1))
    if picture.mode.startswith("I"):  # Pillow's own conversion clips 16 bits at 255
        return as_rgb(np.clip(np.asarray(picture), 0, 65535).astype(np.uint16))
    if picture.mode.endswith(("A", "a")) or "transparency" in picture.info:
        return as_rgb(np.asarray(picture.convert("RGBA")))
    return np.asarray(picture.convert("RGB"))


def as_rgb(pixels: ArrayLike) -> Image:
    """Accept grey, RGB or RGBA, as 8 or 16 bits or as floats from 0 to 1."""
    array = np.asarray(pixels)
    image = array[..., None] if array.ndim == 2 else array
    if image.ndim != 3 or image.shape[2] not in (1, 3, 4) or not image.size:
        raise InputError(f"The image's shape is {array.shape}; give height × width × 3.")
    if image.dtype.kind == "u" and image.dtype.itemsize == 2:
        image = (image >> 8).astype(np.uint8)
    elif image.dtype.kind in "fb" and image.min() >= 0 and image.max() <= 1:
        image = (image * 255.0 + 0.5).astype(np.uint8)
    elif image.dtype != np.uint8:
        raise InputError(f"The image holds {image.dtype}; give uint8, or floats from 0 to 1.")
    if image.shape[2] == 4:
        shade = (255 - image[..., :3]) * image[..., 3:].astype(np.uint16) // 255
        return np.ascontiguousarray(255 - shade, np.uint8)
    return np.ascontiguousarray(image.repeat(3, axis=2) if image.shape[2] == 1 else image)
