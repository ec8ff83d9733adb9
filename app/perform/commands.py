"""The performer's commands, as they arrive from a page, turned into the pipeline's."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, TypeVar

from cheney.pipeline import FirstCard
from cheney.round import Act, Round
from cheney.round import events as on
from cheney.round.deal import Entry
from cheney.round.on_table import OnTable
from cheney.tricks.cards import plain
from cheney.tricks.errors import CheneyError
from cheney.tricks.notation import parse_card, parse_slots

_LAST_ROUND = 9999
Option = TypeVar("Option", bound=StrEnum)


class IgnoredError(CheneyError):
    """A press did nothing. A program is told so; a page has no need to be."""


def event_of(
    command: Mapping[str, Any], round: Round, lock_first: bool = False
) -> on.Event | FirstCard:
    """The event that a command stands for. Raises a `CheneyError` if it makes no sense."""
    match command:
        case {"do": "advance"}:
            return on.Signalled(lock_first=lock_first)
        case {"do": "lock"}:
            return on.Locked()
        case {"do": on.Out.BEST | on.Out.OTHER_END as out, "value": None | str() as named}:
            return on.OutTaken(on.Out(out), plain(parse_card(named)) if named else None)
        case {"do": "name", "value": str(card)}:
            return on.CardNamed(plain(parse_card(card)))
        case {"do": "again"}:
            return on.Missed()
        case {"do": "explain"}:
            return on.Explained()
        case {"do": "back"}:
            return on.Undone()
        case {"do": "next"}:
            return on.NextRound()
        case {"do": "restart"}:
            return on.Restarted()
        case {"do": "vouch"}:
            return on.Vouched()
        case {"do": "act", "value": str(name)}:
            return on.Recast(_one_of(Act, name), round.intake)
        case {"do": "intake", "value": str(name)}:
            return on.Recast(round.act, _one_of(on.Intake, name))
        case {"do": "number", "value": number}:
            if type(number) is not int or not 1 <= number <= _LAST_ROUND:
                raise CheneyError(f"Give a round number from 1 to {_LAST_ROUND}.")
            return on.Renumbered(number)
        case {"do": "signal", "value": str(signal)}:
            return on.ExtraSignal(signal)
        case {"do": "choose", "value": str(card)}:
            return on.CardChosen(parse_card(card))
        case {"do": "fold", "value": str(choice)}:
            return on.FoldChosen(choice)
        case {"do": "first", "value": str(card)}:
            return FirstCard(_as_read(_entries(card)[0], round))
        case {"do": "enter", "card": str(card)}:
            return on.Entered(_entries(card)[0])
        case {"do": "lay", "value": str(row)}:
            return on.RowEntered(_entries(row))
        case {"do": "correct", "index": int(index), "was": was, "card": str(card)}:
            shown = [seen.card and str(seen.card) for seen in round.cards.seen]
            if index < 0 or shown[index : index + 1] != [was]:
                raise CheneyError("The cards have changed meanwhile. Look again.")
            return on.Corrected(index, _entries(card)[0])
    raise CheneyError("That cannot be done now. Reload the page if it happens again.")


def _one_of(options: type[Option], name: str) -> Option:
    try:
        return options(name)
    except ValueError:
        raise CheneyError(f"Choose one of {', '.join(options)}.") from None


def _entries(text: str) -> tuple[Entry, ...]:
    slots = parse_slots(text)
    if not slots:
        raise CheneyError("Name a card, such as 9S.")
    return tuple(plain(slot) for slot in slots)


def _as_read(card: Entry, round: Round) -> Entry:
    """What the camera calls a card on the table, which the performer may have corrected."""
    if isinstance(cards := round.cards, OnTable):
        for read, corrected in zip(cards.read.sightings, cards.table.sightings, strict=True):
            if corrected.card == card and read.card:
                return read.card
    return card
