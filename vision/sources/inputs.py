"""From the paths and folders that a user names to the pictures and videos in them."""

import glob
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from cheney.tricks.errors import CheneyError
from cheney.vision.sources import formats

Report = Callable[[CheneyError], None]
"""Told of each bad input, so that the good ones can still be read."""

_SYSTEM_FOLDERS = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"})


class FileError(CheneyError):
    """A fault in one file or folder. The message is one line that starts with its name."""

    def __init__(self, path: Path, fault: str | OSError) -> None:
        super().__init__(f"{printable(path)}: {_explain(fault)}")


@dataclass(frozen=True, slots=True)
class Input:
    """One picture or video."""

    path: Path
    relative: Path
    """Its path below the folder that was named, or its bare name if it was named itself."""
    is_video: bool


def find_inputs(paths: Iterable[Path], report: Report, skip: Path | None = None) -> Iterator[Input]:
    """The files named, in the order given, and the pictures and videos in the folders named.

    Walking does not enter the folder `skip`, where a command is writing its output.
    """
    for path in expanded(paths):
        try:
            path.stat()
        except OSError as error:
            report(FileError(path, error))
            continue
        if not path.is_dir():
            yield Input(path, Path(path.name), is_video(path))
            continue
        empty = True
        for folder, names in walk(path, report, skip):
            for file in filter(is_input, (folder / name for name in names)):
                empty = False
                yield Input(file, file.relative_to(path), is_video(file))
        if empty:
            report(FileError(path, "no pictures or videos in this folder. Name one that has some."))


def expanded(paths: Iterable[Path]) -> Iterator[Path]:
    """The paths, with patterns such as `*.jpg` filled in: the shells of Windows do not do it."""
    for path in paths:
        matches = []
        if re.search(r"[*?]", str(path)) and not os.path.lexists(path):
            matches = glob.glob(str(path).replace("[", "[[]"))  # noqa: PTH207 (it may be absolute)
        yield from map(Path, sorted(matches, key=_natural)) if matches else [path]


def walk(top: Path, report: Report, skip: Path | None = None) -> Iterator[tuple[Path, list[str]]]:
    """Each folder from `top` down with the names of its files, all in natural order.

    Hidden files and system folders are left out. Links are followed, to each folder once.
    """
    seen = {top.resolve()} | ({skip.resolve()} if skip else set())

    def unreadable(error: OSError) -> None:
        report(FileError(Path(error.filename), error))

    for folder, below, names in os.walk(top, onerror=unreadable, followlinks=True):
        fresh = []
        for name in _visible(below):
            if (real := Path(folder, name).resolve()) not in seen:
                seen.add(real)
                fresh.append(name)
        below[:] = fresh
        yield Path(folder), _visible(names)


def is_input(path: Path) -> bool:
    """Whether a file met in a folder is a picture or a video, or is named as if it were."""
    suffix = path.suffix.lower()
    if suffix in formats.PICTURE_SUFFIXES or suffix in formats.VIDEO_SUFFIXES:
        return True
    if suffix in formats.RAW_SUFFIXES or not path.is_file():
        return False
    return formats.is_picture(path) or (suffix not in formats.TEXT_SUFFIXES and is_video(path))


def is_video(path: Path) -> bool:
    """Whether a file is a video. Its content decides where it can, and its name otherwise."""
    suffix = path.suffix.lower()
    if suffix in {".mjpg", ".mjpeg"}:  # a run of JPEGs begins as one JPEG does
        return True
    ordinary = os.path.isfile(path)  # noqa: PTH113 (Path's raises on too long a name)
    if ordinary and formats.is_picture(path):
        return False
    return suffix in formats.VIDEO_SUFFIXES or (ordinary and _holds_video(path))


def _holds_video(path: Path) -> bool:
    """Whether a file is a container with a video track, whatever its name."""
    from cheney.vision.sources.ffmpeg.decoding import Decoder, DecodingError, Failing, open_nameless

    try:
        with open_nameless(path) as file:
            Decoder.of_file(file, bare=False).close()
    except DecodingError as error:
        return error.failing in (Failing.TOO_LARGE, Failing.UNKNOWN_CODEC)
    except (OSError, MemoryError):
        return False
    return True


def require_file(path: Path, megabytes: int) -> int:
    """The size of an ordinary file. Raises if it is anything else, or past the limit."""
    try:
        status = path.stat()
    except OSError as error:
        raise FileError(path, error) from None
    if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
        raise FileError(path, "not an ordinary file. Check the name.")
    return _within(path, status.st_size, megabytes)


def read_limited(path: Path, megabytes: int) -> bytes:
    """The bytes of a file or a pipe. A file past the limit is refused before any is read."""
    try:
        with path.open("rb") as file:
            _within(path, os.fstat(file.fileno()).st_size, megabytes)
            data = file.read(megabytes * 10**6 + 1)
    except OSError as error:
        raise FileError(path, error) from None
    _within(path, len(data), megabytes)
    return data


def _within(path: Path, size: int, megabytes: int) -> int:
    if size > megabytes * 10**6:
        raise FileError(path, f"past the limit of {megabytes} MB. Check that it is the right file.")
    return size


def printable(text: object) -> str:
    """Any text as one line, with control characters and undecodable bytes spelled out."""
    return re.sub(
        "[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]",
        lambda found: ascii(found[0])[1:-1],
        str(text),
    )


def _visible(names: list[str]) -> list[str]:
    shown = (name for name in names if not name.startswith(".") and name not in _SYSTEM_FOLDERS)
    return sorted(shown, key=_natural)


def _natural(name: str) -> tuple[list[str | int], str]:
    # Splitting on a group puts text at the even places and numbers at the odd ones.
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name


def _explain(fault: str | OSError) -> str:
    if isinstance(fault, str):
        return fault
    if isinstance(fault, FileNotFoundError | NotADirectoryError):
        return "no such file or folder. Check the name."
    if isinstance(fault, IsADirectoryError):
        return "a folder, where a file is needed. Check the name."
    if isinstance(fault, PermissionError):
        return "permission denied. Check who may use it, and close any program that has it open."
    return f"{(fault.strerror or str(fault)).lower()}. Check the name and the disk."
