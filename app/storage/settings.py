"""What cheney remembers between runs, in one JSON file."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from cheney.storage.home import changing_home, home, write_atomically
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.inputs import read_limited

if TYPE_CHECKING:  # the round brings in numpy, which typed commands do without
    from cheney.round import Handling

VERSION = 1
_LARGEST_FILE = 1  # megabyte


class SettingsError(CheneyError):
    """The settings file cannot be used. It is left as it is."""


def _path() -> Path:
    return home() / "settings.json"


def read_settings() -> dict[str, object]:
    """Every stored setting by its name."""
    path = _path()
    if not path.exists():
        return {}
    try:
        stored = json.loads(read_limited(path, _LARGEST_FILE))
    except (ValueError, RecursionError):
        stored = None
    version = stored.pop("version", None) if isinstance(stored, dict) else None
    if type(version) is not int or version < 1:
        raise SettingsError(f"{path} is damaged. Mend it, or move it away to start afresh.")
    if version > VERSION:
        raise SettingsError(f"{path} is from a newer cheney. Upgrade, or move it away.")
    return dict(stored)


@contextmanager
def editing_settings() -> Iterator[dict[str, object]]:
    """The settings, which are stored when the block ends. Nobody else changes them meanwhile."""
    with changing_home():
        settings = read_settings()
        yield settings
        kept = {name: value for name, value in settings.items() if value is not None}
        write_atomically(_path(), json.dumps({"version": VERSION} | kept, indent=2) + "\n")


def update_settings(**values: object) -> None:
    """Store these settings and keep the others. None removes one."""
    with editing_settings() as settings:
        settings.update(values)


def saved_handling() -> "Handling":
    """How the cards are shown when no option says: on the table, unless the user chose."""
    from cheney.round import Handling

    match read_settings().get("handling", Handling.TABLE):
        case str(stored) if stored in tuple(Handling):
            return Handling(stored)
    raise SettingsError(f'"handling" in {_path()} is damaged. Write "table" or "in-turn".')


def save_handling(handling: "Handling") -> None:
    update_settings(handling=handling.value)
