"""A desk under a pipeline whose tables and clock the test supplies."""

import json

from cheney.camera.live import Driver
from cheney.pipeline import Handling, Pipeline, Seating, SeatSource
from cheney.rehearse.desk import Desk
from cheney.rehearse.sitting import Sitting
from cheney.rehearse.state import Setup
from cheney.round import Round
from cheney.storage.history import Role
from cheney.storage.learners import learner_named
from cheney.tricks.five_card.variants import CLASSIC
from cheney.vision.table import Table

HAND, RIGHT, WRONG = "9S AH 3S 7C KD", "3S KD 7C AH", "3S 7C KD AH"
BARE = Table()


class Scene:
    """One run of the program. Making another is a restart."""

    def __init__(
        self,
        role=Role.ASSISTANT,
        trick=CLASSIC,
        seat=SeatSource.GIVEN,
        handling=Handling.TABLE,
        learner=None,
        **setup,
    ):
        learner = learner or learner_named(None)
        self.history, self.now, self.states = learner.history(), 0.0, []
        self.sitting = Sitting(self.history, trick, "rank-first", clock=lambda: self.now)
        self.camera = Driver(Pipeline(None, Round(trick), Seating(source=seat), handling))
        self.desk = Desk(self.sitting, Setup(role, real=True, **setup), self.camera, learner)
        self.camera.subscribe(self.desk.hear)
        self.desk.publish_to(lambda state: self.states.append(json.loads(json.dumps(state))))

    @property
    def state(self):
        return self.states[-1]

    def lay(self, table, seconds=3, covered=False):
        """Let a table lie, with a reading each second. Gives the page's state."""
        for _ in range(seconds):
            self.desk.hear(self.camera.pipeline.settle(table, self.now, covered))
            self.now += 1
        return self.state

    def lose_camera(self):
        self.desk.hear(self.camera.pipeline.lose("The picture has stopped."))
        self.now += 1

    def do(self, name, **fields):
        self.desk.obey({"do": name, **fields})
        return self.state

    def choose(self, learner):
        self.desk.hand_over(learner)
        return self.state

    def name(self, card):
        return self.do("answer", question=self.state["question"]["id"], text=card)

    @property
    def grades(self):
        return [(one["fault"], one["seconds"]) for one in reversed(self.history.latest(99))]
