"""Whatever is tapped, lost or restarted, a deal is stored once, with its hints, for its dealer."""

from dataclasses import dataclass
from random import Random

import pytest

from cheney.storage.history import Role
from cheney.storage.learners import GUEST, add_learner, learner_named
from cheney.tricks.cards import DECK
from cheney.tricks.five_card.variants import CLASSIC
from cheney.tricks.notation import spell
from tests.app.rehearse.scenes import BARE, Scene
from tests.builders import good_grid, grid, row, scattered

ROLES = [Role.ASSISTANT, Role.MAGICIAN, Role.FOLDING]


@dataclass
class Play:
    """One deal as the test made it, and what the page has shown of it."""

    tables: list
    """How its cards will lie, in turn."""
    role: Role
    hidden: str = ""
    correct: bool = True
    dealer: object = None
    hints: int = 0
    stored: int = 0
    disturbed: bool = False


class Evening:
    """Learners who deal, tap, lose the camera and restart at random."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.named = [learner_named(None), add_learner("Anna"), add_learner("Ben")]
        self.histories = [learner.history() for learner in self.named]
        self.counts = [0] * len(self.named)
        self.scene, self.table, self.hand = Scene(), BARE, None
        self.play, self.finished = Play([], Role.ASSISTANT), []

    def deal(self):
        random, role = self.random, self.random.choice(ROLES)
        self.finished.append(self.play)
        self.scene.lay(BARE)
        if role is Role.FOLDING:
            table = grid(good_grid(seed=len(self.finished)))
            self.play = Play([table, table], role)
        else:
            if self.hand is None or random.random() < 0.7:
                self.hand = random.sample([c for c in DECK if c not in (self.hand or ())], 5)
            layout, correct = CLASSIC.hide(self.hand), random.random() < 0.5
            right = list(layout.row)
            laid = right if correct else [*right[:2], right[3], right[2]]
            tables = [scattered(spell([layout.hidden, *laid[::-1]])), row(spell(laid))]
            tables += random.choice([[], [row(spell([*laid, layout.hidden]))], [row(spell(right))]])
            self.play = Play(tables, role, str(layout.hidden), correct)
        self.scene.do("setup", role=role, real=True)
        self.go_on()

    def go_on(self):
        if not self.play.tables:
            self.deal()
            return
        self.table = self.play.tables.pop(0)
        self.wait()
        if self.play.role is Role.MAGICIAN:
            self.answer()

    def wait(self):
        self.scene.lay(self.table, self.random.randint(3, 6))

    def answer(self):
        if (state := self.scene.state)["question"] and state["setup"]["role"] == Role.MAGICIAN:
            self.watch()
            self.scene.name(self.play.hidden or "2C")

    def hint(self):
        if self.scene.state["setup"]["real"]:
            self.play.hints = max(self.play.hints, len(self.scene.do("hint")["hints"]))

    def tap_the_same_role(self):
        self.scene.do("setup", **self.scene.state["setup"])

    def switch_role(self):
        self.play.disturbed = True
        self.scene.do("setup", role=self.random.choice(ROLES), real=self.random.random() < 0.7)

    def try_one_by_one(self):
        self.play.disturbed = True
        for handling in ("in-turn", "table"):
            self.scene.do("handling", handling=handling)
            self.wait()
            self.answer()
            self.watch()

    def switch_learner(self):
        self.play.disturbed |= self.play.role is Role.MAGICIAN
        self.scene.choose(self.random.choice([*self.named, GUEST]))

    def lose_camera(self):
        self.scene.lose_camera()
        self.wait()

    def restart(self):
        self.play.disturbed = True
        learner = self.random.choice([self.scene.desk.learner, *self.named])
        self.scene = Scene(self.random.choice([self.play.role, *ROLES]), learner=learner)
        self.wait()

    def watch(self):
        """Note whose deal it is, and check any round that has been stored."""
        play, scene = self.play, self.scene
        if scene.state["setup"]["real"] and (scene.state["question"] or scene.state["grade"]):
            play.dealer = play.dealer or (scene.state["question"] and scene.desk.learner)
        for at, (learner, history) in enumerate(zip(self.named, self.histories, strict=True)):
            for stored in history.latest(3):
                if stored["id"] > self.counts[at]:
                    play.stored += 1
                    assert play.stored == 1
                    assert learner == (play.dealer or scene.desk.learner)
                    assert stored["hints"] == play.hints
                    if stored["role"] == Role.ASSISTANT:
                        assert stored["seconds"] is None or stored["seconds"] >= 1
                        assert play.disturbed or stored["correct"] == play.correct
                    self.counts[at] = stored["id"]


@pytest.mark.parametrize("seed", range(8))
def test_a_deal_is_stored_once_with_its_hints_for_its_dealer(seed):
    evening = Evening(seed)
    events = [evening.wait, evening.hint, evening.tap_the_same_role, evening.switch_role]
    events += [evening.switch_learner, evening.lose_camera, evening.restart, evening.answer]
    events += [evening.try_one_by_one]
    for _ in range(150):
        evening.random.choice(events + [evening.go_on] * 5)()
        evening.watch()
    undisturbed = [
        play
        for play in evening.finished
        if play.dealer in evening.named and play.role is Role.ASSISTANT and not play.disturbed
    ]
    assert all(play.stored == 1 for play in undisturbed)
    assert sum(play.stored for play in evening.finished) >= 5
