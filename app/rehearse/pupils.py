"""Who is in the class: letting pupils in, knowing them by their passes, and sending them out."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from cheney.rehearse.desk import Desk, Setup
from cheney.rehearse.routes import desk_channel
from cheney.rehearse.sitting import Sitting
from cheney.storage.learners import (
    GUEST,
    Learner,
    add_learner,
    all_learners,
    find_learner,
    pair_phone,
    pass_digest,
    tidy_name,
)
from cheney.storage.pairing import new_token
from cheney.tricks.errors import CheneyError
from cheney.web.keys import Key

MOST_PUPILS = 100


class ClassError(CheneyError):
    """A pupil cannot join, or is no longer in the class."""


class Pupil:
    """One pupil's desk, and the line to their phone."""

    def __init__(self, learner: Learner, name: str, sitting: Sitting) -> None:
        self.learner, self.name = learner, name
        self.id = secrets.token_hex(4)
        """How the teacher's page names the pupil. It opens nothing."""
        self.desk = Desk(sitting, Setup())
        self.channel = desk_channel(self.desk, self.desk.obey)
        pupil = {"name": name, "guest": learner.is_guest}
        self.desk.publish_to(lambda state: self.channel.publish(state | {"pupil": pupil}))


@dataclass(frozen=True, slots=True)
class Knock:
    """A phone that asks for the page of a learner who exists already."""

    learner: Learner
    number: int
    """Shown on the phone and to the teacher, who can then see whose phone it is."""
    id: str = field(default_factory=lambda: secrets.token_hex(4))


class Pupils(Key):
    """The class, and the key that any pupil's pass fits. Any thread may use it.

    A pass alone says whose page is opened, so no address can name another pupil. A named
    pupil's pass is stored as a digest, and outlasts a restart.
    """

    def __init__(self, sit: Callable[[Learner], Sitting], on_leave: Callable[[], None]) -> None:
        super().__init__()
        self._sit, self._on_leave = sit, on_leave
        self._lock = threading.RLock()
        self._guests = count(1)
        # Each of these three is keyed by the digest of a pass.
        self._passes = {one.phone: one for one in all_learners()[1:] if one.phone}
        self._seated: dict[str, Pupil] = {}
        self._knocks: dict[str, Knock] = {}

    @property
    def seated(self) -> list[Pupil]:
        """The pupils who have come since cheney started."""
        return list(self._seated.values())

    @property
    def knocks(self) -> list[Knock]:
        """The phones that wait for the teacher."""
        return list(self._knocks.values())

    def fits(self, token: str) -> bool:
        """Whether this is some pupil's pass."""
        return pass_digest(token) in self._passes

    def knock_of(self, token: str) -> Knock | None:
        """The request with which this pass is waiting, if it is."""
        return self._knocks.get(pass_digest(token))

    def holder(self, token: str) -> Pupil:
        """The pupil whose pass this is."""
        digest = pass_digest(token)
        if pupil := self._seated.get(digest):
            return pupil
        with self._lock:
            if (learner := self._passes.get(digest)) is None:
                raise ClassError("This is no pupil's address. Scan the class's code again.")
            if digest not in self._seated:
                self._seated[digest] = Pupil(learner, learner.name, self._sit(learner))
            return self._seated[digest]

    def join(self, name: str, guest: bool) -> str:
        """Give a phone a pass. For a name that is taken, it works once the teacher agrees."""
        token = new_token()
        digest = pass_digest(token)
        with self._lock:
            if len(self._seated) + len(self._knocks) >= MOST_PUPILS:
                raise ClassError(f"The class is full, at {MOST_PUPILS}. Ask the teacher.")
            if guest:
                called = f"{tidy_name(name)} (guest)" if name.strip() else None
                called = called or f"{GUEST.name} {next(self._guests)}"
                self._seat(digest, Pupil(GUEST, called, self._sit(GUEST)))
            elif (learner := find_learner(name)) is None:
                self._pair(digest, add_learner(name))
            elif learner.is_first:
                raise ClassError(f"{learner.name} is the teacher's name here. Choose another.")
            else:
                taken = {knock.number for knock in self.knocks}
                number = secrets.choice([one for one in range(100, 1000) if one not in taken])
                self._knocks[digest] = Knock(learner, number)
        return token

    def answer_knock(self, knock_id: str, let_in: bool) -> None:
        """Let a waiting phone in, in place of the learner's former phone, or turn it away."""
        with self._lock:
            for digest, knock in list(self._knocks.items()):
                if knock.id == knock_id:
                    if let_in:
                        self._pair(digest, knock.learner)
                    del self._knocks[digest]

    def send_out(self, pupil_id: str) -> None:
        """End one pupil's pass. A named pupil's history is kept."""
        with self._lock:
            self._revoke([digest for digest, one in self._seated.items() if one.id == pupil_id])

    def forget(self, learner: Learner) -> None:
        """End whatever pass a named learner has, or is waiting with."""
        with self._lock:
            for knock in self.knocks:
                if knock.learner.id == learner.id:
                    self.answer_knock(knock.id, let_in=False)
            self._revoke(self._passes_of(learner))

    def end(self) -> None:
        """End every pass, those of earlier days too."""
        with self._lock:
            self._knocks.clear()
            self._revoke(list(self._passes))

    def _passes_of(self, learner: Learner) -> list[str]:
        return [digest for digest, one in self._passes.items() if one.id == learner.id]

    def _pair(self, digest: str, learner: Learner) -> None:
        pupil = Pupil(learner, learner.name, self._sit(learner))
        self._revoke(self._passes_of(learner))
        pair_phone(learner, digest)
        self._seat(digest, pupil)

    def _seat(self, digest: str, pupil: Pupil) -> None:
        self._seated[digest], self._passes[digest] = pupil, pupil.learner

    def _revoke(self, digests: list[str]) -> None:
        learners = [self._passes.pop(digest) for digest in digests]
        for digest in digests:
            self._seated.pop(digest, None)
        if digests:
            self._on_leave()
        for learner in learners:
            if not learner.is_guest:
                pair_phone(learner, None)
