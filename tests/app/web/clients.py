"""Plain clients for a server under test."""

import http.client
import json
import ssl
import time
from urllib.parse import urlsplit

from benchmarks.channel_client import ChannelClient


def request(url, body=None, method=None, trust=None, **headers):
    """The status, text and headers of an answer. `trust` is the certificate of an https server."""
    parts = urlsplit(url)
    if trust:
        context = ssl.create_default_context(cafile=trust)
        connection = http.client.HTTPSConnection(parts.netloc, context=context, timeout=60)
    else:
        connection = http.client.HTTPConnection(parts.netloc, timeout=60)
    try:
        method = method or ("GET" if body is None else "POST")
        connection.request(method, url.split(parts.netloc, 1)[1], body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode(errors="replace"), response.headers
    finally:
        connection.close()


def get(server, path, **headers):
    return request(f"http://127.0.0.1:{server.port}{path}", **headers)


def dial(server, path):
    return ChannelClient(server.url(path))


def hear(line):
    """The next message that is not a heartbeat."""
    deadline = time.monotonic() + 60
    while not (message := json.loads(line.recv(timeout=60))):
        assert time.monotonic() < deadline, "only heartbeats came"
    return message
