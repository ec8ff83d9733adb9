"""A learner's history: the rounds played, and the schedule of skills that follows from them."""

from cheney.storage.history.database import HistoryError
from cheney.storage.history.log import History, NoSuchRoundError
from cheney.storage.history.origins import Origins
from cheney.storage.history.rounds import Medium, PlayedRound, Role, Stored
from cheney.storage.history.schedule import rate_skills

__all__ = [
    "History",
    "HistoryError",
    "Medium",
    "NoSuchRoundError",
    "Origins",
    "PlayedRound",
    "Role",
    "Stored",
    "rate_skills",
]
