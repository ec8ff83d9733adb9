"""The phone's driver, natively, with a scripted reader."""

import json

import numpy as np
import pytest

from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.convention import PRESETS, Convention
from cheney.tricks.five_card.convention_file import from_fragment, to_fragment
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Doubt
from pocket.worker.phone import Phone
from tests.builders import row

ROW, HAND = "3S KD 7C AH", "9S 7C 3S AH KD"


class Holder:
    def __init__(self, act="magician", convention="rank-first"):
        self.phone, self.now, self.told = Phone(self), 0.0, []
        if convention:
            self.tap("convention", value=f"convention={convention}")
        self.tap("act", value=act)

    def see(self, frame, view):
        return self.table

    def tap(self, name, **fields):
        self.state = self.phone.obey({"do": name, **fields}, self.now)
        return self.state

    def point_at(self, text, seconds, **doubts):
        self.table = row(text, **doubts)
        frame = np.full((720, 1280, 3), 120, np.uint8)
        for seen in self.table.sightings:
            x, y = map(int, seen.anchor)
            frame[y - 90 : y + 90, x - 60 : x + 60] = 150 + 2 * seen.card.number if seen.card else 0
        for _ in range(round(10 * seconds)):
            self.now += 0.1
            self.state = self.phone.see(Shot(frame, self.now), self.now) or self.state
            self.told.append(json.dumps(self.state | {"line": None}))
        return self.revealed

    @property
    def revealed(self):
        return (self.state["audience"] or {}).get("cards")


def test_a_row_is_named_once_it_has_held_and_not_hinted_at_before():
    holder = Holder()
    assert not holder.point_at(ROW, 1.8)
    assert holder.state["hint"] == "I see them. Hold still…"
    assert not any("9S" in state for state in holder.told)
    assert holder.point_at(ROW, 3) == ("9S",)


def test_a_row_that_is_still_being_arranged_names_nothing():
    holder = Holder()
    assert not holder.point_at("3S 7C KD AH", 1.5)
    assert not holder.point_at(ROW, 1.5)
    assert holder.point_at(ROW, 4) == ("9S",)


def test_a_row_that_is_dealt_on_to_five_names_nothing():
    holder = Holder()
    for count in range(1, 6):
        assert not holder.point_at(" ".join(HAND.split()[:count]), 1.9)
    assert not holder.point_at(HAND, 5)
    assert "Take your card away" in holder.state["hint"]


def test_the_next_row_needs_no_reset():
    holder = Holder()
    assert holder.point_at(ROW, 12) == ("9S",)
    assert holder.point_at("2H 4C 8D QS", 6) == ("3H",)


def test_cards_shown_one_at_a_time_are_named():
    holder = Holder()
    holder.tap("intake", value="singly")
    for card in ROW.split():
        assert not holder.point_at(card, 1)
    assert holder.point_at("", 6) == ("9S",)


def test_a_reveal_that_is_taken_back_is_not_played_again():
    holder = Holder()
    holder.point_at(ROW, 6)
    holder.tap("back")
    assert not holder.point_at(ROW, 6)


def test_nothing_is_named_backstage_or_before_the_convention_is_known():
    backstage, unasked = Holder(), Holder(convention=None)
    backstage.tap("backstage", value=True)
    backstage.point_at(ROW, 5)
    unasked.point_at(ROW, 5)
    assert (backstage.state["standing"], unasked.state["standing"]) == ("safe", "unsafe")


def test_a_camera_that_nobody_holds_does_not_guess_the_order():
    holder = Holder()
    holder.tap("held", value=False)
    assert not holder.point_at(ROW, 6)
    assert "fan" in holder.state["hint"]


def test_a_doubt_gets_advice_and_its_out_is_backstage():
    holder = Holder()
    assert not holder.point_at(ROW, 6, row_doubts=[Doubt.COVERED])
    assert holder.state["hint"]
    assert holder.tap("advance")["audience"]["scene"] == "stalling"
    best = holder.tap("backstage", value=True)["cue"]["outs"][0]
    holder.tap(best["command"], value=best["value"])
    assert holder.revealed == ("9S",)


@pytest.mark.parametrize("intake", ["table", "singly", "typed"])
def test_a_hand_that_was_cued_never_reaches_the_spectator(intake):
    holder = Holder("assistant")
    holder.point_at(HAND, 2)
    holder.point_at("", 2)
    holder.tap("intake", value=intake)
    assert "9S" in json.dumps(holder.state)
    assert "9S" not in json.dumps(holder.tap("act", value="magician"))
    assert holder.state["hint"].startswith("Point me" if intake == "table" else "Take your card")


def test_a_glance_keeps_its_cue_until_a_row_or_another_hand_may_be_in_view():
    holder = Holder("assistant")
    holder.point_at(HAND, 2)
    for seen, kept in ("7C ?", True), ("2H ?", False), ("? ? ? ? ?", False), ("?", True):
        holder.point_at(seen, 4, doubts=[Doubt.UNREAD])
        cue = holder.state["cue"]
        assert (cue["headline"], cue["dimmed"]) == ("Hide 9S" if kept else "Not sure", kept)
    holder.tap("next")
    assert holder.state["cue"]["card"] is None


def test_an_explanation_is_shown_to_the_spectator():
    holder = Holder()
    holder.point_at(ROW, 9)
    holder.tap("backstage", value=True)
    assert holder.tap("explain")["audience"]["slide"]["title"] == "The pair"


def test_practice_marks_the_hand_and_grades_its_row():
    holder = Holder("check")
    holder.point_at(HAND, 2)
    assert len(holder.state["marks"]) == 5
    holder.point_at("3S 7C KD AH", 4)
    assert holder.state["cue"]["tone"] == "warn"
    holder.point_at(ROW, 3)
    assert holder.state["cue"]["headline"] == "Right: 9S"


@pytest.mark.parametrize(
    "convention",
    [*PRESETS.values(), Convention(suits="SHDC", base=(2, 1, 4), count="down"), Convention(base=3)],
)
def test_a_link_carries_a_whole_convention_or_is_refused(convention):
    fragment = to_fragment(convention)
    assert from_fragment(fragment)[1] == convention
    for length in range(len(fragment)):
        with pytest.raises(CheneyError):
            from_fragment(fragment[:length])


def test_the_keypad_waits_for_its_button_and_hands_back_to_the_camera():
    holder = Holder()
    holder.tap("intake", value="typed")
    for card in ("2H", "4C", "8D", "QS"):
        holder.tap("enter", card=card)
    assert not holder.point_at(ROW, 6)
    holder.tap("advance")
    assert holder.point_at(ROW, 9) == ("3H",)
    holder.tap("intake", value="table")
    assert holder.point_at(ROW, 6) == ("9S",)


def test_an_out_from_the_other_end_leaves_the_seat_to_the_next_holder():
    holder = Holder()
    holder.point_at(ROW, 9)
    holder.tap("again")
    holder.tap("other-end", value=None)
    assert holder.point_at(ROW, 9) not in (None, ("9S",))
    assert holder.point_at("2H 4C 8D QS", 6) == ("3H",)
