"""What cheney remembers between runs, in one JSON file."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cheney.storage.home import changing_home
from cheney.storage.json_file import JsonFile
from cheney.tricks.errors import CheneyError

if TYPE_CHECKING:  # the round brings in numpy, which typed commands do without
    from cheney.round import Handling


class SettingsError(CheneyError):
    """The settings file cannot be used. It is left as it is."""


_FILE = JsonFile("settings.json", 1, SettingsError, "Mend it, or move it away to start afresh.")


def read_settings() -> dict[str, object]:
    """Every stored setting by its name."""
    return {name: value for name, value in (_FILE.read() or {}).items() if name != "version"}


@contextmanager
def editing_settings() -> Iterator[dict[str, object]]:
    """The settings, which are stored when the block ends. Nobody else changes them meanwhile."""
    with changing_home():
        settings = read_settings()
        yield settings
        _FILE.write({name: value for name, value in settings.items() if value is not None})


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
    raise SettingsError(f'"handling" in {_FILE.path} is damaged. Write "table" or "in-turn".')


def save_handling(handling: "Handling") -> None:
    update_settings(handling=handling.value)
