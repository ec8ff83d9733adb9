"""The seat that is chosen on the rehearsal page replaces all that was known of it."""

import pytest

from cheney.pipeline import Seating, SeatSource, SetSeating
from cheney.storage.history import Role
from cheney.vision.table import View
from tests.app.rehearse.scenes import BARE, HAND, RIGHT, Scene
from tests.builders import row, scattered


def test_a_chosen_seat_replaces_the_heading_that_a_tap_taught():
    scene = Scene(Role.MAGICIAN, seat=SeatSource.UNKNOWN)
    scene.lay(row("2H JD 9C KS"))
    scene.do("first", card="KS")
    assert scene.lay(BARE)["camera"]["seat"] == "top"
    scene.do("seat", seat="bottom")
    assert scene.lay(row(RIGHT))["question"]["cards"] == RIGHT.split()


@pytest.mark.parametrize("doubt", ["disputed", "moved"])
def test_a_chosen_seat_ends_a_doubt_about_the_calibration(doubt):
    scene = Scene()
    scene.camera.send(SetSeating(Seating(View(), SeatSource.STORED, **{doubt: True})))
    assert scene.do("seat", seat="bottom")["camera"]["seat"] == "bottom"
    scene.lay(scattered(HAND))
    assert scene.lay(row(RIGHT))["grade"]["correct"]
