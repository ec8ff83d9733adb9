"""A round driven as the live loop and the pages drive it, from scripted tables."""

import json

from cheney.perform.commands import event_of
from cheney.perform.gate import audience_view
from cheney.perform.presentation import Presentation
from cheney.round import Act, Round
from cheney.round.events import TableSettled, TableUnsettled
from cheney.round.prompter import cue_for
from cheney.tricks.five_card.convention import PRESETS
from cheney.tricks.five_card.variants import make_trick
from tests.builders import row, scattered

HAND = "3S 9S AH 7C KD"
ROW = "3S KD 7C AH"


class Playing:
    def __init__(self, act="auto", intake="table", variant="classic", convention="rank-first"):
        self.round = Round(make_trick(variant, PRESETS[convention]), Act(act))
        self.do("intake", value=intake)

    def see(self, table, covered=False):
        """A table settles, and is read again as a still table is."""
        event = TableSettled(row(table) if isinstance(table, str) else table, covered)
        self.round = self.round.after(event).after(TableUnsettled()).after(event)
        return self.cue

    def unsettle(self, trouble=None):
        self.round = self.round.after(TableUnsettled(trouble))
        return self.cue

    def deal(self, hand=HAND):
        return self.see(scattered(hand))

    def hold_up(self, cards):
        for card in cards.split():
            self.see(card)
            self.see("")
        return self.cue

    def type(self, cards):
        for card in cards.split():
            self.do("enter", card=card)
        return self.cue

    def do(self, name, **fields):
        self.round = self.round.after(event_of({"do": name, **fields}, self.round))
        return self.cue

    def correct(self, was, card):
        return self.do("correct", index=self.seen.index(was), was=was, card=card)

    def signal(self):
        """Press the clicker, and give the cards that the audience then sees."""
        self.do("advance")
        return self.audience.get("cards")

    @property
    def cue(self):
        return cue_for(self.round)

    @property
    def seen(self):
        return [seen.card and str(seen.card) for seen in self.round.cards.seen]

    @property
    def audience(self):
        return json.loads(json.dumps(audience_view(self.round, Presentation()).as_json()))


def order(cue):
    return " ".join(place.card for place in cue.row)
