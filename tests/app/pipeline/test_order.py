import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.order import play
from benchmarks.rounds import KINDS
from cheney.demo import scenes
from cheney.pipeline import FirstCard, Seating, SeatSource, SetSeating
from cheney.pipeline.order import RowOrder
from cheney.round.deal import RoundError
from cheney.storage import seating as stored
from cheney.storage.recording import recorded_seating
from cheney.storage.settings import SettingsError, update_settings
from cheney.tricks.cards import DOWN
from cheney.tricks.notation import parse_card
from cheney.vision.table import Doubt, Order, Seat, Table, View
from tests.app.pipeline.playing import Player
from tests.builders import row

ROW, BACKWARDS, OTHER = "3S KD 7C AH", "AH 7C KD 3S", "7S QH 8C 3D"
LIVE, FILE = Seating(source=SeatSource.UNKNOWN), Seating()
UNKNOWN, CONTRADICTED = Doubt.ORDER_UNKNOWN, Doubt.ORDER_CONTRADICTED
FELT = scenes.scene([], (1280, 720))
RELEASED = Path(__file__).parents[2] / "released" / "recording"


def seated(source, seat):
    return Seating(View(Seat(seat)), SeatSource[source])


def lying(cards, heading=0, order=Order.SEAT):
    """A row whose cards, in this order, run at a heading in the picture."""
    table, step = row(cards), np.exp(1j * np.radians(heading))
    places = ((n * step.real, n * step.imag) for n in range(len(table.row)))
    seen = tuple(replace(s, place=p) for s, p in zip(table.row, places, strict=True))
    return replace(table, sightings=seen, row=seen, order=order)


def read(order, *tables, frame=None):
    """The last table's cards as they are put in order, or the doubt about it."""
    for table in tables:
        order.note(table, frame, 0)
    table = order.ordered(tables[-1])
    assert table.sightings == table.row
    return next(iter(table.row_doubts), " ".join(str(seen.card or "down") for seen in table.row))


def tapped(frame=None):
    order = RowOrder(LIVE)
    read(order, lying(BACKWARDS), frame=frame)
    order.choose_first(parse_card("3S"), lying(BACKWARDS))
    return order


@pytest.mark.parametrize(
    ("seating", "heading", "order", "expected"),
    [
        (seated("GIVEN", "bottom"), 180, Order.FAN, ROW),
        (LIVE, 90, Order.FAN, ROW),
        (seated("GIVEN", "bottom"), 180, Order.DEALT, BACKWARDS),
        (seated("GIVEN", "bottom"), 90, Order.DEALT, ROW),
        (seated("GIVEN", "bottom"), 90, Order.SEAT, UNKNOWN),
        (seated("GIVEN", "left"), 270, Order.SEAT, BACKWARDS),
        (LIVE, 135, Order.DEALT, ROW),
        (FILE, 180, Order.DEALT, ROW),
        (seated("RECORDED", "bottom"), 180, Order.DEALT, ROW),
        (seated("STORED", "top"), 170, Order.DEALT, ROW),
        (seated("STORED", "top"), 90, Order.DEALT, ROW),
        (seated("STORED", "top"), 10, Order.DEALT, CONTRADICTED),
        (seated("STORED", "top"), 10, Order.SEAT, BACKWARDS),
        (seated("RECORDED", "right"), 90, Order.SEAT, BACKWARDS),
        (FILE, 0, Order.SEAT, ROW),
        (FILE, 200, Order.SEAT, BACKWARDS),
        (FILE, 0, Order.ARC, ROW),
        (FILE, 180, Order.ARC, UNKNOWN),
        (LIVE, 0, Order.SEAT, UNKNOWN),
    ],
)
def test_the_first_witness_that_applies_gives_the_order(seating, heading, order, expected):
    assert read(RowOrder(seating), lying(ROW, heading, order)) == expected


@pytest.mark.parametrize("heading", range(0, 360, 45))
def test_a_watched_deal_calibrates_at_any_bearing(heading):
    tables = lying(OTHER, heading, Order.DEALT), Table(), lying(BACKWARDS, heading + 200)
    assert read(RowOrder(LIVE), *tables) == ROW


def test_one_tap_answers_this_row_and_the_next():
    order = tapped()
    assert read(order, lying(BACKWARDS)) == ROW
    assert read(order, Table(), lying(OTHER)) == "3D 8C QH 7S"


def test_only_an_end_card_can_be_first():
    with pytest.raises(RoundError):
        RowOrder(LIVE).choose_first(parse_card("KD"), lying(ROW))


def test_with_backs_at_both_ends_the_first_face_is_tapped():
    order, table = RowOrder(LIVE), lying("down KD 7C down")
    with pytest.raises(RoundError):
        order.choose_first(DOWN, table)
    order.choose_first(parse_card("7C"), table)
    assert read(order, table) == "down 7C KD down"


def test_a_contradicted_calibration_answers_nothing_until_it_is_confirmed_or_replaced():
    order, dealt = tapped(), lying(OTHER, 0, Order.DEALT)
    assert read(order, Table(), dealt) is CONTRADICTED
    assert read(order, Table(), lying(ROW)) is UNKNOWN
    assert read(order, Table(), dealt) is CONTRADICTED
    order.choose_first(parse_card("7S"), dealt)
    assert (read(order, dealt), read(order, Table(), lying(ROW))) == (OTHER, ROW)


def test_the_same_cards_dealt_from_the_other_end_contradict_the_calibration():
    assert read(tapped(), Table(), lying(ROW, 0, Order.DEALT)) is CONTRADICTED


def test_four_cards_of_a_deal_of_five_leave_no_calibration():
    order = RowOrder(LIVE)
    read(order, lying(ROW, 180, Order.DEALT), lying(f"{ROW} 9S", 180))
    assert order.seating == LIVE


@pytest.mark.parametrize("between", [[], [Table()], [lying("3S KD 7C")]])
@pytest.mark.parametrize("lost", [False, True])
def test_a_picture_that_turns_over_is_asked_about_again(between, lost):
    order = tapped()
    if lost:
        order.lose()
    assert read(order, *between, lying(ROW)) is UNKNOWN
    assert not order.seating.known


def test_a_camera_that_is_carried_slowly_round_is_asked_about_again():
    assert read(tapped(), *(lying(BACKWARDS, turn) for turn in range(0, 181, 5))) is UNKNOWN


def test_a_dealt_row_keeps_its_order_when_the_picture_turns_over():
    order = RowOrder(LIVE)
    assert read(order, lying(ROW, 0, Order.DEALT), lying(ROW, 180, Order.DEALT)) == ROW
    assert order.seating.view.seat is Seat.TOP


def test_in_a_file_a_dealt_row_that_is_mended_keeps_its_first_end():
    order = RowOrder(FILE)
    assert read(order, lying("3S 7C KD AH", 180, Order.DEALT), lying(BACKWARDS)) == ROW
    assert read(order, Table(), lying(OTHER)) == OTHER


def test_the_performer_can_ask_to_be_asked_about_a_dealt_row():
    player, dealt = Player(seating=LIVE), lying(ROW, 0, Order.DEALT)
    assert player.lay(dealt).outcome.reason is None
    assert player.send(SetSeating(LIVE)).outcome.code is UNKNOWN
    assert str(player.send(FirstCard(parse_card("AH"))).outcome.reading.hidden) == "5H"


def keep(key, seating):
    stored.keeping(key)(replace(Player().pipeline.snapshot, seating=seating))


def test_a_stored_calibration_holds_in_a_later_run_unless_the_camera_has_turned():
    keep("cam", tapped(FELT).seating)
    assert read(RowOrder(stored.seating_of("cam")), lying(BACKWARDS), frame=FELT) == ROW
    order = RowOrder(stored.seating_of("cam"))
    assert read(order, lying(ROW), frame=FELT[::-1, ::-1].copy()) is UNKNOWN
    assert order.seating.moved
    assert (
        read(order, Table(), lying(OTHER, 0, Order.DEALT), frame=FELT[::-1, ::-1].copy()) == OTHER
    )


@pytest.mark.parametrize("event", [None, "lost", "covered", "restarted"])
def test_over_a_blank_cloth_a_calibration_holds_only_while_the_picture_is_undisturbed(event):
    blank = np.full_like(FELT, 120)
    order = tapped(blank)
    order.note(Table(), np.zeros_like(blank) if event == "covered" else blank.copy(), 0)
    if event == "lost":
        order.lose()
    order = RowOrder(order.seating) if event == "restarted" else order
    assert read(order, lying(OTHER, 180), frame=blank.copy()) == (UNKNOWN if event else OTHER)


def test_a_seat_that_was_stored_with_no_background_holds():
    update_settings(views={"cam": {"seat": "top", "mirrored": False}})
    assert read(RowOrder(stored.seating_of("cam")), lying(BACKWARDS), frame=FELT) == ROW


def test_a_seat_that_is_forgotten_keeps_its_mirroring():
    keep("cam", Seating(View(Seat.TOP, True), SeatSource.STORED))
    keep("cam", Seating(View(Seat.TOP, True), SeatSource.UNKNOWN))
    assert stored.seating_of("cam") == Seating(View(mirrored=True), SeatSource.UNKNOWN)


def test_what_is_only_given_for_one_run_is_not_stored(home):
    keep("cam", seated("GIVEN", "top"))
    keep("cam", LIVE.overridden(None, True))
    assert not (home / "settings.json").exists()


def test_streams_that_differ_only_in_their_query_are_calibrated_apart():
    one, other = (f"http://camera.test/video?channel={n}" for n in (1, 2))
    keep(stored.camera_key(one), seated("STORED", "top"))
    assert [stored.seating_for(source).known for source in (one, other)] == [True, False]


def test_many_cameras_do_not_outgrow_the_settings_file(home):
    seating = tapped(FELT).seating
    for number in range(30):
        keep(f"cam {number}", seating)
    assert (home / "settings.json").stat().st_size < 200_000
    assert [stored.seating_of(f"cam {n}").known for n in (0, 29)] == [False, True]


@pytest.mark.parametrize(
    "extra",
    [{"heading": "up"}, {"background": 3}, {"background": {"width": 64, "cells": "AAAA"}}],
)
def test_a_damaged_calibration_is_named(extra):
    update_settings(views={"cam": {"seat": "top", "mirrored": False} | extra})
    with pytest.raises(SettingsError, match="calibrate again"):
        stored.seating_of("cam")


@pytest.mark.parametrize("name", ["video.avi", "images/0001.jpg"])
def test_a_released_recording_states_its_seat_unless_one_is_given(name):
    assert recorded_seating(RELEASED / name) == seated("RECORDED", "top")
    assert recorded_seating(RELEASED / name, Seat.LEFT) == seated("GIVEN", "left")


def test_a_recording_is_read_with_each_seat_that_it_stored(tmp_path):
    states = [(1, "bottom", False), (2, "top", True), (9, "top", False), (12, "bottom", True)]
    common = {"version": 1, "image": "a.jpg", "mirrored": False, "cards": []}
    lines = (common | {"time": t, "seat": seat, "seat_known": known} for t, seat, known in states)
    (tmp_path / "read.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    (tmp_path / "video.avi").touch()
    player = Player(seating=recorded_seating(tmp_path / "video.avi"))
    player.lay(lying(BACKWARDS), seconds=9)
    player.lay(lying(ROW))
    assert {str(line.outcome.reading.hidden) for line in player.lines} == {"9S"}


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_a_composed_round_ends_with_the_right_card_and_never_shows_another(seed):
    result = play(seed, None, None)
    assert result.answered and not result.wrong
    assert result.taps == 0 or result.delay is None
