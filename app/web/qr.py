"""QR codes that open a page on a phone."""

from functools import lru_cache
from typing import Any

import segno


@lru_cache(maxsize=32)
def qr_code(url: str) -> str:
    """An address as a QR code, in a data URI."""
    return segno.make_qr(url).svg_data_uri(light="white", omitsize=True)


def phone_links(server: Any, path: str) -> list[dict[str, str]]:  # noqa: ANN401
    """`server.phone_links(path)`."""
    return list(server.phone_links(path))
