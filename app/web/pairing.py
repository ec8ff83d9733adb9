"""Pairing other devices with single pages.

A page's QR code holds a pairing code, which is good until cheney stops. A device that opens the
page with it gets a pass of its own, as a cookie, with which it carries on after a restart.
"""

import logging
import threading
import time
from contextlib import suppress

from starlette.requests import Request

from cheney.storage.pairing import (
    PairingError,
    Pass,
    editing_pairing,
    kept_passes,
    new_token,
    pass_digest,
)
from cheney.web.keys import matches

MOST_PASSES = 200
_COOKIE = "__Host-cheney-{}"
# cheney decides when a pass has lapsed, so the browser may keep it for longer.
_COOKIE_RULES = "Path=/; Max-Age=2592000; Secure; HttpOnly; SameSite=Lax"
_log = logging.getLogger(__name__)


def page_of(path: str) -> str:
    """The page that a route belongs to: the first segment of its path, such as `/performer`."""
    return f"/{path.split('/')[1]}"


class Pairing:
    """This run's pairing codes, and the passes. Any thread may use it.

    Passes lapse only between runs, so that no phone is cut off during a show.
    """

    def __init__(self) -> None:
        self._codes: dict[str, str] = {}
        self._passes: dict[str, Pass] = {}
        self._lock = threading.Lock()
        with suppress(PairingError):  # reported when the tokens were read
            self._passes = kept_passes()

    def code(self, page: str) -> str:
        """The code that pairs a device with this page."""
        return self._codes.setdefault(page, new_token())

    def opens(self, page: str, request: Request) -> bool:
        """Whether a request has this page's code, or a pass to it."""
        code = self._codes.get(page)
        has_code = code is not None and matches(request.query_params.get("token"), code)
        return has_code or self._pass_in(request, page) is not None

    def is_paired(self, request: Request) -> bool:
        """Whether a request could open any page."""
        pages = {*self._codes, *(held.page for held in self._passes.values())}
        return any(self.opens(page, request) for page in pages)

    def cookie_for(self, page: str, request: Request) -> str | None:
        """Give a pass to a device that has opened the page, or extend the one that it has."""
        with self._lock:
            if not self.opens(page, request):  # it was unpaired meanwhile
                return None
            secret = self._pass_in(request, page) or new_token()
            granted = {pass_digest(secret): Pass(page, time.time())}
            self._passes = _newest(self._passes | granted)
            try:
                with editing_pairing() as stored:
                    stored.passes = _newest(stored.passes | granted)
            except PairingError as error:
                _log.warning("%s Until then, a phone stays paired for this run only.", error)
        return f"{_COOKIE.format(page[1:])}={secret}; {_COOKIE_RULES}"

    def unpair_all(self) -> None:
        """End every code and every pass."""
        with self._lock:
            self._codes, self._passes = {}, {}
            with editing_pairing() as stored:
                stored.passes = {}

    def _pass_in(self, request: Request, page: str) -> str | None:
        offered = request.cookies.get(_COOKIE.format(page[1:])), request.query_params.get("token")
        for secret in filter(None, offered):
            if (held := self._passes.get(pass_digest(secret))) and held.page == page:
                return secret
        return None


def _newest(passes: dict[str, Pass]) -> dict[str, Pass]:
    return dict(sorted(passes.items(), key=lambda item: item[1].opened)[-MOST_PASSES:])
