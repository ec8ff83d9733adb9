"""Who is in the class: letting pupils in, knowing them by their passes, and sending them out."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count

from cheney.rehearse.desk import Desk
from cheney.rehearse.routes import desk_channel
from cheney.rehearse.sitting import Sitting
from cheney.rehearse.state import Setup
from cheney.storage.learners import (
    GUEST,
    Learner,
    add_learner,
    all_learners,
    find_learner,
    pair_phone,
    tidy_name,
)
from cheney.storage.pairing import new_token, pass_digest
from cheney.tricks.errors import CheneyError
from cheney.web.keys import Key

MOST_PUPILS = 100
SHOWN_SECONDS = 4.0
"""A waiting phone asks every second. After this long a silence, the board leaves it out."""
_KEPT_SECONDS = 300.0
_NO_PUPIL = "This is no pupil's address. Scan the class's code again."
_SENT_OUT = "The teacher has sent you out of the class."
_LEFT = "You have left the class."
_ENDED = "The teacher has ended the class."
_REMOVED = "The teacher has removed this name from the class."
_REPLACED = "The teacher has let another phone in under your name. If that is wrong, tell them."


class ClassError(CheneyError):
    """A pupil cannot join, or is no longer in the class."""


class Pupil:
    """One pupil's desk, and the channel to their phone."""

    def __init__(self, learner: Learner, sitting: Sitting) -> None:
        self.id = secrets.token_hex(4)
        """How the teacher's page names the pupil. It opens nothing."""
        self.desk = Desk(sitting, Setup(), learner=learner)
        self.channel = desk_channel(self.desk, self.desk.obey)
        self.desk.publish_to(self.channel.publish)

    @property
    def learner(self) -> Learner:
        """Whose rounds these are. A guest has the name that the board shows."""
        return self.desk.learner


@dataclass(slots=True)
class JoinRequest:
    """A phone that asks for the page of a learner who exists already."""

    learner: Learner
    number: int
    """Shown on the phone and to the teacher, who can then see whose phone it is."""
    asked: float
    """When the phone last asked for the answer."""
    granted: bool = False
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
        # Each of these four is keyed by the digest of a pass.
        self._passes = {one.phone: one for one in all_learners()[1:] if one.phone}
        self._seated: dict[str, Pupil] = {}
        self._requests: dict[str, JoinRequest] = {}
        self._why_ended: dict[str, str] = {}

    @property
    def seated(self) -> list[Pupil]:
        """The pupils who have come since cheney started."""
        return list(self._seated.values())

    @property
    def requests(self) -> list[JoinRequest]:
        """The requests that the teacher has yet to answer, from phones that are still waiting."""
        since = time.monotonic() - SHOWN_SECONDS
        requests = list(self._requests.values())
        return [request for request in requests if request.asked > since and not request.granted]

    def fits(self, token: str) -> bool:
        """Whether this is some pupil's pass."""
        return pass_digest(token) in self._passes

    def refusal(self, token: str) -> str | None:
        """Why this pass was ended, if that was during this run."""
        return self._why_ended.get(pass_digest(token))

    def holder(self, token: str) -> Pupil:
        """The pupil whose pass this is."""
        digest = pass_digest(token)
        if pupil := self._seated.get(digest):
            return pupil
        with self._lock:
            if (learner := self._passes.get(digest)) is None:
                raise ClassError(self.refusal(token) or _NO_PUPIL)
            if digest not in self._seated:
                self._seat(digest, self._pupil_for(learner))
            return self._seated[digest]

    def join(self, name: str, guest: bool, held: str = "") -> str:
        """Give a phone a pass. For a name that is taken, it works once the teacher agrees.

        A phone that `held` a pass as the same pupil keeps it. Any other place that it had as a
        guest, or was waiting for, is given up.
        """
        token, former = new_token(), pass_digest(held)
        digest = pass_digest(token)
        with self._lock:
            was, learner = self._passes.get(former), None if guest else find_learner(name)
            called = f"{tidy_name(name)} (guest)" if guest and name.strip() else None
            if was and guest and was.is_guest and called in (None, was.name):
                return held
            if was and learner and was.id == learner.id:
                return held
            self._forget_requests(lambda one: one.asked < time.monotonic() - _KEPT_SECONDS)
            self.withdraw(held)
            if len(self._seated) + len(self._requests) >= MOST_PUPILS:
                raise ClassError(f"The class is full, at {MOST_PUPILS}. Ask the teacher.")
            if guest:
                called = called or f"{GUEST.name} {next(self._guests)}"
                self._seat(digest, self._pupil_for(replace(GUEST, name=called)))
            elif learner is None:
                self._pair(digest, add_learner(name))
            elif learner.is_first:
                raise ClassError(f"{learner.name} is the teacher's name here. Choose another.")
            else:
                taken = {request.number for request in self._requests.values()}
                number = secrets.choice([one for one in range(100, 1000) if one not in taken])
                self._requests[digest] = JoinRequest(learner, number, time.monotonic())
            if was and was.is_guest:
                self._revoke([former], _LEFT)
        return token

    def poll(self, token: str) -> JoinRequest | Pupil:
        """The request with which a pass still waits, or else its pupil.

        A granted request takes effect only here, so one whose phone has gone displaces nobody.
        """
        digest = pass_digest(token)
        with self._lock:
            if request := self._requests.get(digest):
                request.asked = time.monotonic()
                if not request.granted:
                    return request
                self._pair(digest, request.learner)
                del self._requests[digest]
            if digest not in self._passes:
                raise ClassError("The teacher did not let this phone in. Try another name.")
            return self.holder(token)

    def withdraw(self, token: str) -> None:
        """Drop the request with which this pass is waiting, if it is."""
        with self._lock:
            self._requests.pop(pass_digest(token), None)

    def answer(self, request_id: str, let_in: bool) -> None:
        """Let a waiting phone in, in place of the learner's former phone, or turn it away."""
        with self._lock:
            for request in self._requests.values():
                request.granted |= let_in and request.id == request_id
            self._forget_requests(lambda request: not let_in and request.id == request_id)

    def send_out(self, pupil_id: str) -> None:
        """End one pupil's pass. A named pupil's history is kept."""
        with self._lock:
            digests = [digest for digest, one in self._seated.items() if one.id == pupil_id]
            self._revoke(digests, _SENT_OUT)

    def leave(self, token: str) -> None:
        """End a pass at its holder's wish."""
        with self._lock:
            self._revoke(list(self._passes.keys() & {pass_digest(token)}), _LEFT)

    def forget(self, learner: Learner) -> None:
        """End whatever pass a named learner has, or is waiting with."""
        with self._lock:
            self._forget_requests(lambda request: request.learner.id == learner.id)
            self._revoke(self._passes_of(learner), _REMOVED)

    def end(self) -> None:
        """End every pass, those of earlier days too."""
        with self._lock:
            self._requests.clear()
            self._revoke(list(self._passes), _ENDED)

    def follow_names(self) -> None:
        """Take up the learners' stored names, which a page or a terminal may have changed."""
        with self._lock:
            stored = {learner.id: learner for learner in all_learners()}
            for request in self._requests.values():
                request.learner = stored.get(request.learner.id, request.learner)
            for digest, learner in self._passes.items():
                self._passes[digest] = now = stored.get(learner.id, learner)
                if (pupil := self._seated.get(digest)) and pupil.learner.name != now.name:
                    pupil.desk.hand_over(now)

    def _pupil_for(self, learner: Learner) -> Pupil:
        return Pupil(learner, self._sit(learner))

    def _passes_of(self, learner: Learner) -> list[str]:
        return [digest for digest, one in self._passes.items() if one.id == learner.id]

    def _forget_requests(self, unwanted: Callable[[JoinRequest], bool]) -> None:
        self._requests = {key: one for key, one in self._requests.items() if not unwanted(one)}

    def _pair(self, digest: str, learner: Learner) -> None:
        pupil = self._pupil_for(learner)
        self._revoke(self._passes_of(learner), _REPLACED)
        pair_phone(learner, digest)
        self._seat(digest, pupil)

    def _seat(self, digest: str, pupil: Pupil) -> None:
        self._seated[digest], self._passes[digest] = pupil, pupil.learner

    def _revoke(self, digests: list[str], why: str) -> None:
        self._why_ended |= dict.fromkeys(digests, why)
        learners = [self._passes.pop(digest) for digest in digests]
        for digest in digests:
            self._seated.pop(digest, None)
        if digests:
            self._on_leave()
        for learner in learners:
            if not learner.is_guest:
                pair_phone(learner, None)
