"""Which boxes are kept, and which pictures are held back."""

from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

from cheney.evaluate.labels import Label
from cheney.tricks.cards import DECK
from cheney.tricks.notation import parse_cards, spell
from cheney.vision.table import Doubt
from cheney.yolo.boxes import DoubtfulError, boxed_cards
from cheney.yolo.split import held_back
from tests.builders import row

INDICES = (((0.1, 0.05), (0.1, 0.25)), ((0.9, 0.95), (0.9, 0.75)))


def table(read, **more):
    """A row in which the cards that were read have their indices."""
    laid = row(read, **more)
    seen = tuple(replace(s, indices=INDICES if s.card else ()) for s in laid.sightings)
    return replace(laid, sightings=seen)


def label(order):
    return Label(Path(), tuple(parse_cards("3S KD 7C AH")), order)


@pytest.mark.parametrize(
    ("read", "order", "named"),
    [
        ("AH 7C KD 3S", True, "AH 7C KD 3S"),
        ("AH ? down KD 3S", False, "AH 7C KD 3S"),
        ("AH 2C KD 3S", False, "AH 7C KD 3S"),
        ("8S ? 2C ?", True, "3S KD 7C AH"),
    ],
)
def test_cards_are_named_as_read_or_by_elimination_or_by_place(read, order, named):
    assert spell(boxed.card for boxed in boxed_cards(table(read), label(order))) == named


@pytest.mark.parametrize(
    ("read", "order", "why"),
    [
        ("3S KD 7C", True, "3 cards were found"),
        ("3S KD 7C AH ?", True, "5 cards were found"),
        ("3S KD ? ?", False, "no order"),
        ("3S 3S 7C AH", False, "no order"),
        ("2H 9C ? 8S", True, "the other way"),
        ("KD 3S ? ?", True, "order of its label"),
        ("? ? ? ?", True, "no index"),
    ],
)
def test_a_picture_that_its_label_does_not_bear_out_is_left_out(read, order, why):
    with pytest.raises(DoubtfulError, match=why):
        boxed_cards(table(read), label(order))


def test_an_unlabelled_picture_is_kept_only_if_nothing_is_in_doubt():
    assert len(boxed_cards(table("3S KD"), None)) == 2
    for doubtful in (table("3S KD", doubts=[Doubt.UNSURE]), table("3S ?")):
        with pytest.raises(DoubtfulError, match="unsure"):
            boxed_cards(doubtful, None)


def test_an_unread_card_gets_its_boxes_where_the_others_have_theirs():
    first, second, *_ = boxed_cards(table("3S ? 7C AH"), label(True))
    assert np.allclose(second.indices - first.indices, (160, 0), atol=0.01)


@pytest.mark.parametrize("seed", range(10))
def test_shots_of_one_hand_stay_on_one_side_and_training_keeps_every_card(seed):
    hands = [Random(100 * seed + n).sample(DECK, 5) for n in range(40)]
    pictures = [frozenset(hand[:count]) for hand in hands for count in (5, 5, 4)]
    held = held_back(pictures, [n < 90 for n in range(120)])
    assert 24 <= len(held) <= 30
    assert max(held) < 90
    assert all(len({n + k in held for k in range(3)}) == 1 for n in range(0, 120, 3))
    trained = [cards for n, cards in enumerate(pictures) if n not in held]
    assert frozenset().union(*trained) == frozenset().union(*pictures)
