"""What the audience is told, in every scene."""

import base64
from dataclasses import replace
from itertools import product
from random import Random

import cv2
import numpy as np
import pytest

from cheney.demo.scenes import row, scene
from cheney.perform.gate import audience_view
from cheney.perform.presentation import Presentation
from cheney.perform.row_photo import RowPhoto
from cheney.round import Act
from cheney.round.revelation import Revelation
from cheney.round.staging import Staging
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.convention import PRESETS, Convention
from cheney.tricks.five_card.variants import VARIANTS, make_trick
from cheney.vision.table import Seat
from tests.app.perform.playing import ROW, Playing
from tests.vision.staging import table_of

SIZE = (640, 360)
WITH_TABLE = Staging(table=True)


def photo_of(cards):
    layout = row(cards)
    return RowPhoto(scene(layout, SIZE), table_of(layout, SIZE).sightings)


@pytest.mark.parametrize("act", ["auto", "magician", "assistant", "check"])
def test_two_deals_look_the_same_to_the_audience_until_the_reveal(act):
    staging = Staging().worded(Act(act), "waiting", "Think of it.")

    def heard(hand, wrong, right):
        play = Playing(act)
        for step in (hand, "advance", wrong, "advance", "back", right, "lock", "", "back"):
            play.do(step) if step.islower() else play.see(step)
            yield audience_view(play.round, Presentation(staging, photo=photo_of(right)))

    one = list(heard("3S 9S AH 7C KD", "3S 7C KD ?", ROW))
    assert one == list(heard("2C 8C 5D 7D QD", "8C 2C QD 7D", "2C QD 7D 5D"))
    assert {view.scene for view in one} == {"waiting", "stalling", "locked"}


def test_the_table_is_shown_only_for_the_row_that_is_locked_or_revealed():
    play, photo = Playing("magician"), photo_of(ROW)

    def shown(picture=photo, staging=WITH_TABLE):
        return "table" in audience_view(play.round, Presentation(staging, photo=picture)).as_json()

    play.see(ROW)
    assert not shown()
    play.do("lock")
    assert shown() and not shown(staging=Staging())
    assert not shown(photo_of("3S KD 7C 9S")) and not shown(photo_of(f"{ROW} 9S"))
    play.signal()
    assert shown()
    play.do("again")
    assert not shown()
    play.do("name", value="2C")
    assert not shown()


def test_the_picture_holds_nothing_from_beside_the_cards():
    plain = photo_of(ROW)
    frame, near = plain.frame.copy(), np.zeros(SIZE[::-1], np.uint8)
    for seen in plain.slots:
        cv2.fillConvexPoly(near, np.int32(seen.outline), 255)
    frame[cv2.dilate(near, np.ones((17, 17), np.uint8)) == 0] = (255, 0, 255)
    assert RowPhoto(frame, plain.slots).uri == plain.uri
    sent = np.frombuffer(base64.b64decode(plain.uri.partition(",")[2]), np.uint8)
    assert cv2.imdecode(sent, cv2.IMREAD_UNCHANGED).shape == plain.picture.shape


@pytest.mark.parametrize(("seat", "mirrored"), list(product(Seat, (False, True))))
def test_the_picture_is_turned_to_read_from_left_to_right(seat, mirrored):
    layout = row(ROW, {"bottom": 0, "right": 90, "top": 180, "left": 270}[seat])
    frame = np.zeros((*SIZE[::-1], 3), np.uint8)
    slots = [table_of([placed], SIZE).sightings[0] for placed in layout]
    if mirrored:
        slots = [replace(s, outline=[(SIZE[0] - x, y) for x, y in s.outline]) for s in slots]
    for shade, seen in zip((60, 120, 180, 240), slots, strict=True):
        cv2.fillConvexPoly(frame, np.int32(seen.outline), (shade,) * 3)
    picture = RowPhoto(frame, tuple(slots), mirrored).picture
    height, width, _ = picture.shape
    assert [picture[height // 2, width * n // 8, 0] for n in (1, 3, 5, 7)] == [60, 120, 180, 240]


def test_a_hand_is_explained_only_on_request_after_its_reveal():
    play = Playing("magician")
    play.see(ROW)
    with pytest.raises(CheneyError, match="revealed"):
        play.do("explain")
    play.signal()
    assert "slide" not in play.audience
    play.do("explain")
    assert play.audience["slide"]["base"] == 0
    play.signal()
    assert play.audience["slide"]["path"] == ["3S", "4S", "5S", "6S", "7S", "8S", "9S"]
    play.signal()
    assert play.audience["slide"]["lines"][1].startswith("High, middle, low means 6.")
    play.see("2C QD 7D 5D")
    assert play.audience["scene"] == "waiting"


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("convention", [*PRESETS.values(), Convention(base="sum", count="down")])
def test_the_slides_are_true_of_any_hand(variant, convention):
    random, trick = Random(7), make_trick(variant, convention, round=3)
    trick = trick.with_signal(next(iter(trick.signals), None))
    for _ in range(10):
        layout = trick.hide(random.sample(trick.deck, trick.hand_size))
        first, *more = Revelation.of_reading(trick.read_layout(layout), trick).slides
        assert first["hidden"] == str(layout.hidden) and first["lines"]
        if more:
            clock, order = more
            assert (clock["path"][0], clock["path"][-1]) == (
                first["row"][first["base"]],
                first["hidden"],
            )
            pattern = "".join(label[0].upper() for label in order["labels"])
            assert order["table"].index(pattern) + 1 == len(clock["path"]) - 1 == order["distance"]
