"""The kinds of picture and video that cheney reads."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

PIXEL_LIMIT = 110_000_000
"""The most pixels that a picture may have: room for a phone's 108-megapixel mode."""

PICTURE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".heic", ".heif", ".hif", ".avif", ".webp"}
    | {".tif", ".tiff", ".bmp", ".gif", ".ppm", ".pgm"}
)
VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".3gp", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".m2ts"}
    | {".wmv", ".flv", ".ogv", ".mjpg", ".mjpeg"}
)
RAW_SUFFIXES = frozenset({".dng", ".cr2", ".cr3", ".nef", ".arw", ".orf", ".rw2", ".raf", ".pef"})
"""Camera raw files. Most are TIFF inside, but a TIFF reader gets only their thumbnail."""
TEXT_SUFFIXES = frozenset(
    {".txt", ".csv", ".tsv", ".json", ".jsonl", ".yaml", ".yml", ".md", ".html", ".xml", ".names"}
)
"""Labels, notes and reports, which lie beside pictures in their thousands."""

# Pillow reads many more, and one of them, EPS, by starting another program.
_FORMATS = ("JPEG", "PNG", "AVIF", "HEIF", "WEBP", "TIFF", "BMP", "GIF", "PPM")


@contextmanager
def open_picture(path: Path) -> Iterator["Image"]:
    """The picture in a file, not yet decoded. Pillow's own errors pass through."""
    import pillow_heif  # only now, so that typed commands start quickly
    from PIL import Image

    pillow_heif.register_heif_opener()
    # Given a path, Pillow would map some formats into memory, and Windows would lock the file.
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        yield Image.open(file, formats=_FORMATS)


def is_picture(path: Path) -> bool:
    """Whether Pillow knows the file's header."""
    try:
        with open_picture(path):
            return True
    except Exception:  # the decoders raise a dozen kinds of error on bad data
        return False
