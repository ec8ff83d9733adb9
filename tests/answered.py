"""Getting past the questions of a first visit."""

from cheney.round import Act
from cheney.storage.conventions import choose_default
from cheney.storage.staging import choose_routine


def answered(convention="rank-first", routine="magician"):
    """Store the answers in this test's home."""
    choose_default(convention)
    choose_routine(Act(routine))
