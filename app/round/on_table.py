"""Taking cards in as they lie on the table, with the performer's corrections."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from cheney.round.deal import (
    NEW_DEAL,
    Correctable,
    Entry,
    Hand,
    InPlay,
    RoundError,
    is_clear,
    strangers,
)
from cheney.round.deciding import flaw_in
from cheney.tricks.cards import JOKER, AnyCard, Down
from cheney.tricks.five_card.trick import Trick
from cheney.vision.table import CAMERA_DOUBTS, ORDER_DOUBTS, Doubt, Sighting, Table

_BEYOND_VOUCHING = {Doubt.MIRRORED, Doubt.NOT_MIRRORED, Doubt.TWICE}


@dataclass(frozen=True)
class OnTable:
    """Remembers the hand while its row is laid.

    A misread or unread card stays corrected for the whole deal, since the camera will fail on it
    again. The performer's word for anything else lasts only while the table reads the same.
    """

    hand: Hand | None = None
    read: Table = field(default_factory=Table)
    crowd: tuple[AnyCard | None, ...] = ()
    """The faces in order, None if unread, when there were last too many for a row."""
    left_lying: bool = False
    named: tuple[tuple[int, AnyCard], ...] = ()
    """What the performer has called the sightings of `read`, by their index."""
    renamed: tuple[tuple[AnyCard | None, AnyCard], ...] = ()
    """What the camera read, None for nothing, and what it really is."""
    among: Hand = ()
    """The cards of the deal for which `renamed` holds."""
    vouched: bool = False
    in_line: bool = False
    """The hand lay in a row or a fan, so its cards can be told by their positions."""

    @property
    def deal(self) -> InPlay:
        """The cards as they now stand."""
        return InPlay(self.table, self.hand, self.left_lying and not self.vouched)

    @property
    def seen(self) -> list[Correctable]:
        """The faces on the table, then the rest of the hand."""
        away = strangers(self.hand or (), self.table.cards)
        return [
            *(Correctable("Read (tap to correct)", seen.card) for seen in _faces(self.table)),
            *(Correctable("Out of view", card) for card in away),
        ]

    @property
    def least_sure(self) -> int | None:
        """Which of `seen` is likeliest to be wrong."""
        sureness = [(seen.card is not None, seen.confidence) for seen in _faces(self.table)]
        return sureness.index(min(sureness)) if sureness else 0 if self.hand else None

    @property
    def can_vouch(self) -> bool:
        """Whether all that stands in the way is a fear that the performer can rule out."""
        deal = self.deal
        doubts = {*deal.table.doubts, *deal.table.row_doubts} - ORDER_DOUBTS
        if doubts & _BEYOND_VOUCHING or deal.table.unread:
            return False
        return bool(doubts or (deal.left_lying and not deal.hand))

    def watching(self, table: Table) -> "OnTable":
        """Take the table as it is now read."""
        if _names(table) == _names(self.read):
            return replace(self, read=table)
        return replace(self, read=table, named=(), vouched=False)

    def noting(self, trick: Trick) -> "OnTable":
        """Remember the table if it is a hand, and see whether it is what is left of one."""
        table, size = self.table, trick.row_size
        faces = tuple(seen.card for seen in _faces(table))
        if table.grid:
            return self
        if len(faces) > size <= len(table.faces):
            is_hand = len(faces) == trick.hand_size and is_clear(table)
            hand = table.cards if is_hand and not flaw_in(table.cards, trick) else self.hand
            ordered = table.row is not None and ORDER_DOUBTS.isdisjoint(table.row_doubts)
            in_line = ordered if is_hand else self.in_line
            return replace(self, hand=hand, crowd=faces, left_lying=False, in_line=in_line)
        rest = iter(self.crowd)
        left = len(faces) == size and all(
            any(before in (card, None) for before in rest) for card in faces
        )
        crowd = self.crowd if left or not is_clear(table) else ()
        return replace(self, crowd=crowd, left_lying=left)

    def for_new_deal(self) -> "OnTable":
        """The same table, without what was known of the deal before."""
        corrections = self.renamed if self.named else ()
        return replace(self, hand=None, renamed=corrections)

    def correcting(self, place: int, card: Entry) -> "OnTable":
        """Take the performer's word for what one of `seen` is."""
        if isinstance(card, Down):
            raise RoundError("Name the card that lies face up there.")
        was, hand, read = self.seen[place].card, self.hand, self.read
        if hand and was in hand and (card == JOKER or card not in hand):
            at = hand.index(was)
            hand = (*hand[:at], card, *hand[at + 1 :])
        faces = [n for n, seen in enumerate(read.sightings) if not seen.face_down]
        if place >= len(faces):
            return replace(self, hand=hand)
        misread = read.sightings[faces[place]].card
        renamed = tuple(pair for pair in self._renames if pair != (misread, was))
        if read.cards.count(misread) <= 1:
            renamed += ((misread, card),)
        named, among = (*self.named, (faces[place], card)), (*read.cards, *(hand or ()), card)
        return replace(self, hand=hand, named=named, renamed=renamed, among=among)

    @cached_property
    def table(self) -> Table:
        """The table with the corrections made, and without the doubts that they answer."""
        read = self.read
        if self.vouched:
            unordered = tuple(doubt for doubt in read.row_doubts if doubt in ORDER_DOUBTS)
            read = replace(read, doubts=(), row_doubts=unordered)
        changed = {
            read.sightings[n]: replace(read.sightings[n], card=card, confidence=1.0)
            for n, card in (self._carried_over() | dict(self.named)).items()
        }
        if not changed:
            return read

        def mend(seen: Sighting) -> Sighting:
            return changed.get(seen, seen)

        table = replace(
            read,
            sightings=tuple(map(mend, read.sightings)),
            row=read.row and tuple(map(mend, read.row)),
            grid=read.grid and tuple(tuple(s and mend(s) for s in line) for line in read.grid),
        )
        answered = {Doubt.TWICE, Doubt.UNSURE} if self.named else {Doubt.TWICE}
        if read.unread and not table.unread:
            answered.add(Doubt.UNREAD)
        if not ({Doubt.UNREAD, Doubt.UNSURE} & {*table.doubts}) - answered:
            answered |= CAMERA_DOUBTS  # they only say why a card was hard to read
        ordinary = [card for card in table.cards if card != JOKER]
        twice = (Doubt.TWICE,) if len(set(ordinary)) < len(ordinary) else ()
        return replace(
            table,
            doubts=(*(doubt for doubt in table.doubts if doubt not in answered), *twice),
            row_doubts=tuple(doubt for doubt in table.row_doubts if doubt not in answered),
        )

    @property
    def _renames(self) -> tuple[tuple[AnyCard | None, AnyCard], ...]:
        return self.renamed if len(strangers(self.read.cards, self.among)) < NEW_DEAL else ()

    def _carried_over(self) -> dict[int, AnyCard]:
        """The earlier corrections that apply to this table, by the index of the sighting."""
        read = self.read
        # If the card that it was corrected to shows as well, this one was read rightly.
        real = {was: card for was, card in self._renames if was and card not in read.cards}
        unread = strangers((card for was, card in self._renames if was is None), read.cards)
        same_deal = len(read.cards) >= NEW_DEAL and not strangers(read.cards, self.among)
        is_known = same_deal and len(set(unread)) == 1 and read.unread <= len(unread)
        return {
            n: real[seen.card] if seen.card else unread[0]
            for n, seen in enumerate(read.sightings)
            if seen.card in real or (is_known and not (seen.card or seen.face_down))
        }


def _faces(table: Table) -> list[Sighting]:
    """The face-up cards, read or not."""
    return [seen for seen in table.sightings if not seen.face_down]


def _names(table: Table) -> list[tuple[AnyCard | None, bool]]:
    return [(seen.card, seen.face_down) for seen in table.sightings]
