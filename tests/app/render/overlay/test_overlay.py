from dataclasses import replace

import numpy as np
import pytest

from cheney.render.drawing.lettering import glyphs
from cheney.render.overlay import draw_overlay
from cheney.render.overlay.captions import caption_for, marks_for
from cheney.render.overlay.style import GOLD, NIGHT, with_signs
from cheney.round import Declined, answer
from cheney.round.doubts import ADVICE
from cheney.round.refusals import Refusal
from cheney.round.words import against_the_rules
from cheney.tricks.five_card.variants import make_trick
from cheney.tricks.notation import parse_cards
from cheney.vision.table import Doubt, Table, View
from tests import builders

HAND = "9S 7C 3S AH KD"
GREY = np.full((720, 1280, 3), 128, np.uint8)


def words(table, **how):
    marks = marks_for(table, answer(table, **how))
    return {str(mark.seen.card): f"{mark.word} {mark.note}".strip() for mark in marks}


def test_a_hand_is_marked_with_the_card_to_hide_and_four_slots():
    table = builders.scattered(HAND)
    assert words(table) == {"9S": "HIDE", "3S": "1", "KD": "2", "7C": "3", "AH": "4"}
    caption = caption_for(answer(table))
    assert caption.detail == "Base 3S, pattern HML, distance 6"
    assert [f"{tile.slot} {tile.role}" for tile in caption.row] == [
        "3S base",
        "KD H",
        "7C M",
        "AH L",
    ]


def test_a_row_is_captioned_with_the_hidden_card():
    caption = caption_for(answer(builders.row("3S KD 7C AH")))
    assert (str(caption.hidden.slot), caption.headline) == ("9S", "Nine of spades")


def test_a_variant_marks_the_cards_to_turn():
    marked = words(builders.row(HAND), trick=make_trick("ups-and-downs"))
    assert {card for card, word in marked.items() if "TURN" in word} == {"7C", "KD"}


def test_a_wrong_row_is_marked_with_its_fix_alone():
    marked = words(builders.row("3S 7C KD AH"), hand=parse_cards(HAND))
    assert marked == {"3S": "", "7C": "to 3", "KD": "to 2", "AH": ""}


def test_the_suspects_of_a_grid_are_striped():
    table = builders.grid(builders.good_grid(1, reversed_cells=[(1, 2)]))
    striped = [mark.seen for mark in marks_for(table, answer(table)) if mark.striped]
    assert table.grid[1][2] in striped and len(striped) < 5
    assert caption_for(answer(table)).headline == "Not consistent"
    assert caption_for(answer(builders.grid(builders.good_grid(1)))).headline == "Consistent"


@pytest.mark.parametrize(
    "variant", ["classic", "sum", "coin", "jokers", "four-glory", "ups-and-downs"]
)
def test_every_act_of_a_variant_can_be_drawn(variant):
    trick = make_trick(variant, signal="heads" if variant == "coin" else None)
    hand = parse_cards(HAND)[: trick.hand_size]
    laid = [str(slot) for slot in trick.hide(hand).row]
    small = {"longest": 320}
    pictures = set()
    for cards, seen in [(hand, None), (laid, None), (laid, hand), (laid[::-1], hand)]:
        table = builders.row(" ".join(map(str, cards)))
        pictures.add(draw_overlay(GREY, table, answer(table, trick, hand=seen), **small).tobytes())
    assert len(pictures) == 4


def test_the_gold_lies_on_the_card_to_hide_also_in_a_mirrored_picture():
    table = builders.row(HAND)
    for view, x in (View(), 320), (View(mirrored=True), 1280 - 320):
        picture = draw_overlay(GREY, table, answer(table), view, panel=False)
        assert np.nonzero((picture == GOLD).all(axis=2))[1].mean() == pytest.approx(x, abs=5)


def test_a_mirrored_picture_gets_the_overlay_of_its_true_self():
    table = builders.row("3S")
    [seen] = table.sightings
    flipped = Table((replace(seen, outline=tuple((1280 - x, y) for x, y in seen.outline)),))
    frame = GREY.copy()
    frame[:, :100] = 0
    mirrored = draw_overlay(frame[:, ::-1].copy(), flipped, None, View(mirrored=True))
    assert np.array_equal(mirrored, draw_overlay(frame, table, None))


def test_with_no_outcome_no_secret_is_drawn_and_the_frame_is_untouched():
    picture = draw_overlay(GREY, builders.row(HAND), None)
    assert picture.shape == GREY.shape and not (picture == GOLD).all(axis=2).any()
    assert (picture != GREY).any() and (GREY == 128).all()


@pytest.mark.parametrize("shape", [(1, 1), (240, 320), (1280, 720), (50, 4000), (3000, 20)])
def test_any_picture_gets_a_strip_of_one_size_that_holds_the_longest_reason(shape):
    frame = np.full((*shape, 3), 128, np.uint8)
    longest = max((ADVICE[doubt] for doubt in Doubt), key=len)
    picture = draw_overlay(frame, Table(), against_the_rules(longest))
    assert picture.shape == draw_overlay(frame, Table(), against_the_rules("No.")).shape
    assert max(picture.shape) >= 800
    assert (picture[-3:] == NIGHT).all() and (picture[-60:, -3:] == NIGHT).all()


def test_suit_signs_are_drawn_and_only_cards_are_respelled():
    assert with_signs("Swap 10H and AS, as HML says") == "Swap 10♥ and A♠, as HML says"
    assert len({glyphs(sign, 30, 700).tobytes() for sign in "♣♦♥♠?"}) == 5


def test_cards_shown_in_turn_stand_in_the_strip_and_are_not_marked_where_they_are_not():
    so_far = Declined(Refusal.WANTS_NEXT_CARD, tuple(parse_cards("3S KD")))
    assert [str(tile.slot) for tile in caption_for(so_far).row] == ["3S", "KD"]
    strips = (
        draw_overlay(GREY, Table(), each)[720:] for each in (so_far, replace(so_far, cards=()))
    )
    assert not np.array_equal(*(strip[:, :600] for strip in strips))
    assert marks_for(Table(), answer(builders.row("3S KD 7C AH"))) == []
