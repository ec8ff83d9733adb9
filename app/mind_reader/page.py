"""Writing the mind reader's page. Its script holds no rule: it looks up the engine's tables."""

from pathlib import Path

from cheney.round.patter import MIND_READING, Pace
from cheney.storage.conventions import usable_conventions
from cheney.tricks.cards import DECK
from cheney.tricks.five_card.convention import Convention
from cheney.tricks.results import Json
from cheney.web.questions import offered_conventions
from cheney.web.templates import render


def mind_reader(convention: Convention | None) -> str:
    """One HTML page that loads nothing else. With no convention, it asks for one when opened."""
    conventions = {"": convention} if convention else usable_conventions()
    data = {
        "tables": {name: _tables(one) for name, one in conventions.items()},
        "offered": None if convention else offered_conventions(),
        "reveals": {
            str(card): {"title": f"The {card.words}", "beats": Pace.STEADY.beats([card])}
            for card in DECK
        },
        "seconds": Pace.STEADY.seconds,
        "stall": MIND_READING["stalling"][0],
    }
    return render(Path(__file__).with_name("reader.html"), data=data)


def _tables(convention: Convention) -> Json:
    rounds = len(convention.base) if isinstance(convention.base, tuple) else 1
    # One card each whose rank leaves 0, 1, 2 and 3 after fours stands for any such row.
    remainders = [[DECK[rank - 1]] for rank in (4, 1, 2, 3)]
    cards = {
        str(card): {
            "value": card.rank,
            "place": convention.ranking[card.number],
            "reaches": {
                pattern: str(convention.count_from(card, distance))
                for distance, pattern in enumerate(convention.table, 1)
            },
        }
        for card in DECK
    }
    return {
        "cards": cards,
        "slots": [[convention.base_slot(row, n + 1) for row in remainders] for n in range(rounds)],
        "rotates": convention.rotates,
    }
