"""The round engine. Pictures, videos, the show and rehearsal are all views of a `Round`."""

from cheney.round.deciding import Act, answer
from cheney.round.engine import Round
from cheney.round.events import Handling
from cheney.round.outcomes import Answer, Assist, Check, Declined, Folding, Outcome, Reveal
from cheney.round.refusals import Refusal
from cheney.round.typed import table_of

__all__ = [
    "Act",
    "Answer",
    "Assist",
    "Check",
    "Declined",
    "Folding",
    "Handling",
    "Outcome",
    "Refusal",
    "Reveal",
    "Round",
    "answer",
    "table_of",
]
