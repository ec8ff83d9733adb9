"""The deal that lay on the table in rehearsal, kept so that a restart cannot count it again."""

from contextlib import suppress
from dataclasses import asdict, dataclass

from cheney.storage.json_file import JsonFile
from cheney.tricks.errors import CheneyError

_FILE = JsonFile("last-deal.json", 1)


@dataclass(frozen=True, slots=True)
class LastDeal:
    """What had been done with some cards."""

    cards: list[str]
    learner: str | None
    """The id of the learner who may go on with them. None once they are graded, or a guest's."""
    hints: int


def load_last_deal() -> LastDeal | None:
    """The deal that was last saved. The file only guards the history, so a bad one is ignored."""
    with suppress(CheneyError, OSError):
        match _FILE.read():
            case {
                "cards": list(cards),
                "learner": str() | None as learner,
                "hints": int(hints),
            } if 0 <= hints < 100:
                return LastDeal([str(card) for card in cards], learner, hints)
    return None


def save_last_deal(deal: LastDeal) -> None:
    """Replace the saved deal."""
    _FILE.write(asdict(deal))
