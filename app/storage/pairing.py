"""The tokens and passes that let open tabs and paired phones carry on after a restart."""

import hashlib
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from cheney.storage.home import home, write_atomically
from cheney.storage.json_file import JsonFile
from cheney.tricks.errors import CheneyError

PASS_SECONDS = 12 * 3600
"""A restart keeps a pass if its page was opened with it this recently."""
_SHORTEST_TOKEN = 16


class PairingError(CheneyError):
    """The stored tokens cannot be used. They are left as they are."""


_FILE = JsonFile("pairing/tokens.json", 2, PairingError, "Delete it, and pair your phone again.")


@dataclass(frozen=True, slots=True)
class Pass:
    """What one device may open."""

    page: str
    opened: float
    """When the device last opened the page, in seconds since 1970."""


@dataclass(slots=True)
class StoredPairing:
    """The content of `pairing/tokens.json`."""

    tokens: dict[str, str] = field(default_factory=dict)
    """By the name of their key."""
    passes: dict[str, Pass] = field(default_factory=dict)
    """By the digest of their secret, which only the device has."""


def pairing_folder() -> Path:
    """The folder for tokens and the certificate, which only this user can open."""
    folder = home() / "pairing"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def new_token() -> str:
    """A secret for an address."""
    return secrets.token_urlsafe(16)


def pass_digest(secret: str) -> str:
    """What is stored in place of a pass."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@contextmanager
def editing_pairing() -> Iterator[StoredPairing]:
    """The tokens and the passes that have not lapsed. Changes are saved at the block's end."""
    try:
        with FileLock(pairing_folder() / "tokens.lock", timeout=10):
            document = _FILE.read() or {"version": _FILE.version, "tokens": {}, "passes": {}}
            stored = _parse(document)
            yield stored
            if {"version": _FILE.version, **asdict(stored)} != document:
                _FILE.write(asdict(stored))
    except OSError as error:
        raise PairingError(f"{home()} cannot be written: {error.strerror or error}.") from error


def kept_token(name: str, renew: bool = False) -> str:
    """The token stored under this name. One is made if there is none, or on `renew`."""
    with editing_pairing() as stored:
        if renew or name not in stored.tokens:
            stored.tokens[name] = new_token()
        return stored.tokens[name]


def kept_passes() -> dict[str, Pass]:
    """The passes that have not lapsed, by their digests."""
    with editing_pairing() as stored:
        return stored.passes


@contextmanager
def serving_home(address: str) -> Iterator[None]:
    """Let `served_home` find this address during the block, unless it finds another run's."""
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(FileLock(pairing_folder() / "home.lock", timeout=0))
            write_atomically(pairing_folder() / "home.url", address)
            stack.callback((pairing_folder() / "home.url").unlink, missing_ok=True)
        yield


def served_home() -> str | None:
    """The address of the home page that another process is serving."""
    with suppress(OSError):
        try:
            with FileLock(pairing_folder() / "home.lock", timeout=0):
                return None
        except Timeout:
            return (pairing_folder() / "home.url").read_text()
    return None


def _parse(document: object) -> StoredPairing:
    now = time.time()
    match document:
        case {"version": 1, "tokens": dict(tokens)} if all(map(_is_token, tokens.values())):
            # Only the camera's token had travelled over https, so only it becomes a pass.
            camera = tokens.get("camera")
            passes = {pass_digest(camera): Pass("/camera", now)} if camera else {}
            return StoredPairing(dict(tokens), passes)
        case {"version": 2, "tokens": dict(tokens), "passes": dict(entries)} if all(
            [*map(_is_token, tokens.values()), *map(_is_pass, entries.values())]
        ):
            passes = {
                digest: Pass(entry["page"], entry["opened"])
                for digest, entry in entries.items()
                if now - PASS_SECONDS < entry["opened"] < now + PASS_SECONDS
            }
            return StoredPairing(dict(tokens), passes)
    raise _FILE.damaged()


def _is_pass(value: object) -> bool:
    match value:
        case {"page": str(), "opened": int() | float()}:
            return True
    return False


def _is_token(value: object) -> bool:
    return (
        isinstance(value, str)
        and len(value) >= _SHORTEST_TOKEN
        and value.isascii()
        and value.replace("-", "").replace("_", "").isalnum()
    )
