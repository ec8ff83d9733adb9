"""The rule for outputs that the user names: each replaces only an earlier one of its kind."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cheney.storage.home import drafting, home, put_in_place, scratch_folder, write_atomically
from cheney.vision.sources.inputs import FileError

_HEAD_BYTES = 4096


@dataclass(frozen=True, slots=True)
class OutputKind:
    """A kind of file that a command writes."""

    description: str
    example: str
    """A name to suggest for it."""
    signature: str
    """Text that every such file has near its start, whichever release wrote it."""


MIND_READER = OutputKind("a mind reader", "mind-reader.html", "<title>The mind reader")
CRIB = OutputKind("a crib", "crib.html", "<title>Pocket crib")
REVIEW = OutputKind("a review", "review.html", "<title>Review of ")
REPORT = OutputKind("a report", "report.html", "<title>cheney report")
FOLDING_PAGE = OutputKind("a page on folding", "folding.html", "<title>Why the folding trick")
ROUNDS = OutputKind("an export of rounds", "rounds.csv", "id,played,role,")
WEIGHTS = OutputKind("a detector", "mine.onnx", "cheney train")


def check_output(path: Path, kind: OutputKind) -> None:
    """Raise unless `path` is free, is empty, or holds an earlier output of this kind."""
    remedy = f"Give a new name, such as {kind.example}."
    target = Path(os.path.realpath(path))
    try:
        if target.is_relative_to(home().resolve()) and target.suffix != Path(kind.example).suffix:
            raise FileError(path, f"cannot be replaced: cheney stores its own data here. {remedy}")
        if target.exists() and not _is_replaceable(target, kind):
            cause = f"it is not {kind.description} that cheney wrote"
            raise FileError(path, f"cannot be replaced: {cause}. {remedy}")
        folder = next(parent for parent in target.parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise FileError(path, "cannot be written there. Choose another folder.")
    except OSError as error:
        raise FileError(path, error) from None


def write_output(path: Path, kind: OutputKind, content: str | Iterable[bytes]) -> None:
    """Write an output whole, or not at all."""
    check_output(path, kind)
    write_atomically(path, content)


@contextmanager
def drafting_output(path: Path, kind: OutputKind) -> Iterator[Path]:
    """A draft that becomes the output if the block ends without error. A bad name fails at once."""
    check_output(path, kind)
    with drafting(path) as draft:
        yield draft
        check_output(path, kind)  # a file may have been put there meanwhile


@contextmanager
def drafting_folder(path: Path) -> Iterator[Path]:
    """A hidden folder that becomes `path` if the block ends without error.

    `path` must be free or empty: the user may have edited the files of an earlier output.
    """
    target = Path(os.path.realpath(path))
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise FileError(path, "it is there already. Give a new name, or remove it.")
    try:
        with scratch_folder(target) as draft:
            yield draft
            if target.exists():
                target.rmdir()
            put_in_place(target, draft)
    except OSError as error:
        raise FileError(path, error) from None


def companion_path(page: Path, suffix: str, source: Path) -> Path:
    """Where to write a copy of `source` that belongs beside a page.

    That is the page's name plus `suffix`, with a number before the suffix if another file has
    that name. The companion of the page that is being replaced is replaced with it.
    """
    earlier = page.read_bytes() if page.is_file() else b""
    path, number = page.with_name(f"{page.name}{suffix}"), 1
    while os.path.lexists(path):
        # The stem is left out of the search, because the page may have escaped it.
        named = f'{path.name.removeprefix(page.stem)}"'.encode() in earlier
        if named and path.is_file() and not path.samefile(source):
            break
        number += 1
        path = page.with_name(f"{page.name}-{number}{suffix}")
    return path


def _is_replaceable(path: Path, kind: OutputKind) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    return not head or kind.signature.encode() in head
