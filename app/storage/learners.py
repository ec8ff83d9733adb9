"""The named learners, each of whom has a history file of their own."""

import re
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from cheney.storage.history.database import Scratch
from cheney.storage.history.log import FIRST_FILE, History
from cheney.storage.home import changing_home, home
from cheney.storage.json_file import JsonFile
from cheney.tricks.errors import CheneyError

LONGEST_NAME = 40
MOST_LEARNERS = 1000
_FIRST_ID, _GUEST_ID = "first", "guest"
_ID = re.compile(rf"{_FIRST_ID}|[0-9a-f]{{16}}")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


class LearnerError(CheneyError):
    """A learner cannot be found, added or changed. Nothing stored was changed."""


@dataclass(frozen=True, slots=True)
class Learner:
    """Someone who rehearses."""

    name: str
    id: str
    """It names the history's file, so that a name may hold any character and may be changed."""
    phone: str | None = None
    """The digest of the pass with which a pupil's phone opens this learner's page."""

    @property
    def is_first(self) -> bool:
        """Whether this is the computer's own user, who rehearses when nobody is named."""
        return self.id == _FIRST_ID

    @property
    def is_guest(self) -> bool:
        """Whether nothing is stored of this learner."""
        return self.id == _GUEST_ID

    @property
    def path(self) -> Path:
        """Where a named learner's history is kept."""
        return home() / (FIRST_FILE if self.is_first else f"learners/{self.id}.sqlite3")

    def history(self) -> History:
        """Open the learner's history. A guest gets a new one, in memory, each time."""
        return History(Scratch() if self.is_guest else self.path)


GUEST = Learner("Guest", _GUEST_ID)
_FIRST = Learner("Me", _FIRST_ID)
_FILE = JsonFile("learners.json", 1, LearnerError, "Mend it, or restore a backup.")


def all_learners() -> list[Learner]:
    """Every named learner, the first one first."""
    match _FILE.read():
        case None:
            return [_FIRST]
        case {"learners": [{"id": "first"}, *_] as entries}:
            learners = [learner for entry in entries if (learner := _from_json(entry))]
            if len({learner.id for learner in learners}) == len(entries):
                return learners
    raise _FILE.damaged()


def find_learner(name: str) -> Learner | None:
    """The learner of this name, whatever its case and spacing."""
    return _among(all_learners(), name)


def learner_named(name: str | None) -> Learner:
    """The learner of this name, or with none the first. Raises if there is no such learner."""
    learners = all_learners()
    return learners[0] if name is None else _required(learners, name)


def add_learner(name: str) -> Learner:
    """Add a learner with an empty history."""
    learner = Learner(tidy_name(name), secrets.token_hex(8))
    with _editing() as learners:
        _require_free(learners, learner.name)
        if len(learners) >= MOST_LEARNERS:
            raise LearnerError(f"There are {MOST_LEARNERS} learners already. Remove some first.")
        learners.append(learner)
    return learner


def rename_learner(name: str, new_name: str) -> Learner:
    """Give a learner another name. The history stays theirs."""
    new_name = tidy_name(new_name)
    with _editing() as learners:
        learner = _required(learners, name)
        _require_free([other for other in learners if other != learner], new_name)
        learners[learners.index(learner)] = renamed = replace(learner, name=new_name)
    return renamed


def remove_learner(name: str) -> None:
    """Remove a learner, and delete their history."""
    with _editing() as learners:
        learner = _required(learners, name)
        if learner.is_first:
            raise LearnerError(f"{learner.name} is the first learner, who can only be renamed.")
        learners.remove(learner)
    learner.path.unlink(missing_ok=True)


def pair_phone(learner: Learner, phone: str | None) -> None:
    """Store the digest of the one pass that opens a pupil's page. None leaves no such pass."""
    with _editing() as learners:
        learners[:] = [
            replace(one, phone=phone) if one.id == learner.id else one for one in learners
        ]


def tidy_name(typed: str) -> str:
    """A name as it is stored and shown. Raises if it cannot be one."""
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if len(name) > LONGEST_NAME or _UNPRINTABLE.search(name) or not re.search(r"[^\W_]", name):
        raise LearnerError(
            f"A name has a letter or a digit, and at most {LONGEST_NAME} ordinary characters."
        )
    if _folded(name) == _folded(GUEST.name):
        raise LearnerError(f"{name} is kept for guests, who leave no trace. Choose another name.")
    return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold().replace("’", "'")


def _among(learners: list[Learner], name: str) -> Learner | None:
    return next((learner for learner in learners if _folded(learner.name) == _folded(name)), None)


def _required(learners: list[Learner], name: str) -> Learner:
    if learner := _among(learners, name):
        return learner
    raise LearnerError(f"There is no learner named {name!r}. See: cheney learners")


def _require_free(learners: list[Learner], name: str) -> None:
    if other := _among(learners, name):
        raise LearnerError(f"There is a learner named {other.name} already. Choose another name.")


def _from_json(entry: object) -> Learner | None:
    match entry:
        case {"name": str(name), "id": str(known_as), "phone": str() | None as phone}:
            sound = _ID.fullmatch(known_as) and not _UNPRINTABLE.search(name)
            return Learner(name, known_as, phone) if sound else None
    return None


@contextmanager
def _editing() -> Iterator[list[Learner]]:
    with changing_home():
        learners = all_learners()
        yield learners
        _FILE.write({"learners": [asdict(learner) for learner in learners]})
