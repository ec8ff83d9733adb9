"""Tokens, each of which opens only the routes that were added with it."""

import logging
import secrets

from cheney.storage.pairing import PairingError, kept_token, new_token

_log = logging.getLogger(__name__)


def matches(given: object, secret: str) -> bool:
    """Whether a client gave the secret, in a time that does not depend on how close it came."""
    return isinstance(given, str) and given.isascii() and secrets.compare_digest(given, secret)


class Key:
    """A token for an address. One with a name is stored, and so outlasts a restart.

    A `local` one works on 127.0.0.1 only. Other devices are paired with its pages instead.
    """

    def __init__(self, name: str | None = None, local: bool = False) -> None:
        self._name, self.local = name, local
        self.token = new_token()
        if name:
            try:
                self.token = kept_token(name)
            except PairingError as error:
                _log.warning("%s Until then, an address works for this run only.", error)
                self._name = None

    def fits(self, token: str) -> bool:
        """Whether this is the token."""
        return matches(token, self.token)

    def refusal(self, token: str) -> str | None:
        """What to tell the holder of a token that does not fit, if more is known than that."""
        return None

    def renew(self) -> None:
        """Replace the token, so that no copy of it works."""
        self.token = kept_token(self._name, renew=True) if self._name else new_token()
