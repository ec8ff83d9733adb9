"""One listening port, served by uvicorn in a thread of its own."""

import asyncio
import logging
import socket
import threading
from pathlib import Path

import uvicorn

from cheney.web.guard import Guard

_KEEP_ALIVE_SECONDS = 120  # so that a phone's tap seldom waits for a new TLS handshake

# A sleeping phone never confirms the end of its TLS connection, and uvicorn calls that an error.
logging.getLogger("uvicorn.error").addFilter(lambda log: "graceful shutdown" not in str(log.msg))


class Listener:
    """Serves from its creation until `close`. With a `certificate` it serves https."""

    def __init__(
        self, listening: socket.socket, guard: Guard, certificate: Path | None = None
    ) -> None:
        self.port: int = listening.getsockname()[1]
        self._socket, self._guard = listening, guard
        config = uvicorn.Config(
            guard,
            ssl_certfile=certificate,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=1,
        )
        config.load()  # here, so that the caller gets any error
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._serve, name="pages", daemon=True)
        self._thread.start()

    def close(self, reason: str | None = None) -> None:
        """Stop serving, and free the port. Open pages are shown `reason`."""
        self._guard.close(reason)
        self._uvicorn.should_exit = True
        self._thread.join(timeout=5)
        self._socket.close()

    def _serve(self) -> None:
        # Windows' default loop closes the listening socket when a client resets during an accept.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._uvicorn.serve([self._socket]))
