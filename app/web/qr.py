"""QR codes that open a page on a phone."""

from functools import lru_cache

import segno


@lru_cache(maxsize=32)
def qr_code(url: str) -> str:
    """An address as a QR code, in a data URI."""
    return segno.make_qr(url).svg_data_uri(light="white", omitsize=True)
