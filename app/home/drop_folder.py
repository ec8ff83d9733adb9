"""The temporary folder that holds the copies of dropped files, and what is made from them."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO

from filelock import FileLock

from cheney.tricks.errors import CheneyError

MAX_FILES = 200
MAX_FILE_BYTES = 4 * 10**9
_MAX_DEPTH = 20
_PREFIX, _LOCK = "cheney-drop-", "in-use.lock"
_UNSAFE_ON_WINDOWS = re.compile(
    r'(?i)[\x00-\x1f<>:"\\|?*]|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))'
)
_DELETE_AT_END_OF_INPUT = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], True)"


class DropFolder:
    """Exists until `delete`, or until this process ends in any way."""

    def __init__(self) -> None:
        self._root = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
        self._lock = FileLock(self._root / _LOCK, thread_local=False)
        self._lock.acquire()
        # The pipe closes even if this process is killed, and the child then deletes the folder.
        self._cleaner = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _DELETE_AT_END_OF_INPUT, self._root],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.inputs, self.outputs = self._root / "Dropped files", self._root / "made"
        self.inputs.mkdir()
        self.outputs.mkdir()
        self.files: list[Path] = []

    @contextmanager
    def new_file(self, name: str) -> Iterator[IO[bytes]]:
        """A file to write an upload to, under its own name and folders, which may be labels.

        A name that is taken gets a number in brackets, which a label ignores.
        """
        if len(self.files) >= MAX_FILES:
            raise CheneyError(f"Drop at most {MAX_FILES} files at a time.")
        parts = [_UNSAFE_ON_WINDOWS.sub("_", part.strip(". ")) for part in name.split("/")]
        *folders, leaf = list(filter(None, parts))[-_MAX_DEPTH:] or ["file"]
        wanted = self.inputs.joinpath(*folders, leaf)
        wanted.parent.mkdir(parents=True, exist_ok=True)
        numbered = (wanted.with_name(f"{wanted.stem} ({n}){wanted.suffix}") for n in count(2))
        path = next(p for p in numbered if not p.exists()) if wanted.exists() else wanted
        try:
            with path.open("xb") as file:
                yield file
        except BaseException:
            with suppress(OSError):
                path.unlink()
            raise
        self.files.append(path)

    def name_of(self, path: Path) -> str:
        """A file's name as the user dropped it."""
        return path.relative_to(self.inputs).as_posix()

    def without_location(self, message: object) -> str:
        """A message whose paths are cut down to what the user dropped."""
        below = re.escape(str(self.inputs))
        return re.sub(rf"{below}[/\\]", "", str(message)).replace(str(self.inputs), "The drop")

    def delete(self) -> None:
        """Delete the folder."""
        self._lock.release()
        shutil.rmtree(self._root, ignore_errors=True)  # on Windows, Ctrl-C ends the child too
        self._cleaner.communicate()


def delete_abandoned_folders() -> None:
    """Delete the folders that a power cut, or the end of a whole process tree, left behind."""
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_LOCK}"):
        with suppress(OSError):  # which a timeout is: another cheney is using the folder
            with FileLock(lock, timeout=0):
                pass
            shutil.rmtree(lock.parent)
