"""Finding a convention by its name or file, and keeping the user's own."""

import re
import warnings
from contextlib import suppress
from pathlib import Path

from cheney.storage.home import changing_home, home, write_atomically
from cheney.storage.settings import read_settings, update_settings
from cheney.storage.text import read_text
from cheney.tricks.errors import CheneyError, CheneyWarning, ConventionError
from cheney.tricks.five_card.convention import ALIASES, DEFAULT_NAME, PRESETS, Convention
from cheney.tricks.five_card.convention_file import from_toml, to_toml

_NAME = re.compile(r"\w[\w-]{0,39}")
_LARGEST_FILE = 1  # megabyte


def _saved_path(name: str) -> Path:
    return home() / "conventions" / f"{name}.toml"


def saved_names() -> list[str]:
    """The names of the user's own conventions."""
    stems = (path.stem for path in _saved_path("any").parent.glob("*.toml"))
    return sorted(stem for stem in stems if _NAME.fullmatch(stem))


def default_name() -> str:
    """The convention that is used when none is asked for."""
    return str(read_settings().get("convention", DEFAULT_NAME))


def is_chosen() -> bool:
    """Whether the user has said which convention is theirs."""
    return "convention" in read_settings()


def usable_conventions() -> dict[str, Convention]:
    """The presets and the user's own conventions by name, without any whose file is damaged."""
    conventions = dict(PRESETS)
    for name in saved_names():
        with suppress(CheneyError):
            conventions.setdefault(name, _read_file(_saved_path(name)))
    return conventions


def known_name(name: str) -> str | None:
    """The preset or saved convention that this names, in any letter case."""
    known = {name.lower(): name for name in (*saved_names(), *PRESETS)} | ALIASES
    return known.get(name.lower())


def load_convention(source: str | Path | None = None) -> Convention:
    """A preset, a saved convention or a TOML file; with no source, the user's default."""
    if isinstance(source, Path):
        return _read_file(source)
    wanted = default_name() if source is None else source
    if name := known_name(wanted):
        return PRESETS.get(name) or _read_file(_saved_path(name))
    if source is None:
        raise ConventionError(
            f"The default convention, {wanted!r}, is gone. "
            "Choose another on the home page, or with: cheney convention default NAME"
        )
    if not source or (_NAME.fullmatch(source) and not Path(source).is_file()):
        raise ConventionError(
            f"There is no convention or file {source!r}. "
            f"Choose from {', '.join((*PRESETS, *saved_names()))}."
        )
    return _read_file(Path(source))


def _read_file(path: Path) -> Convention:
    import ftfy  # only now, so that the presets load quickly

    # Word processors curl quotes as one types, and phones offer wide letters.
    text = ftfy.fix_text(read_text(path, _LARGEST_FILE), normalization="NFKC")
    if not re.sub("#.*", "", text).strip():
        warning = f"{path} sets nothing, so it means {DEFAULT_NAME}. Check that it was saved."
        warnings.warn(warning, CheneyWarning, stacklevel=1)
    try:
        return from_toml(text)
    except ConventionError as error:
        raise ConventionError(f"{path}: {error}") from None


def path_for_saving(name: str, replace: bool = False) -> Path:
    """Where a convention of this name would be saved, or an error if it may not be."""
    if not _NAME.fullmatch(name):
        raise ConventionError(
            f"{name[:50]!r} cannot be a name. Use up to 40 letters, digits and hyphens."
        )
    known = known_name(name)
    if known in PRESETS:
        raise ConventionError(f"{name} is a preset. Choose another name.")
    if known and not replace:
        raise ConventionError(f"{known} is already saved. Choose another name, or add --replace.")
    if known:
        _read_file(_saved_path(known))  # a damaged or newer file is never overwritten
    return _saved_path(known or name.lower())


def save_convention(name: str, convention: Convention, replace: bool = False) -> Path:
    """Keep a convention under a name, and return its file."""
    with changing_home():
        path = path_for_saving(name, replace)
        write_atomically(path, to_toml(convention))
    return path


def choose_default(name: str) -> None:
    """Make a preset or saved convention the default."""
    load_convention(name)
    if (known := known_name(name)) is None:
        raise ConventionError(f"Save the file first: cheney convention save NAME {name}")
    update_settings(convention=known)
