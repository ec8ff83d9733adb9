import threading

import pytest

from cheney.camera.live import Driver, Live
from cheney.demo.performance import pause, play
from cheney.demo.scenes import row, scene
from cheney.pipeline import Pipeline, Seating, SeatSource, SetSeating
from cheney.round import Round
from cheney.round.events import NextRound, Renumbered
from cheney.vision.sources.opening import SourceError, SourceState, open_source
from cheney.vision.table import Doubt, Seat, View
from cheney.vision.track.settle import Settler
from tests.vision.staging import SIZE, Brightness
from tests.waiting import wait_for

ROW = row("3S KD 7C AH")
CARDS = tuple(placed.card for placed in ROW)


class Recording:
    name, recorded = "recording", True

    def shots(self):
        return play([pause([], 0.4), pause(ROW, 0.5)], 30, SIZE)


def watching(source, reader=None):
    live, issued = Live(source, Pipeline(reader or Brightness(ROW), Round())), []
    live.subscribe(lambda snapshot: snapshot.issued and issued.append(snapshot.issued))
    return live, issued


@pytest.mark.parametrize("hangs", [False, True])
def test_a_stream_that_drops_or_hangs_is_lost_and_its_state_is_issued_again(camera, hangs):
    camera.show(scene(ROW, SIZE))
    live, issued = watching(open_source(camera.url))
    troubles = []
    live.subscribe(lambda snapshot: snapshot.trouble and troubles.append(snapshot.trouble))
    with live:
        wait_for(lambda: live.snapshot.settled)
        camera.hung = hangs or camera.unplug()
        wait_for(lambda: live.snapshot.state is SourceState.LOST)
        assert live.snapshot.settled is None and "reconnect" in live.snapshot.trouble
        before, camera.hung = len(issued), False
        camera.plug_in()
        wait_for(lambda: len(issued) > before)
    assert {settled.table.cards for settled in issued} == {CARDS}
    assert not hangs or "has stopped" in troubles[0]  # said before the stream's own time-out


def test_a_source_gives_its_own_words_while_it_is_awaited():
    class Shy:
        name, recorded = "shy", False

        def shots(self):
            raise SourceError("Allow the camera.")

    live, _ = watching(Shy())
    with live:
        wait_for(lambda: live.snapshot.trouble)
    assert (live.snapshot.state, live.snapshot.trouble) == (
        SourceState.CONNECTING,
        "Allow the camera.",
    )


def test_a_recording_that_never_settles_ends_with_the_reason():
    source = Recording()
    source.shots = lambda: play([pause(ROW, 0.1)], 30, SIZE)
    live, issued = watching(source)
    with live:
        wait_for(lambda: live.ended and issued)
    assert [settled.table.doubts for settled in issued] == [(Doubt.UNSURE,)]


def test_the_picture_goes_on_while_a_reading_is_stuck_and_old_frames_are_dropped(camera):
    release, seen = threading.Event(), []

    class Stuck(Brightness):
        def see(self, frame, view):
            release.wait(60)
            seen.append(super().see(frame, view))
            return seen[-1]

    live, _ = watching(open_source(camera.url), Stuck(ROW))
    with live:
        shot = None
        for _ in range(5):
            shot = live.next_shot(shot, 60)
        camera.show(scene(ROW, SIZE))
        wait_for(lambda: live.shot.frame.min(axis=2).max() > 200)
        release.set()
        wait_for(lambda: len(seen) >= 2)
    assert seen[1].cards == CARDS


def test_a_recording_settles_live_just_as_it_does_when_read():
    settler = Settler(Brightness(ROW), View())
    expected = list(filter(None, map(settler.watch, Recording().shots())))
    live, issued = watching(Recording())
    with live:
        wait_for(lambda: live.snapshot.state is SourceState.ENDED)
    assert len(issued) == 2 and issued == expected


@pytest.mark.parametrize("ended", [False, True])
def test_a_new_seat_issues_the_row_in_its_new_order(camera, ended):
    camera.show(scene(ROW, SIZE))
    live, issued = watching(Recording() if ended else open_source(camera.url))
    with live:
        wait_for(lambda: issued and issued[-1].table.cards)
        wait_for(lambda: not ended or live.snapshot.state is SourceState.ENDED)
        live.send(SetSeating(Seating(View(Seat.TOP), SeatSource.GIVEN)))
        wait_for(lambda: issued[-1].table.cards == CARDS[::-1])


def test_a_stream_whose_frames_are_cut_short_withdraws_the_answer(camera):
    camera.show(scene(ROW, SIZE))
    live, _ = watching(open_source(camera.url))
    with live:
        wait_for(lambda: live.snapshot.round.revelation)
        camera.damage = lambda jpeg: jpeg[: len(jpeg) // 5]
        wait_for(lambda: live.snapshot.trouble)
        assert live.snapshot.outcome.reason and not live.snapshot.round.revelation


@pytest.mark.parametrize("where", ["source", "reader", "listener"])
def test_an_unexpected_error_is_told_to_the_listeners_and_raised_to_the_caller(where):
    source, reader, heard = Recording(), Brightness(ROW), []
    live, _ = watching(source, reader)
    breaking = {"source": (source, "shots"), "reader": (reader, "see")}
    if where in breaking:
        setattr(*breaking[where], lambda *_: 1 / 0)
    else:
        live.subscribe(lambda snapshot: 1 / 0)
    live.subscribe(heard.append)
    with pytest.raises(ZeroDivisionError), live:
        wait_for(lambda: live.failed)
    assert "unexpected error" in heard[-1].trouble and heard[-1].settled is None


def test_a_command_does_not_wait_for_a_reading():
    reading, release = threading.Event(), threading.Event()

    class Stuck(Brightness):
        def see(self, frame, view):
            reading.set()
            assert release.wait(60)
            return super().see(frame, view)

    live, _ = watching(Recording(), Stuck(ROW))
    with live:
        assert reading.wait(60)
        assert live.send(NextRound()).round.trick.round == 2
        release.set()


def test_a_listeners_own_command_reaches_every_listener_after_its_cause():
    driver, heard = Driver(Pipeline(None, Round())), []
    driver.subscribe(
        lambda snapshot: snapshot.round.trick.round == 2 and driver.send(Renumbered(7))
    )
    driver.subscribe(lambda snapshot: heard.append(snapshot.round.trick.round))
    driver.send(NextRound())
    assert heard == [2, 7]
