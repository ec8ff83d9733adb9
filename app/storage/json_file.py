"""A JSON file in cheney's home that states the version of its format."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cheney.storage.home import home, write_atomically
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.inputs import FileError, read_limited

_LARGEST_FILE = 1  # megabyte


@dataclass(frozen=True, slots=True)
class JsonFile:
    """Reads and writes one such file. Its user checks the fields, and holds any lock."""

    name: str
    """Its path below the home."""
    version: int
    """The version that is written, and the newest that can be read."""
    error: type[CheneyError] = CheneyError
    remedy: str = "Delete it."
    """What to tell the user if it is damaged."""

    @property
    def path(self) -> Path:
        return home() / self.name

    def read(self) -> dict[str, Any] | None:
        """The stored object, with its `version`. None if there is no file."""
        if not self.path.exists():
            return None
        try:
            stored = json.loads(read_limited(self.path, _LARGEST_FILE))
        except FileError as error:
            raise self.error(str(error)) from None
        except (ValueError, RecursionError):
            raise self.damaged() from None
        version = stored.get("version") if isinstance(stored, dict) else None
        if type(version) is not int or version < 1:
            raise self.damaged()
        if version > self.version:
            raise self.error(f"{self.path} is from a newer cheney. Upgrade cheney to use it.")
        return dict(stored)

    def write(self, fields: Mapping[str, object]) -> None:
        """Replace the file with these fields, under the current version."""
        text = json.dumps({"version": self.version, **fields}, indent=2, ensure_ascii=False) + "\n"
        # A file name that is not UTF-8 brings lone surrogates, which this writes as JSON escapes.
        write_atomically(self.path, text.encode(errors="backslashreplace"))

    def damaged(self) -> CheneyError:
        """The error for a file that cannot be understood."""
        return self.error(f"{self.path} is damaged. {self.remedy}")
