"""The code that opens the phone's own site with this show's convention."""

from urllib.parse import urlsplit

from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.convention import Convention
from cheney.tricks.five_card.convention_file import to_fragment
from cheney.tricks.results import Json
from cheney.web.qr import qr_code

_LONGEST_ADDRESS = 300


def site_code(typed: str, convention: Convention) -> Json:
    """The link and its QR code, for the site's address as a person types it."""
    address = typed.strip().partition("#")[0]
    try:
        parts = urlsplit(address if "://" in address else f"https://{address}")
    except ValueError:
        parts = urlsplit("")
    if parts.scheme != "https" or not parts.hostname or len(address) > _LONGEST_ADDRESS:
        raise CheneyError("Give the site’s https address. A phone gives its camera to no other.")
    url = parts._replace(fragment=to_fragment(convention)).geturl()
    return {"url": url, "qr": qr_code(url)}
