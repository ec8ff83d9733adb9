"""Loading a picture: any common format in, an upright full-size frame out."""

from pathlib import Path
from typing import cast

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from cheney.vision.sources.formats import PIXEL_LIMIT, RAW_SUFFIXES, open_picture
from cheney.vision.sources.inputs import FileError, is_video, require_file
from cheney.vision.table import Frame

_LARGEST_FILE = 1000  # megabytes: that many pixels, uncompressed, in 16 bits
_BEHIND_TRANSPARENCY = (192, 192, 192)  # a grey that shows both black ink and a white card's edge
_STRIP_ROWS = 32

_DAMAGED = "the picture is cut off or damaged. Copy it again from the camera."
_TOO_LARGE = f"past the limit of {PIXEL_LIMIT // 10**6} megapixels. Save a smaller copy."


def load_picture(path: Path | str) -> Frame:
    """The picture in a file, whatever its extension says: upright, full size and writable."""
    path = Path(path)
    if not require_file(path, _LARGEST_FILE):
        raise FileError(path, "the file is empty. Copy it again from the camera.")
    raw = path.suffix.lower() in RAW_SUFFIXES
    try:
        with open_picture(path) as image:
            if raw and image.format == "TIFF":
                raise UnidentifiedImageError
            if image.width * image.height > PIXEL_LIMIT:
                raise Image.DecompressionBombError
            return _frame(image)
    except Image.DecompressionBombError:
        fault: str | OSError = _TOO_LARGE
    except MemoryError:
        fault = "too large for the memory. Save a smaller copy."
    except PermissionError as error:
        fault = error
    except UnidentifiedImageError:
        fault = "not a picture, or cut off. Use JPEG, PNG, HEIC, AVIF, WebP, TIFF or BMP."
        if raw:
            fault = "a camera raw file. Export it as a JPEG."
        elif is_video(path):
            fault = "a video, where a picture is needed. Name a picture."
    except Exception:  # the decoders raise a dozen kinds of error on bad data
        fault = _DAMAGED
    raise FileError(path, fault)


def _frame(image: Image.Image) -> Frame:
    image.load()
    try:
        ImageOps.exif_transpose(image, in_place=True)
    except MemoryError:
        raise
    except Exception:
        pass  # Pillow turns the pixels before it rewrites the tags, which fails on any odd one
    white = _white_level(image)
    frame = np.empty((image.height, image.width, 3), np.uint8)
    # In strips, since converting 48 megapixels at once would hold two more copies of them.
    for top in range(0, image.height, _STRIP_ROWS):
        strip = image.crop((0, top, image.width, min(top + _STRIP_ROWS, image.height)))
        frame[top : top + _STRIP_ROWS].data.cast("B")[:] = _rgb(strip, white).tobytes("raw", "BGR")
    return frame


def _white_level(image: Image.Image) -> float | None:
    """The value of white in a deep grey picture, which Pillow would clip instead of scaling."""
    if image.mode.startswith("I;16"):
        return 65535
    if image.mode in {"I", "F"}:
        brightest = cast(float, image.getextrema()[1])
        return next((level for level in (1, 255, 65535) if brightest <= level), brightest)
    return None


def _rgb(strip: Image.Image, white: float | None) -> Image.Image:
    if white is not None:
        grey = np.clip(np.asarray(strip, np.float32) * (255 / white) + 0.5, 0, 255)
        strip = Image.fromarray(grey.astype(np.uint8))
    elif strip.has_transparency_data:
        behind = Image.new("RGBA", strip.size, _BEHIND_TRANSPARENCY)
        strip = Image.alpha_composite(behind, strip.convert("RGBA"))
    return strip.convert("RGB")
