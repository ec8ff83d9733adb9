"""The folder that holds the user's settings, conventions, history and learned decks."""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO

from platformdirs import user_data_path

from cheney.vision.sources.inputs import FileError

_DRAFTS = f".{'[0-9a-f]' * 16}.part*"
_LOCK_TIMEOUT_SECONDS = 30
_RETRY_DELAYS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2)


def home() -> Path:
    """`CHENEY_HOME`, or else the platform's folder for a user's data. It may not exist yet."""
    if chosen := os.environ.get("CHENEY_HOME"):
        return Path(chosen).expanduser()
    return user_data_path("cheney", appauthor=False)


@contextmanager
def changing_home() -> Iterator[None]:
    """Keep other threads and processes waiting while a stored file is read and written again."""
    from filelock import FileLock, Timeout  # only now, so that typed commands start quickly

    home().mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(home() / ".lock", timeout=_LOCK_TIMEOUT_SECONDS):
            yield
    except Timeout:
        raise FileError(home(), "another cheney is saving here. Close it, and try again.") from None


def write_atomically(path: Path, content: str | bytes | Iterable[bytes]) -> None:
    """Write a file, and its folders, so that a crash leaves the old content or the new."""
    data = content.encode() if isinstance(content, str) else content
    with drafting(path) as draft, draft.open("wb") as file:
        file.writelines([data] if isinstance(data, bytes) else data)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A hidden file with the suffix of `path`. It replaces it if the block ends without error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with _claimed_draft(path) as (draft, held):
            yield draft
            held.close()  # Windows renames no open file
            put_in_place(path, draft)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """A hidden folder that is removed after the block, or by a later write if cheney is killed."""
    beside.parent.mkdir(parents=True, exist_ok=True)
    with _claimed_draft(beside) as (draft, _):
        _folder_of(draft).mkdir()
        yield _folder_of(draft)


@contextmanager
def _claimed_draft(path: Path) -> Iterator[tuple[Path, IO[bytes]]]:
    """A hidden file beside `path`, held open. Those that killed processes left go first."""
    _sweep(path.parent)
    draft = path.with_name(f".{secrets.token_hex(8)}.part{path.suffix[:20]}")
    try:
        with draft.open("xb") as held:
            with suppress(OSError):  # some network disks have no locks
                _claim(held)
            yield draft, held
    finally:
        with suppress(OSError):  # one that is still held is removed by a later write
            _remove(draft)


def _folder_of(draft: Path) -> Path:
    return draft.with_name(f"{draft.name.partition('.part')[0]}.folder")


def _remove(draft: Path) -> None:
    draft.unlink()  # first, because that fails on Windows while the draft is in use
    shutil.rmtree(_folder_of(draft), ignore_errors=True)


def put_in_place(path: Path, draft: Path) -> None:
    """Rename a draft. Windows refuses while a virus scanner or a reader has a file open."""
    for delay in _RETRY_DELAYS if sys.platform == "win32" else ():
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(delay)
    draft.replace(path)


@cache  # once a run, or a folder of overlays would take quadratic time
def _sweep(folder: Path) -> None:
    for draft in folder.glob(_DRAFTS):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > 1:  # a newer one may not be claimed yet
                with draft.open("rb") as file:
                    _claim(file)
                _remove(draft)


def _claim(draft: IO[bytes]) -> None:
    """Mark a draft as in use until it is closed, or raise if it is already."""
    if sys.platform != "win32":  # Windows lets nobody remove an open file
        import fcntl

        fcntl.flock(draft, fcntl.LOCK_EX | fcntl.LOCK_NB)
