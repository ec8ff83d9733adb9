"""Keeping a hand's cue after a glance, while the phone points at other things."""

from dataclasses import replace

from cheney.round import Round
from cheney.round.cue import Cue
from cheney.round.deal import Hand, strangers
from cheney.round.position import Phase


class CueKeeper:
    """A fixed camera's doubt is about the table. A held one's is often about a sleeve."""

    def __init__(self) -> None:
        self._kept: tuple[Hand | None, Cue] | None = None

    def shown(self, round: Round, cue: Cue) -> Cue:
        """The hand's cue in place of a doubt, unless a row or another hand may be in view."""
        phase, deal = round.position.phase, round.cards.deal
        if phase is Phase.HAND and round.position.layout and not round.no_picture:
            self._kept = deal.hand, cue
        elif phase is not Phase.DOUBTED or not round.act.assists:
            self._kept = None
        elif self._kept and self._kept[0] == deal.hand and not round.no_picture:
            faces = sum(not seen.face_down for seen in deal.table.sightings)
            if faces < round.trick.row_size and not strangers(deal.table.cards, deal.hand or ()):
                return replace(self._kept[1], dimmed=True, detail="The last hand seen.")
        return cue
