"""The folds in the lines and in the performer's round."""

from dataclasses import replace

import numpy as np
import pytest

from cheney.perform.gate import audience_view
from cheney.perform.presentation import Presentation
from cheney.pipeline import Pipeline
from cheney.pipeline.snapshot import Tracking
from cheney.render.overlay import draw_overlay
from cheney.round import Act, Round
from cheney.round.events import FoldChosen, Signalled, Vouched
from cheney.round.folding_show import grid_slides
from cheney.round.prompter import cue_for
from cheney.tricks.folding.grid import ACES, CELLS
from cheney.vision.detect.read import CARDS
from cheney.vision.table import Doubt, Table
from cheney.vision.track.settle import Settled
from cheney.vision.track.states import map_cards
from tests.app.pipeline.playing import HAND, Player
from tests.builders import dealt, folded, good_grid, grid, piles_table, slid

FOLDS = "left top right bottom left top"
VIEWS = folded(dealt(), FOLDS)
assert not any(lying.face_up for lying in VIEWS[-1][2, 2] if lying.card in ACES)


def answers(player):
    return [line.as_json()["answer"] for line in player.lines if line.as_json()["answer"]]


def started(act=Act.AUTO, seed=0):
    player = Player(Round(act=act))
    player.lay(grid(good_grid(seed)))
    return player


@pytest.mark.parametrize("act", [Act.AUTO, Act.FOLDING])
def test_each_fold_gets_a_line_and_the_last_gives_the_way_up(act):
    player = started(act)
    for _ in range(2):
        player.lay(*map(piles_table, VIEWS))
        assert cue_for(player.snapshot.round).headline == "Turn the pile over"
        player.lay("", grid(good_grid()))
    folds = [FOLDS.split()[:count] for count in range(7)]
    assert [answer["folds"] for answer in answers(player)] == [*folds, *folds, []]
    assert [answer["turn_over"] for answer in answers(player)[:7]] == [*6 * [None], True]
    assert len(player.rounds()) == 3


def test_a_hand_after_the_last_pile_is_answered():
    player = started()
    player.lay(*map(piles_table, VIEWS), HAND)
    assert answers(player)[-1]["act"] == "assistant"


def test_taps_finish_what_the_camera_loses_and_a_needless_tap_is_put_right():
    player = started()
    player.lay(piles_table(VIEWS[0]))
    player.send(FoldChosen("left"))
    player.lay(*map(piles_table, VIEWS[1:4]))
    for fold in FOLDS.split()[4:]:
        round = player.send(FoldChosen(fold)).round
    assert " ".join(map(str, round.folding.guide.folds)) == FOLDS
    assert cue_for(round).headline == "Turn the pile over"
    assert answers(player)[-1]["turn_over"] is None


@pytest.mark.parametrize("mend", [piles_table(VIEWS[0]), Vouched()])
def test_a_slid_pile_stalls_the_show_until_it_is_mended(mend):
    player = started()
    cue = cue_for(player.lay(piles_table(slid(dealt(), "left", (2, 0)))).round)
    assert cue.headline == "Stop folding" and "top card of row 3, column 1" in cue.detail
    assert answers(player)[-1]["slips"] == [{"slip": "slid", "cells": [[2, 1]]}]
    assert player.send(Signalled()).round.stalling
    round = (player.send(mend) if mend == Vouched() else player.lay(mend)).round
    assert not round.stalling and cue_for(round).headline == "Fold 2"


def test_a_stall_ends_when_the_grid_is_mended():
    player = Player()
    player.lay(grid(good_grid(reversed_cells=[(1, 2)])))
    assert player.send(Signalled()).round.stalling
    assert not player.lay(grid(good_grid())).round.stalling


def test_until_the_reveal_the_audience_sees_the_folds_and_nothing_of_the_cards():
    def seen(seed, reversed_cells):
        player = Player()
        tables = map(piles_table, folded(dealt(seed, reversed_cells=reversed_cells), FOLDS))
        for table in (grid(good_grid(seed, reversed_cells=reversed_cells)), *tables):
            yield audience_view(player.lay(table).round, Presentation()).as_json()

    views = list(seen(0, ()))
    assert views == list(seen(5, CELLS))
    assert views[2]["board"]["caption"] == "You chose the top row."
    assert len({tuple(card[:2]) for card in views[-1]["board"]["cards"]}) == 1
    assert "ace" not in str(views).replace("ace up", "").replace("ace down", "")


def test_the_overlay_draws_the_crease_where_the_fold_was_made():
    snapshot = started().lay(piles_table(VIEWS[0]))
    (x, top), (other_x, bottom) = snapshot.outcome.crease
    assert (x, other_x) == pytest.approx((510, 510), abs=1) and top < 120 and bottom > 600
    picture = draw_overlay(np.zeros((720, 1280, 3), np.uint8), snapshot.table, snapshot.outcome)
    assert (picture[:720, 510] == (60, 204, 255)).all(axis=1).mean() > 0.4


def test_the_cue_asks_for_taps_once_the_folds_are_lost():
    cue = cue_for(started().lay(piles_table(VIEWS[-1])).round)
    assert "lost the folds" in cue.warnings[0] and cue.choices


def with_rival(rival):
    """A grid in which one face, which is no ace, may be another card."""
    table = grid(good_grid(), [Doubt.TOO_LOW, Doubt.UNSURE])
    face = next(seen for seen in table.faces if seen.card not in ACES)
    odds = np.array([0.9 * (card == face.card) + 0.1 * (str(card) == rival) for card in CARDS])
    unsure = replace(face, confidence=0.9, odds=odds)
    return map_cards(table, lambda seen: unsure if seen is face else seen)


def test_a_grid_is_judged_once_it_is_sure_which_faces_are_aces():
    pipeline, state = Pipeline(None, Round()), Settled(with_rival("AC"), 0)
    assert pipeline.take(Tracking(settled=state, issued=state)).outcome.reason
    sure = pipeline.take(Tracking(settled=replace(state, table=with_rival("2C")), time=1))
    assert sure.line.outcome.judgement.consistent and sure.deal.grid
    assert pipeline.take(Tracking(settled=state, time=2)).outcome == sure.outcome


def test_the_slides_show_no_card_that_may_be_misnamed():
    folding = Player().lay(with_rival("2C")).round.folding
    assert [cell["card"] for cell in grid_slides(folding)[0]["cells"]].count(None) == 1


def test_no_way_up_is_cued_while_the_last_fold_may_have_been_a_slide():
    def could_be_a_slide(seed):
        *_, two, one = folded(dealt(seed), FOLDS)
        return two[1, 2][0].face_up and not one[2, 2][0].face_up

    seed = next(filter(could_be_a_slide, range(99)))
    player, (*views, last) = started(seed=seed), map(piles_table, folded(dealt(seed), FOLDS))
    snapshot = player.lay(*views, Table((replace(last.sightings[0], face_down=False),)))
    assert snapshot.outcome.progress.one_pile and snapshot.outcome.progress.turn_over is None
    assert cue_for(snapshot.round).headline == "Uncover a face"


def test_a_hand_on_a_face_is_not_a_reversed_card():
    player, table = started(), grid(good_grid())
    face = table.faces[0]
    back = replace(face, card=None, face_down=True)
    turned = map_cards(table, lambda seen: back if seen is face else seen)
    covered = Settled(replace(turned, hands=np.array([face.anchor])), 4)
    snapshot = player.pipeline.take(Tracking(settled=covered, issued=covered, time=4))
    assert snapshot.outcome.reason and not snapshot.round.folding.fault
    bare = player.pipeline.take(Tracking(settled=Settled(turned, 4), time=5))
    assert not bare.line.outcome.judgement.consistent


def test_untidy_piles_that_show_five_faces_are_not_a_hand():
    def shows_four_faces(seed):
        piles = folded(dealt(seed), "top2 top")[-1]
        return all(pile[0].face_up for pile in piles.values()) and piles[3, 0][1].face_up

    seed = next(filter(shows_four_faces, range(999)))
    views = folded(dealt(seed), "top2 top")
    player, table = started(seed=seed), piles_table(views[-1])
    peeping = replace(table.sightings[0], card=views[-1][3, 0][1].card)
    player.lay(piles_table(views[0]), Table((*table.sightings, peeping)))
    assert [answer["act"] for answer in answers(player)] == 3 * ["folding"]
