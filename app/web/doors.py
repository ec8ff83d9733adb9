"""The server's routes, each with the key that opens it."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass

from starlette.routing import Match, Mount, Route
from starlette.types import Scope

from cheney.web.keys import Key
from cheney.web.latest import Latest

EVERY_PAGE = "*"


@dataclass(frozen=True, slots=True, eq=False)
class Door:
    """A route, and who may use it."""

    route: Route | Mount
    key: Key | None
    """None lets anyone in."""
    page: str | None = None
    """The page whose paired devices may use it, if not the one that its path is under."""


class Doors:
    """A table that any thread may change while it is served. A newer route hides an older."""

    def __init__(self) -> None:
        self._doors: tuple[Door, ...] = ()
        self._lock = threading.Lock()
        self.changed: Latest[bool] = Latest()
        """Set when a route or a token has gone, so that open streams are checked again."""

    def __contains__(self, door: Door) -> bool:
        return door in self._doors

    def add(self, door: Door) -> None:
        """Serve another route."""
        with self._lock:
            self._doors = (door, *self._doors)

    @contextlib.contextmanager
    def temporarily(self) -> Iterator[None]:
        """Remove, at the end of the block, every route that was added during it."""
        before = self._doors
        try:
            yield
        finally:
            with self._lock:
                self._doors = before
            self.changed.set(True)

    def find(self, scope: Scope) -> tuple[Door, Scope] | None:
        """The door for a request, and the request with its path's parameters filled in."""
        found = [(door, *door.route.matches(scope)) for door in self._doors]
        for wanted in (Match.FULL, Match.PARTIAL):
            for door, match, filled in found:
                if match is wanted:
                    return door, {**scope, **filled}
        return None

    def at(self, path: str) -> Door | None:
        """The door that serves a path."""
        return next((door for door in self._doors if door.route.path_regex.match(path)), None)
