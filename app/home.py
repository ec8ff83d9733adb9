"""The folder that holds the user's settings, conventions, history and learned decks."""

import os
import secrets
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """`CHENEY_HOME`, or else the platform's folder for a user's data. It may not exist yet."""
    if chosen := os.environ.get("CHENEY_HOME"):
        return Path(chosen).expanduser()
    return user_data_path("cheney", appauthor=False)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write a file, and its folders, so that a crash leaves the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
