"""A pipeline that is shown tables in place of frames."""

from cheney.pipeline import Milestone, Pipeline
from cheney.round import Round
from tests.builders import row

HAND, RIGHT, WRONG = "9S 7C 3S AH KD", "3S KD 7C AH", "3S 7C KD AH"
OTHER_HAND, OTHER_ROW = "JC 7D 10D KH QS", "7S QH 8C 3D"


class Player:
    def __init__(self, round=None, **options):
        self.pipeline = Pipeline(None, round or Round(), **options)
        self.time, self.happened, self.lines = 0.0, [], []

    def note(self, snapshot):
        self.snapshot = snapshot
        self.happened += snapshot.happened
        self.lines += [snapshot.line] if snapshot.line else []
        return snapshot

    def lay(self, *tables, seconds=3.0):
        """Leave each table, or row of words, lying for a while."""
        for table in tables:
            table = row(table) if isinstance(table, str) else table
            for time in (self.time, self.time + seconds):
                self.note(self.pipeline.settle(table, time))
            self.time += seconds
        return self.snapshot

    def deal(self, words):
        """Lay cards side by side, one every half second."""
        cards = words.split()
        return self.lay(*(" ".join(cards[:n]) for n in range(1, len(cards) + 1)), seconds=0.5)

    def show(self, words):
        """Hold cards up one at a time."""
        return self.lay(*(table for card in words.split() for table in (card, "")), seconds=0.5)

    def send(self, command):
        return self.note(self.pipeline.send(command))

    def lose(self):
        return self.note(self.pipeline.lose("The picture is lost."))

    def rounds(self):
        """End the source, and give every deal that counts."""
        self.note(self.pipeline.finish())
        return [deal for step, deal in self.happened if step is Milestone.ENDED and deal.counts]
