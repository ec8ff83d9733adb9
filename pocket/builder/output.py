"""Writing the site into a folder that may hold other things. Only its own files are replaced."""

import json
from contextlib import suppress
from pathlib import Path

from cheney.storage.home import write_atomically
from cheney.tricks.errors import CheneyError
from pocket.builder.packages import Files, digest

RECORD = "cheney-files.json"
"""Lists what earlier builds wrote: the hashes that each path may have."""
_VERSION = 1


def write_site(folder: Path, files: Files) -> None:
    """Write these files in order, then remove those of earlier builds that nobody has edited."""
    if folder.exists() and not folder.is_dir():
        raise CheneyError(f"{folder} is a file. Name a folder for the site.")
    earlier = _read_record(folder / RECORD)
    hashes = {name: [digest(content)] for name, content in files.items()}
    ours = {
        name: sorted({*earlier.get(name, []), *hashes.get(name, [])}) for name in earlier | hashes
    }
    for name in files:
        if (folder / name).exists() and not _has_hash(folder / name, ours[name]):
            raise CheneyError(
                f"{folder / name} is not as cheney wrote it, so nothing was changed. "
                "Move it away, or name another folder."
            )
    _write_record(folder, ours)  # first, so that a build that is cut short can be run again
    for name, content in files.items():
        write_atomically(folder / name, content)
    for name in earlier.keys() - files.keys():
        path = folder / name
        if path.resolve().is_relative_to(folder.resolve()) and _has_hash(path, earlier[name]):
            path.unlink()
            with suppress(OSError):  # a folder that still holds something stays
                for parent in Path(name).parents[:-1]:
                    (folder / parent).rmdir()
    _write_record(folder, hashes)


def _has_hash(path: Path, hashes: list[str]) -> bool:
    return path.is_file() and digest(path.read_bytes()) in hashes


def _read_record(path: Path) -> dict[str, list[str]]:
    if not path.exists():
        return {}
    with suppress(ValueError, TypeError, RecursionError):
        match json.loads(path.read_bytes()):
            case {"version": version, "files": dict(files)} if version == _VERSION:
                return {name: list(map(str, hashes)) for name, hashes in files.items()}
    raise CheneyError(f"{path} is damaged, or from a newer cheney. Name another folder.")


def _write_record(folder: Path, files: dict[str, list[str]]) -> None:
    write_atomically(folder / RECORD, json.dumps({"version": _VERSION, "files": files}, indent=1))
