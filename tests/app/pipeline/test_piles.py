"""What the pictures add to the recogniser's word: missed piles, arms, and changes of light."""

from dataclasses import replace
from functools import cache
from itertools import count

import cv2
import numpy as np
import pytest

from cheney.demo import scenes
from cheney.pipeline import Pipeline
from cheney.pipeline.last_pile import may_hide_piles
from cheney.pipeline.snapshot import Tracking
from cheney.pipeline.tops import read_piles
from cheney.round import Round
from cheney.round.prompter import cue_for
from cheney.tricks.folding.grid import ACES, CELLS
from cheney.tricks.folding.pile import faces_of, turn
from cheney.vision.sources.shots import Shot, SourceState
from cheney.vision.table import Table, View
from cheney.vision.track.lattice import Lattice
from cheney.vision.track.settle import Settled
from cheney.vision.track.states import map_cards
from tests.builders import dealt, folded

PLACES = dict(zip(CELLS, scenes.grid(16 * [None]), strict=True))
FOLDS = "top2 left bottom right left"


def has_twin_backs(seed):
    """Whether the last two piles show backs, and so does the last, whichever way it is folded."""
    two = folded(dealt(seed), FOLDS)[-2]
    views = two, *folded(two, "left"), *folded(two, "right")
    return not any(pile[0].face_up for piles in views for pile in piles.values())


GRID = dealt(next(filter(has_twin_backs, count())))
*EARLY, TWO, ONE = folded(GRID, FOLDS)
TURN_OVER = not next(lying.face_up for lying in ONE[2, 2] if lying.card in ACES)


def picture(piles, angle=0):
    tops = ((cell, pile[0].card if pile[0].face_up else None) for cell, pile in piles.items())
    return _scene(tuple(tops), angle)


@cache
def _scene(tops, angle):
    return scenes.scene([replace(PLACES[cell], card=card, angle=angle) for cell, card in tops])


class Camera:
    """A pipeline whose recogniser, after the grid, finds the faces and no back and no hand."""

    def __init__(self, recogniser, folds=(*EARLY, TWO)):
        self.pipeline, self.time = Pipeline(None, Round()), 0
        self.grid = recogniser.see(picture(GRID), View())
        self.show(picture(GRID), self.grid)
        for piles in folds:
            self.lay(piles)

    def lay(self, piles):
        faces = [
            replace(self.grid.grid[r][c], card=pile[0].card, face_down=False)
            for (r, c), pile in piles.items()
            if pile[0].face_up
        ]
        return self.show(picture(piles), Table(tuple(faces)))

    def show(self, frame, table=None, seconds=1.2):
        table = table or Table()
        state = Settled(table, self.time) if table.grid else None
        for step in range(round(seconds / 0.3)):
            self.time += 0.3
            seen = Tracking(SourceState.LIVE, time=self.time, read_from=Shot(frame, self.time))
            seen = replace(seen, current=table, settled=state, issued=None if step else state)
            self.round = self.pipeline.take(seen).round
        return self.round.folding.follower.progress

    def with_arm(self, frame, row, column, colour=(90, 60, 150)):
        """A sleeve from the picture's left edge, which covers this cell."""
        x, y = np.mean(self.grid.grid[row][column].outline, axis=0).astype(int)
        height = np.ptp(np.array(self.grid.grid[row][column].outline)[:, 1])
        return cv2.line(frame.copy(), (0, y), (x - int(height / 5), y), colour, int(height * 1.15))


@pytest.fixture
def camera(recogniser):
    return Camera(recogniser)


def test_backs_that_the_recogniser_misses_are_found_in_a_dimmer_light(camera):
    assert " ".join(map(str, camera.show(picture(TWO)).folds)) == "top2 left bottom right"
    shade = np.linspace(0.9, 0.7, picture(ONE).shape[1])[:, None]
    assert camera.show((picture(ONE) * shade).astype(np.uint8)).turn_over == TURN_OVER


@pytest.mark.parametrize("colour", [(90, 60, 150), (225, 225, 225), (20, 20, 20)])
def test_a_sleeve_over_one_of_the_last_two_piles_is_not_bare_table(camera, colour):
    progress = camera.show(camera.with_arm(picture(TWO), 2, 1, colour), seconds=5)
    assert len(progress.folds) == 4 and not progress.one_pile
    assert "Take your hands away" in cue_for(camera.round).why
    camera.show(picture(TWO), seconds=0.3)
    assert camera.show(picture(ONE)).turn_over == TURN_OVER


def test_an_arm_that_rests_beside_the_piles_does_not_hold_back_the_way_up(camera):
    assert camera.show(camera.with_arm(picture(ONE, angle=4), 2, 0)).turn_over == TURN_OVER


@pytest.mark.parametrize("shade", [0.92, 1.08])
def test_an_arm_of_the_tables_colour_over_one_of_the_last_two_piles_is_no_fold(camera, shade):
    colour = (shade * np.median(picture({}), axis=(0, 1))).tolist()
    assert not camera.show(camera.with_arm(picture(TWO), 2, 1, colour), seconds=5).one_pile
    assert "Take your hands away" in cue_for(camera.round).why
    assert camera.show(picture(ONE)).turn_over == TURN_OVER


@pytest.mark.parametrize("seconds", [0.3, 1.2])
@pytest.mark.parametrize("column", [1, 2])
def test_a_last_back_that_is_picked_up_and_put_down_gets_no_way_up(camera, column, seconds):
    assert "Leave the last pile where it lands" in cue_for(camera.round).detail
    camera.show(camera.with_arm(picture({}), 0, 0), seconds=seconds)
    progress = camera.show(picture({(2, column): ONE[2, 2]}, angle=4))
    assert progress.one_pile and progress.turn_over is None and progress.wants_face


def test_a_last_back_that_a_hand_covers_again_gets_no_way_up(camera):
    landed = picture(ONE, angle=4)
    camera.show(landed, seconds=0.3)
    camera.show(camera.with_arm(landed, 2, 3), seconds=0.6)
    assert camera.show(landed).turn_over is None


@pytest.mark.parametrize(("seconds", "way_up"), [(0.3, TURN_OVER), (1.2, None)])
def test_a_last_back_gets_its_way_up_only_if_the_hand_had_no_time_to_turn_it(
    camera, seconds, way_up
):
    camera.show(camera.with_arm(picture(ONE), 2, 2), seconds=seconds)
    assert camera.show(picture(ONE, angle=4)).turn_over is way_up


def test_a_last_back_gets_no_way_up_after_a_view_that_no_fold_explains(camera):
    assert not camera.show(picture(dict.fromkeys([(2, 2), (0, 0), (0, 3)], ONE[2, 2]))).one_pile
    assert camera.show(picture(ONE, angle=4)).turn_over is None


def test_a_last_back_that_came_while_the_camera_was_blind_gets_no_way_up(camera):
    camera.time += 3
    assert camera.show(picture(ONE)).wants_face


@pytest.mark.parametrize("column", [1, 2])
@pytest.mark.parametrize("pile", [ONE[2, 2], turn(ONE[2, 2])])
def test_a_face_gives_the_way_up_of_a_back_that_was_moved_or_turned_under_the_hand(
    camera, column, pile
):
    camera.show(camera.with_arm(picture(TWO), 2, 2), seconds=1.2)
    assert camera.show(picture({(2, column): pile}, angle=4)).turn_over is None
    assert cue_for(camera.round).headline == "Uncover a face"
    face = next(lying for lying in pile if lying.face_up)
    must_turn = face.card not in ACES
    assert camera.lay({(2, column): (face,), (3, column): pile}).turn_over is must_turn
    assert (cue_for(camera.round).headline == "Turn the pile over") is must_turn


def test_a_sleeve_that_passes_for_backs_does_not_make_another_grid(recogniser):
    camera = Camera(recogniser, folds=())
    known, row = camera.round.folding.follower.judgement, camera.grid.grid[1]

    def as_back(seen):
        return replace(seen, card=None, face_down=True) if seen in row else seen

    misread = map_cards(camera.grid, as_back)
    assert misread.cards != camera.grid.cards
    camera.show(camera.with_arm(picture(GRID), 1, 3), misread)
    assert camera.round.folding.follower.judgement == known
    turned = {
        (r, c): turn(pile) if r == 1 and pile[0].face_up else pile for (r, c), pile in GRID.items()
    }
    camera.show(picture(turned), replace(misread))
    assert camera.round.folding.follower.judgement.grid == faces_of(turned)


def test_a_pale_shape_that_a_fold_uncovers_is_not_a_pile(camera):
    outline = np.int32(camera.grid.grid[2][1].outline)
    frame = cv2.fillConvexPoly(picture(ONE, angle=4).copy(), outline, (225, 225, 225))
    assert camera.show(frame).turn_over == TURN_OVER


def test_a_pile_that_is_missed_but_still_shows_keeps_the_other_from_being_the_last(recogniser):
    lattice = Lattice(recogniser.see(picture(GRID), View()), picture(GRID))
    still = read_piles(lattice, Table(), picture(TWO))
    lattice.remember(still.overhead, still.arms, [top.place for top in still.likely])
    assert len(still.likely) == 2
    assert may_hide_piles(lattice, still, replace(still, tops=(still.likely[0],)))
    assert not may_hide_piles(lattice, still, read_piles(lattice, Table(), picture(ONE, angle=4)))


def test_two_plain_backs_that_touch_are_two_piles_though_the_recogniser_finds_one(recogniser):
    table = recogniser.see(picture(GRID), View())

    def painted(outlines):
        frame = picture({}).copy()
        for outline, is_back in outlines:
            wide = outline + 0.12 * (outline - np.mean(outline, axis=0))
            cv2.fillConvexPoly(frame, np.int32(wide), (60, 40, 190) if is_back else (240,) * 3)
        return frame

    lattice = Lattice(table, painted((seen.outline, seen.face_down) for seen in table.sightings))
    upper, lower = (np.array(table.grid[row][1].outline) for row in (1, 2))
    step = lower.mean(axis=0) - upper.mean(axis=0)
    frame = painted((upper + share * step, True) for share in (0.5, 1.5))
    middle = replace(table.grid[1][1], card=None, face_down=True, outline=lower)
    rows = sorted(top.place.imag for top in read_piles(lattice, Table((middle,)), frame).likely)
    assert rows == pytest.approx([1.5, 2.5], abs=0.25)
