"""What holds of an evening of deals, whatever is tapped, lost, switched or restarted."""

from contextlib import suppress
from random import Random

import pytest

import cheney
from cheney.pipeline import Milestone, Paused
from cheney.round import Act, Round
from cheney.round import events as on
from cheney.round.prompter import cue_for
from cheney.tricks.cards import DECK
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.convention import PRESETS
from cheney.tricks.five_card.variants import make_trick
from cheney.tricks.notation import spell
from cheney.vision.table import Doubt
from tests.app.pipeline.playing import Player
from tests.builders import good_grid, grid, row


class Dealer:
    """Deals to two pipelines. One is also tapped at random, and the other is left alone."""

    def __init__(self, seed, convention):
        self.dice, self.convention = Random(seed), convention
        self.first = Round(make_trick(convention=PRESETS[convention]))
        self.tapped, self.alone = Player(self.first), Player(self.first)
        self.dealt, self.hand = [], []
        self.lay("")

    def lay(self, table, seconds=3.0):
        for player in (self.tapped, self.alone):
            player.lay(table, seconds=seconds)
        for _ in range(self.dice.randrange(3)):
            with suppress(CheneyError):
                self.tapped.send(self.any_tap())
        if self.dice.random() < 0.2:
            self.lose()
            for player in (self.tapped, self.alone):
                player.lay(table, seconds=seconds)

    def lose(self):
        for player in (self.tapped, self.alone):
            snapshot = player.lose()
            round = snapshot.round
            assert snapshot.line.as_json()["answer"] is None and not snapshot.in_view
            if round.intake is on.Intake.TABLE and not (round.locked or round.folding):
                assert round.revelation is None

    def any_tap(self):
        card = self.dice.choice(DECK)
        role = on.Recast(self.dice.choice(list(Act)), self.dice.choice(list(on.Intake)))
        presses = [on.Signalled(), on.Locked(), on.NextRound(), on.Undone(), on.Restarted()]
        words = [on.Vouched(), on.Entered(card), on.Corrected(0, card), on.Renumbered(9)]
        return self.dice.choice([role, role, *presses, *words, Paused(self.dice.random() < 0.5)])

    def deal_hand(self):
        dice = self.dice
        if not self.hand or dice.random() < 0.7:
            self.hand = dice.sample([card for card in DECK if card not in self.hand], 5)
        number = len(self.dealt) + 1
        right = cheney.hide(self.hand, convention=self.convention, round=number)
        orders = (dice.sample(right.row, 4) for _ in range(99))
        dealt_order = [card for card in self.hand if card in right.row]
        wrong = next(order for order in orders if order not in (list(right.row), dealt_order))
        rows = dice.choice([[right.row], [wrong], [wrong, right.row]])
        for count in range(dice.choice([1, 5]), 6):
            self.lay(spell(self.hand[:count]), 0.5)
        for laid in rows:
            self.lay(row(spell(laid), [Doubt.UNSETTLED]), 0.5)
            self.lay(spell(laid))
        if dice.random() < 0.3:
            self.lay(spell([*rows[-1], right.hidden]), 1)
        self.restart_would_inherit(spell(rows[-1]))
        self.dealt.append((spell(self.hand), [spell(laid) for laid in rows]))
        self.lay("")
        if rows[-1] == right.row and self.convention != "rotating":
            cue = cue_for(self.alone.snapshot.round)
            assert not (cue.card or cue.row or cue.positions)

    def deal_grid(self):
        table = grid(good_grid(seed=len(self.dealt)))
        for seen in (table, "", table, ""):
            self.lay(seen)
        self.restart_would_inherit(table)
        self.dealt.append(("", []))

    def restart_would_inherit(self, table):
        assert Player(self.first).lay(table).deal.inherited


@pytest.mark.parametrize("convention", ["rank-first", "rotating"])
@pytest.mark.parametrize("seed", range(8))
def test_each_deal_is_found_once_and_no_tap_reaches_the_deals_or_the_lines(seed, convention):
    table = Dealer(seed, convention)
    for _ in range(8):
        table.deal_grid() if table.dice.random() < 0.2 else table.deal_hand()
    rounds = table.alone.rounds()
    found = [(spell(deal.hand), [spell(laid.cards) for laid in deal.rows]) for deal in rounds]
    assert found == table.dealt
    assert [deal.number for deal in rounds] == list(range(1, len(rounds) + 1))
    for milestone in (Milestone.BEGAN, Milestone.ENDED):
        ids = [deal.id for step, deal in table.alone.happened if step is milestone]
        assert len(ids) == len(set(ids))
    assert table.tapped.rounds() == rounds
    assert table.tapped.lines == table.alone.lines
