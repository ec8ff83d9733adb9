"""A camera assistant for card magicians. The names in `__all__` are the whole public API."""

from cheney.api.frames import Watcher, draw_overlay, read_frame, read_picture, watch
from cheney.api.result import FrameResult
from cheney.api.typed import (
    check,
    check_grid,
    explain_hide,
    explain_reveal,
    find_convention,
    fold,
    hide,
    parse_cards,
    reveal,
)
from cheney.tricks.cards import DOWN, Card, Joker, Rank, Suit
from cheney.tricks.errors import CheneyError, ImpossibleRowError
from cheney.tricks.finder.search import Finding
from cheney.tricks.five_card.convention import Convention
from cheney.tricks.folding.grid import Judgement
from cheney.tricks.folding.simulation import Simulation
from cheney.tricks.results import Fault, Layout, Reading, Verdict

__all__ = [
    "DOWN",
    "Card",
    "CheneyError",
    "Convention",
    "Fault",
    "Finding",
    "FrameResult",
    "ImpossibleRowError",
    "Joker",
    "Judgement",
    "Layout",
    "Rank",
    "Reading",
    "Simulation",
    "Suit",
    "Verdict",
    "Watcher",
    "check",
    "check_grid",
    "draw_overlay",
    "explain_hide",
    "explain_reveal",
    "find_convention",
    "fold",
    "hide",
    "parse_cards",
    "read_frame",
    "read_picture",
    "reveal",
    "watch",
]
