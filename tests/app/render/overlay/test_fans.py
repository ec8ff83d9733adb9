"""The overlay of cards that overlap: tags in order beside them, and every index left in view."""

from itertools import combinations

import cv2
import numpy as np
import pytest

from cheney.demo.scenes import fan, scene
from cheney.render.overlay import draw_overlay
from cheney.render.overlay.captions import marks_for
from cheney.render.overlay.stacking import covering, footprint_of
from cheney.render.overlay.tags import laid_out_tags
from cheney.round import answer
from cheney.tricks.notation import spell
from cheney.vision.table import View

HAND = "3S 9S AH 7C KD"


def footprints(sightings):
    return [footprint_of(seen, lambda point: point) for seen in sightings]


def tags_of(table, picture):
    marks = marks_for(table, answer(table))
    return laid_out_tags(marks, footprints(m.seen for m in marks), picture.shape[1::-1], 12)


def corners(box):
    left, top, right, bottom = box
    return np.float32([(left, top), (right, top), (right, bottom), (left, bottom)])


@pytest.mark.parametrize("angle", [0, 40, 90, 180])
def test_tags_stand_off_the_cards_and_each_other_and_point_at_their_own_index(recogniser, angle):
    layout = fan(HAND, angle)
    table = recogniser.see(picture := scene(layout))
    tags = tags_of(table, picture)
    tops = {
        seen.card: card.indices[:, 0]
        for seen, card in zip(table.faces, footprints(table.faces), strict=True)
    }
    assert len(tags) == 5
    for mark, box, target in tags:
        nearest = min(tops, key=lambda card: np.linalg.norm(tops[card] - target, axis=1).min())
        assert nearest == mark.seen.card
        for placed in layout:
            shared, _ = cv2.intersectConvexConvex(corners(box), np.float32(placed.outline()))
            assert shared < 0.05 * cv2.contourArea(corners(box))
    for (_, one, _), (_, other, _) in combinations(tags, 2):
        assert cv2.intersectConvexConvex(corners(one), corners(other))[0] == 0


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("room_above", [True, False])
def test_tags_run_in_the_fans_order_and_leave_its_indices_alone(recogniser, room_above, mirrored):
    layout = fan(HAND)
    top = 0 if room_above else int(min(y for p in layout for _, y in p.outline())) // 2 * 2 - 8
    picture = np.ascontiguousarray(scene(layout)[top:])
    table = recogniser.see(picture)
    across = sorted(tags_of(table, picture), key=lambda tag: tag[1][0])
    assert spell(mark.seen.card for mark, _, _ in across) == HAND

    frame, view = cv2.flip(picture, 1) if mirrored else picture, View(mirrored=mirrored)
    seen = recogniser.see(frame, view)
    drawn = draw_overlay(frame, seen, answer(seen), view, panel=False)
    for card in footprints(table.faces):
        x, y = np.linspace(*card.indices[0], 9)[1:-1].astype(int).T
        assert (drawn[y, x] == picture[y, x]).all()


def test_each_card_of_a_fan_lies_under_those_to_its_right(recogniser):
    row = recogniser.see(scene(fan(HAND))).row
    assert [over[:1] for over in covering(footprints(row))] == [[1], [2], [3], [4], []]
