"""Adding to a history, striking rounds out of it, and reading it."""

import csv
import sqlite3
from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import TextIO

from fsrs import Rating

from cheney.storage.history.database import Database, Scratch
from cheney.storage.history.origins import Origins
from cheney.storage.history.rounds import PlayedRound, Role, Stored
from cheney.storage.history.schedule import Memory, review
from cheney.storage.home import home
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.skills import Skill

FIRST_FILE = "history.sqlite3"

_FIELDS = tuple(field.name for field in fields(PlayedRound))
_EXPORTED = ("id", *_FIELDS, "struck")
_SELECT = f"SELECT {', '.join(_EXPORTED)} FROM rounds"
_MEMORY = ", ".join(Memory._fields)
_EXPORT_BATCH = 2000

_Reviews = Mapping[str, tuple[int, float]]
"""One round's reviews: for each skill, its rating and its time."""


class NoSuchRoundError(CheneyError):
    """A round that is not in the history."""


class History:
    """One learner's history, by default the first's. Threads and processes may use it at once."""

    def __init__(self, place: Path | Scratch | None = None) -> None:
        self.database = (
            place if isinstance(place, Scratch) else Database(place or home() / FIRST_FILE)
        )

    def add(self, played: PlayedRound, ratings: Mapping[Skill, Rating]) -> int:
        """Store a round and how each of its skills went. Returns the round's number."""
        with self.database.transaction(write=True) as connection:
            return _insert(connection, played, ratings)

    def add_once(
        self, origins: Origins, played: PlayedRound, ratings: Mapping[Skill, Rating]
    ) -> tuple[int, Stored]:
        """Store a recording's next round. Returns its number, and what was done with it."""
        origin = origins.of(played)
        with self.database.transaction(write=True) as connection:
            row = connection.execute(
                f"{_SELECT} JOIN origins ON round = id WHERE origin = ?", (origin,)
            ).fetchone()
            if row is None:
                number = _insert(connection, played, ratings)
                connection.execute("REPLACE INTO origins VALUES (?, ?)", (origin, number))
                return number, Stored.ADDED
            known = dict(zip(_EXPORTED, row, strict=True))
            if (stored := _compare(known, played)) is Stored.REGRADED:
                _write(connection, known["id"], played, ratings)
            return known["id"], stored

    def regrade(self, number: int, answer: str, fault: str | None) -> None:
        """Replace the grade of a round that went on after it was stored, and rates no skill."""
        with self.database.transaction(write=True) as connection:
            connection.execute(
                "UPDATE rounds SET answer = ?, correct = ?, fault = ? WHERE id = ?",
                (answer, fault is None, fault, number),
            )

    def strike(self, number: int) -> None:
        """Strike out a round: it stays in the export, but counts for nothing else."""
        with self.database.transaction(write=True) as connection:
            if _mark_struck(connection, number, True):
                connection.executemany(
                    "REPLACE INTO struck_reviews VALUES (?, ?, ?, ?)",
                    [
                        (skill, number, *rated)
                        for skill, rated in _replace_reviews(connection, number, {}).items()
                    ],
                )

    def restore(self, number: int) -> None:
        """Let a round that was struck out count again, in the schedule too."""
        with self.database.transaction(write=True) as connection:
            if _mark_struck(connection, number, False):
                kept = connection.execute(
                    "SELECT skill, rating, reviewed FROM struck_reviews WHERE round = ?", (number,)
                )
                _replace_reviews(connection, number, {skill: (r, when) for skill, r, when in kept})
                connection.execute("DELETE FROM struck_reviews WHERE round = ?", (number,))

    def struck(self) -> set[int]:
        """The numbers of the rounds that are struck out."""
        with self.database.transaction() as connection:
            return {row[0] for row in connection.execute("SELECT id FROM rounds WHERE struck")}

    def memories(self) -> dict[Skill, Memory]:
        """Where each skill that was ever practised stands."""
        with self.database.transaction() as connection:
            return {skill: memory for skill in Skill if (memory := _memory(connection, skill))}

    def latest(self, count: int) -> list[dict[str, object]]:
        """The last rounds, the newest first, with the fields of the export."""
        with self.database.transaction() as connection:
            rows = connection.execute(f"{_SELECT} ORDER BY id DESC LIMIT ?", (count,))
            return [dict(zip(_EXPORTED, row, strict=True)) for row in rows]

    def export(self, file: TextIO) -> None:
        """Write every round as CSV. The history is not kept locked while a slow reader reads."""
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(_EXPORTED)
        last = 0
        while True:
            with self.database.transaction() as connection:
                rows = connection.execute(
                    f"{_SELECT} WHERE id > ? ORDER BY id LIMIT ?",
                    (last, _EXPORT_BATCH),
                ).fetchall()
            if not rows:
                return
            writer.writerows([_inert(cell) for cell in row] for row in rows)
            last = rows[-1][0]


def _compare(known: Mapping[str, object], played: PlayedRound) -> Stored:
    """What to do when a recording's round is graded a second time.

    A row that is read differently, as from the right seat, replaces the first reading. Changing
    the rules does not regrade what was played under the old ones, unless it was struck out.
    A magician's first answer stands, since they now know the card.
    """
    if (known["variant"], known["convention"]) != (played.variant, played.convention):
        replaces = known["struck"] and played.role is not Role.MAGICIAN
        return Stored.REGRADED if replaces else Stored.OTHER_RULES
    same = known["answer"] == played.answer and known["fault"] == played.fault
    return Stored.KNOWN if same or played.role is Role.MAGICIAN else Stored.REGRADED


def _memory(connection: sqlite3.Connection, skill: Skill) -> Memory | None:
    row = connection.execute(
        f"SELECT {_MEMORY} FROM reviews WHERE skill = ? ORDER BY round DESC LIMIT 1", (skill,)
    ).fetchone()
    return Memory(*row) if row else None


def _insert(
    connection: sqlite3.Connection, played: PlayedRound, ratings: Mapping[Skill, Rating]
) -> int:
    (number,) = connection.execute("SELECT coalesce(max(id), 0) + 1 FROM rounds").fetchone()
    _write(connection, number, played, ratings)
    return int(number)


def _write(
    connection: sqlite3.Connection,
    number: int,
    played: PlayedRound,
    ratings: Mapping[Skill, Rating],
) -> None:
    """Store a round under this number, in place of any that has it."""
    values = asdict(played) | {"id": number, "played": played.played.isoformat(timespec="seconds")}
    connection.execute(
        f"REPLACE INTO rounds (id, {', '.join(_FIELDS)}) VALUES (:id, :{', :'.join(_FIELDS)})",
        values,
    )
    connection.execute("DELETE FROM struck_reviews WHERE round = ?", (number,))
    when = played.played.timestamp()
    _replace_reviews(connection, number, {skill: (ratings[skill], when) for skill in ratings})


def _mark_struck(connection: sqlite3.Connection, number: int, struck: bool) -> bool:
    """Set a round's mark. Returns whether that changed it."""
    query = "SELECT struck FROM rounds WHERE id = ?"
    if not (0 < number < 2**63 and (row := connection.execute(query, (number,)).fetchone())):
        raise NoSuchRoundError(f"There is no round {number}. See `cheney stats --csv`.")
    connection.execute("UPDATE rounds SET struck = ? WHERE id = ?", (struck, number))
    return bool(row[0]) != struck


def _replace_reviews(connection: sqlite3.Connection, number: int, reviews: _Reviews) -> _Reviews:
    """Give a round other reviews, and work out the later memories again. Returns the former."""
    former = {}
    for skill in Skill:
        since = "FROM reviews WHERE skill = ? AND round >= ?"
        later = connection.execute(
            f"SELECT round, rating, reviewed {since} ORDER BY round", (skill, number)
        ).fetchall()
        if later and later[0][0] == number:
            former[skill.value] = later.pop(0)[1:]
        if skill in reviews:
            later.insert(0, (number, *reviews[skill]))
        elif skill not in former:
            continue
        connection.execute(f"DELETE {since}", (skill, number))
        memory = _memory(connection, skill)
        for other, rating, when in later:
            memory = review(memory, Rating(rating), when)
            connection.execute(
                "INSERT INTO reviews VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (skill, other, rating, *memory),
            )
    return former


def _inert(cell: object) -> object:
    """A cell that a spreadsheet will not take for a formula."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
