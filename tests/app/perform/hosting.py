"""The show on a server, with a loopback camera over drawn cards."""

from contextlib import contextmanager, nullcontext
from types import SimpleNamespace

from cheney.camera.live import Live
from cheney.demo.scenes import scene
from cheney.perform.show import AUDIENCE, PERFORMER, performing
from cheney.pipeline import Pipeline, Seating, SeatSource
from cheney.round import Act, Round
from cheney.storage.conventions import default_name, load_convention
from cheney.tricks.five_card.variants import make_trick
from cheney.vision.sources.opening import open_source
from cheney.vision.table import Table
from cheney.web.server import Server
from tests.loopback import LoopbackCamera
from tests.vision.staging import table_of

SEATED, UNSEATED = Seating(source=SeatSource.GIVEN), Seating(source=SeatSource.UNKNOWN)
SIZE = (960, 540)


class Told:
    """A recogniser that is told what lies on the table, for tests that are about the pages."""

    table = Table()

    def see(self, frame, view):
        return self.table


@contextmanager
def hosted(recogniser, act=None, *, seating=SEATED, asks=False, port=0, lan=False, camera=None):
    with nullcontext(camera) if camera else LoopbackCamera(scene([], SIZE), fps=8) as camera:
        round = Round(make_trick(convention=load_convention()))
        live = Live(open_source(camera.url), Pipeline(recogniser, round, seating))

        def lay(layout, **scenery):
            camera.show(scene(layout, SIZE, **scenery))
            if isinstance(recogniser, Told):
                recogniser.table = table_of(layout, SIZE)

        with (
            Server(port, lan) as server,
            performing(server, live, act and Act(act), convention=default_name(), asks=asks),
            live,
        ):
            yield SimpleNamespace(
                performer=server.url(PERFORMER),
                audience=server.url(AUDIENCE),
                camera=camera,
                live=live,
                lay=lay,
            )


def headline(page):
    """The cue's headline. Its suit signs are pictures, so `Hide 9S` reads `Hide 9`."""
    return page.locator("#cue h1")


def cued_card(page, card, tone):
    return page.locator(f'#cue[data-tone="{tone}"] .lead [data-card="{card}"]')


def revealed(page, card):
    return page.locator(f'[data-scene="reveal"] .card[data-card="{card}"]')


@contextmanager
def set_up(page, topic):
    """Open the Set-up dialog at a topic."""
    page.get_by_role("button", name="Set-up").click()
    page.locator("#setup > details", has=page.get_by_text(topic, exact=True)).evaluate(
        "topic => topic.open = true"
    )
    yield
    page.locator("#setup").get_by_role("button", name="Done").click()
