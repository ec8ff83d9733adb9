"""From a table to an answer or a reason. Pictures, videos and the live show all come here."""

from cheney.acts.deciding import Act, answer
from cheney.acts.outcomes import Answer, Assist, Check, Declined, Folding, Outcome, Reveal
from cheney.acts.performance import Performance
from cheney.acts.typed import table_of

__all__ = [
    "Act",
    "Answer",
    "Assist",
    "Check",
    "Declined",
    "Folding",
    "Outcome",
    "Performance",
    "Reveal",
    "answer",
    "table_of",
]
