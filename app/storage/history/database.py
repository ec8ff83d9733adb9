"""Opening a history's SQLite database, without ever harming its file."""

import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cheney.storage.history.schema import (
    APPLICATION,
    OPTIONAL_TABLES,
    TABLES,
    VERSION,
    first_bad_cell,
)
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.inputs import require_file

_LOCK_TIMEOUT_SECONDS = 60.0
_LARGEST_FILE = 1000  # megabytes: over three million rounds


class HistoryError(CheneyError):
    """The history cannot be read or written. The file is left as it was."""


class Scratch:
    """A history's database in memory, of which nothing reaches the disk. Threads may share it."""

    path = None

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._memory = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        weakref.finalize(self, self._memory.close)
        for statement in ("PRAGMA temp_store = MEMORY", *TABLES, *OPTIONAL_TABLES):
            self._memory.execute(statement)

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """A transaction, which is undone if the block raises."""
        with self._lock, self._memory:
            self._memory.execute("BEGIN")
            yield self._memory


class Database:
    """A checked history file. Each transaction has its own connection, so threads may share it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if path.exists():
            require_file(path, _LARGEST_FILE)
        with self._connect() as connection:
            connection.execute("BEGIN")
            if self._is_ready(connection):
                if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise self._damaged()
                self._check_cells(connection)
                return
        with self._connect() as connection:
            connection.execute("BEGIN IMMEDIATE")
            if not self._is_ready(connection):  # another process may have come first
                for statement in TABLES:
                    connection.execute(statement)

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """A transaction, which is on the disk when the block ends. It waits for other writers."""
        with self._connect() as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if not self._is_ready(connection):
                raise HistoryError(f"The history {self.path} was removed. Start cheney again.")
            for statement in OPTIONAL_TABLES if write else ():
                connection.execute(statement)
            try:
                yield connection
            except (TypeError, ValueError, ArithmeticError, AssertionError):
                self._check_cells(connection)  # the file may have been edited since it was opened
                raise

    def _check_cells(self, connection: sqlite3.Connection) -> None:
        if place := first_bad_cell(connection):
            raise HistoryError(
                f"The history {self.path} is damaged: {place}, holds an impossible value. Mend "
                "it, restore a backup, or move the file away. The file was not changed."
            )

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._unusable(error.strerror) from error
        try:
            connection = sqlite3.connect(self.path, _LOCK_TIMEOUT_SECONDS, isolation_level=None)
            with closing(connection), connection:
                yield connection
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith("SQLITE_BUSY"):
                raise HistoryError(
                    f"The history {self.path} is locked. Close the program that has it open."
                ) from error
            if name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_IO")):
                raise self._unusable(str(error)) from error
            raise self._damaged() from error

    def _is_ready(self, connection: sqlite3.Connection) -> bool:
        """False for an empty file, true for a history of this version, an error otherwise."""
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise HistoryError(
                f"The history {self.path} was written by a newer cheney (version {version} of the "
                f"format; this one reads {VERSION}). Upgrade cheney. The file was not changed."
            )
        if (application, version) == (APPLICATION, VERSION):
            return True
        if application or version or connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise self._damaged()
        return False

    def _damaged(self) -> HistoryError:
        return HistoryError(
            f"The history {self.path} is damaged, or is not cheney's. Restore a backup, or move "
            "it away to start afresh. The file was not changed."
        )

    def _unusable(self, cause: str | None) -> HistoryError:
        return HistoryError(
            f"The history {self.path} cannot be used ({cause}). Check its permissions and the "
            "free space, or set CHENEY_HOME to another folder."
        )
