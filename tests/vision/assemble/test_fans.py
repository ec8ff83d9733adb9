"""A fan of four is decoded whatever holds it, unless a fifth card shows or its index could not."""

from collections import Counter

import cv2
import numpy as np
import pytest

from benchmarks.held import held
from cheney.demo.scenes import FELT, fan, scene
from cheney.round import Reveal, answer
from cheney.vision.table import Doubt
from datasets.art.material import Art

ROW, HAND = "3S KD 7C AH", "3S KD 7C AH 9D"
SKIN = 120, 150, 205


def point(placed, across, down):
    """A pixel of a card, in its widths and heights from its top left corner."""
    first, right, _, foot = np.array(placed.outline())
    return (first + across * (right - first) + down * (foot - first)).astype(int).tolist()


def limb(picture, start, end, width):
    return cv2.line(picture, start, end, SKIN, width, cv2.LINE_AA)


def is_decoded(table):
    return isinstance(answer(table), Reveal)


@pytest.mark.parametrize("angle", [-20, 0, 20])
@pytest.mark.parametrize("lean", [-1, 0, 1])
def test_a_gripping_thumb_is_no_reason_to_decline(recogniser, angle, lean):
    layout = fan(ROW, angle)
    picture, wrist = scene(layout), point(layout[1], 0.6 + 0.7 * lean, 1.35)
    limb(picture, point(layout[2], 0.4, 0.7), wrist, 70)
    limb(picture, wrist, point(layout[1], 0.6 + 2 * lean, 3), 200)
    assert is_decoded(recogniser.see(picture))


@pytest.mark.parametrize("width", [60, 110])
@pytest.mark.parametrize("end", [0, -1])
def test_a_band_over_an_end_index_leaves_no_row_of_four(recogniser, end, width):
    layout = fan(HAND)
    across = 0.1 + (width - 55) / 430 * (1 if end else -1)
    picture = scene(layout)
    limb(picture, point(layout[end], across, -1), point(layout[end], across, 0.35), width)
    limb(picture, point(layout[-1], 0.9, 0.85), point(layout[-1], 1.2, 2), 75)
    table = recogniser.see(picture)
    assert len(table.cards) == 4 and not is_decoded(table)


def test_an_arm_behind_the_fan_hides_nothing(recogniser):
    layout = fan(ROW)
    picture = scene(layout)
    behind = limb(scene([]), point(layout[0], 0.1, -1), point(layout[0], 0.1, 3), 260)
    for placed in layout:
        cv2.fillConvexPoly(behind, np.int32(placed.outline()), FELT)
    arm = (behind == SKIN).all(axis=2)
    picture[arm] = SKIN
    assert is_decoded(recogniser.see(picture))


def test_a_fan_may_run_off_the_picture_below_its_indices(recogniser):
    layout = fan(ROW)
    assert is_decoded(recogniser.see(scene(layout)[: point(layout[0], 0, 0.55)[1]]))


def test_a_fan_whose_first_index_is_off_the_picture_is_not_decoded(recogniser):
    layout = fan(HAND)
    picture = np.ascontiguousarray(scene(layout)[:, point(layout[0], 0.2, 0.25)[0] :])
    table = recogniser.see(picture)
    assert {Doubt.OFF_PICTURE, Doubt.UNREAD} & {*table.doubts, *table.row_doubts}


def test_composed_fans_in_a_hand(recogniser, art):
    kept_out = Art(art, kept_out=True)
    fans = (held(kept_out, seed) for seed in range(200_000, 200_045))
    counts = Counter((t.kind, t.verdict(recogniser.see(t.staged.picture))) for t in fans)
    assert not any(verdict == "wrong" for _, verdict in counts)
    assert counts["four", "right"] + counts["five", "right"] >= 27


def test_a_clipped_lower_index_that_is_misread_makes_no_fifth_card(recogniser, art):
    four = held(Art(art, kept_out=True), 2_000_874)
    assert four.verdict(recogniser.see(four.staged.picture)) != "wrong"
