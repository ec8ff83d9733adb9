"""The home page as `cheney start` serves it, in this process, with its loop on a thread."""

import json
import threading
import time
from contextlib import contextmanager
from urllib.parse import quote

from cheney.home.choices import load_choices
from cheney.home.page import HOME, HomePage
from cheney.web.server import Server
from tests.app.web.clients import dial, request


class Tab:
    """One open home page, without a browser."""

    def __init__(self, server, line, name):
        self.server, self.url, self.name = server, server.url(HOME), name
        self._line, self._heard = line, []

    def send(self, do, **fields):
        self._line.send(json.dumps({"do": do, "tab": self.name, **fields}))

    def until(self, holds):
        """The first state, from the last one on, for which this is true."""
        return self._next(lambda news: "error" not in news and holds(news))

    def refusal(self, do, **fields):
        """The words in which a command is refused."""
        self.send(do, **fields)
        return self._next(lambda news: "error" in news and self._heard.pop())["error"]

    def choose(self, name, value, **fields):
        self.send("choose", name=name, value=value, **fields)
        return self.until(lambda state: (state["choices"] | state["shared"])[name] == value)

    def open(self, page, query=""):
        """Ask for a page, and give the address to which the browser is sent."""
        return request(f"{self.server.url(page)}&tab={self.name}{query}")[2]["location"]

    def drop(self, files, **fields):
        """Drop (name, content) pairs, and give the finished report."""
        assert request(self.server.url("/home/drop/new"), b"")[0] == 200
        self.until(lambda state: state["drop"] is None)
        for name, content in files:
            address = f"{self.server.url('/home/drop')}&name={quote(name)}"
            assert request(address, content)[0] == 204
        return self.read(**fields)

    def read(self, seat=None, mirrored=None):
        self.send("read", seat=seat, mirrored=mirrored)
        chosen = {"seat": seat, "mirrored": mirrored}
        self.until(lambda state: state["drop"] and state["drop"]["chosen"] == chosen)
        return self.until(lambda state: not state["drop"]["busy"])["drop"]

    def fetch(self, output):
        return request(self.server.url(f"/home/read/{output}"))

    def _next(self, holds):
        deadline = time.monotonic() + 120
        while True:
            if self._heard and holds(news := self._heard[-1]):
                return news
            assert time.monotonic() < deadline, self._heard[-1:]
            if message := json.loads(self._line.recv(timeout=60)):
                self._heard.append(message.get("state", message))


@contextmanager
def opened(server, name):
    with dial(server, f"{HOME}/line") as line:
        yield Tab(server, line, name)


@contextmanager
def hosted():
    """Serve the page, and give a tab that has it open."""
    choices = load_choices()
    with Server(port=0, lan=choices.lan) as server:
        page = HomePage(server, choices)
        loop = threading.Thread(target=page.run)
        loop.start()
        try:
            with opened(server, "first") as tab:
                yield tab
        finally:
            page.quit()
            loop.join()
