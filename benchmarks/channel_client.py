"""A page's end of a channel, without a browser. Tests use it too."""

import json
import secrets
import socket
import ssl
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from pathlib import Path
from queue import SimpleQueue
from typing import Self
from urllib.parse import urlsplit

_TIMEOUT_SECONDS = 60


class StreamClosedError(Exception):
    """The server refused the stream, or has ended it."""


class ChannelClient:
    """Hears a channel's events, and posts commands. A refused command is heard as `{"error": …}`.

    `trust` is the certificate of an https server. Each client poses as a browser of its own.
    """

    def __init__(self, url: str, trust: Path | None = None, **headers: str) -> None:
        self._host = urlsplit(url).netloc
        self._path = url.split(self._host, 1)[1]
        self._context = ssl.create_default_context(cafile=trust) if trust else None
        self._headers = {"User-Agent": secrets.token_hex(8), **headers}
        self._heard: SimpleQueue[str | None] = SimpleQueue()
        self._commands, self._events = self._connect(), self._connect()
        accept = {"Accept": "text/event-stream"}
        self._events.request("GET", self._path, headers=self._headers | accept)
        self._socket: socket.socket = self._events.sock
        stream = self._events.getresponse()
        if stream.status != 200:
            with closing(self._events):
                raise StreamClosedError(f"{stream.status}: {stream.read().decode()}")
        self._reader = threading.Thread(target=self._read, args=(stream,), daemon=True)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            socket.socket.shutdown(self._socket, socket.SHUT_RDWR)  # wakes the reader
        self._reader.join()
        self._events.close()
        self._commands.close()

    def send(self, command: str | bytes) -> None:
        """Post a command, and wait until it has been carried out."""
        body = command.encode() if isinstance(command, str) else command
        self._commands.request("POST", self._path, body, self._headers)
        answer = self._commands.getresponse()
        words = answer.read().decode()
        if answer.status != 204:
            self._heard.put(json.dumps({"error": words}))

    def recv(self, timeout: float = _TIMEOUT_SECONDS) -> str:
        """The next message, as JSON."""
        if (message := self._heard.get(timeout=timeout)) is None:
            self._heard.put(None)
            raise StreamClosedError("The stream has ended.")
        return message

    def _connect(self) -> HTTPConnection:
        if self._context:
            return HTTPSConnection(self._host, timeout=_TIMEOUT_SECONDS, context=self._context)
        return HTTPConnection(self._host, timeout=_TIMEOUT_SECONDS)

    def _read(self, stream: HTTPResponse) -> None:
        with suppress(OSError, HTTPException), stream:
            for line in stream:
                if line.startswith(b'data: {"ended"'):
                    break
                if line.startswith(b"data: "):
                    self._heard.put(line.removeprefix(b"data: ").decode())
        self._heard.put(None)
