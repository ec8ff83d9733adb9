"""A show with no pictures and no browser, on a clock that the test moves."""

from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

from cheney.camera.live import Driver
from cheney.perform import stage
from cheney.perform.presentation import Presentation
from cheney.pipeline import Pipeline
from cheney.round import Act, Round
from cheney.tricks.five_card.variants import make_trick
from cheney.web.channel import Channel
from cheney.web.server import Server
from tests.app.perform.hosting import SEATED
from tests.app.web.clients import request
from tests.builders import row


class Backstage:
    """Keeps each page's last state, and in `told` every state that the audience was sent."""

    def __init__(self, server, act, seating, presentation, variant):
        self.now, self.told, self._server = 0.0, [], server
        self.driver = Driver(Pipeline(None, Round(make_trick(variant), Act(act)), seating))
        self._presentation, self._obey = presentation, {}

    def channel(self, path, obey, **_):
        channel = Channel(obey)
        self._obey[path] = obey
        channel.publish = self._tell_performer if "performer" in path else self._tell_audience
        return channel

    def open(self):
        self._stage = stage.Stage(self._server, self.driver, self._presentation)
        self.driver.subscribe(self._stage.hear)

    def _tell_performer(self, state):
        self.performer, self.cue = state, SimpleNamespace(**state["cue"])

    def _tell_audience(self, state):
        self.audience = state
        self.told.append(state)

    def lay(self, *tables):
        """Leave each table, or row of words, lying for a second."""
        for table in tables:
            table = row(table) if isinstance(table, str) else table
            self._stage.hear(self.driver.pipeline.settle(table, self.now))
            self.wait(1)
        return self.cue

    def lose(self):
        self._stage.hear(self.driver.pipeline.lose("The picture is lost."))
        return self.cue

    def wait(self, seconds):
        self.now += seconds
        self._stage.hear(self.driver.snapshot)

    def tap(self, name, /, **fields):
        self._obey["/performer/line"]({"do": name, **fields})
        return self.cue

    def click(self, name):
        """Press a clicker in the audience's window."""
        self._obey["/audience/line"]({"do": name, "pass": self.performer["clicker_pass"]})

    def control(self, name, more=""):
        """The status and text of a control address."""
        return request(self._server.url(f"/control/{name}") + more)[:2]


@contextmanager
def backstage(act="magician", seating=SEATED, variant="classic", **presentation):
    with Server(0) as server:
        show = Backstage(server, act, seating, Presentation(**presentation), variant)
        with (
            patch.object(server, "channel", show.channel),
            patch.object(stage, "time", SimpleNamespace(monotonic=lambda: show.now)),
            patch.object(stage.Stage, "_refresh_at"),
        ):
            show.open()
            yield show
