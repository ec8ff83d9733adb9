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
class GuardedRoute:
    """A route, and who may use it."""

    handler: Route | Mount
    key: Key | None
    """None lets anyone in."""
    page: str | None = None
    """The page whose paired devices may use it, if not the one that its path is under."""


class RouteTable:
    """Routes that any thread may change while they are served. A newer one hides an older."""

    def __init__(self) -> None:
        self._routes: tuple[GuardedRoute, ...] = ()
        self._lock = threading.Lock()
        self.changed: Latest[bool] = Latest()
        """Set when a route or a token has gone, so that open streams are checked again."""

    def __contains__(self, route: GuardedRoute) -> bool:
        return route in self._routes

    def add(self, route: GuardedRoute) -> None:
        """Serve another route."""
        with self._lock:
            self._routes = (route, *self._routes)

    @contextlib.contextmanager
    def temporarily(self) -> Iterator[None]:
        """Remove, at the end of the block, every route that was added during it."""
        before = self._routes
        try:
            yield
        finally:
            with self._lock:
                self._routes = before
            self.changed.set(True)

    def find(self, scope: Scope) -> tuple[GuardedRoute, Scope] | None:
        """The route for a request, and the request with its path's parameters filled in."""
        found = [(route, *route.handler.matches(scope)) for route in self._routes]
        for wanted in (Match.FULL, Match.PARTIAL):
            for route, match, filled in found:
                if match is wanted:
                    return route, {**scope, **filled}
        return None

    def at(self, path: str) -> GuardedRoute | None:
        """The route that serves a path."""
        return next((route for route in self._routes if route.handler.path_regex.match(path)), None)
