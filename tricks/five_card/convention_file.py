"""A convention as TOML text, or as the fragment of a link."""

import json
import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any
from urllib.parse import parse_qsl, urlencode

from cheney.tricks.errors import ConventionError
from cheney.tricks.five_card.convention import ALIASES, PRESETS, SETTINGS, Convention

VERSION = 1

_LONGEST_FRAGMENT = 1000
_SUIT_LETTERS = str.maketrans("♣♦♥♠", "CDHS", "\ufe0e\ufe0f")


def to_toml(convention: Convention) -> str:
    """The text of a file, with each setting explained in a comment."""
    sentences = convention.describe()
    return f"version = {VERSION}\n" + "".join(
        f"\n# {sentences[key]}\n{key} = {json.dumps(value)}\n"
        for key, value in convention.settings().items()
    )


def from_toml(text: str) -> Convention:
    """Read a file's text, in any letter case. A mistake is named by its key."""
    return from_settings(_load(text))


def to_fragment(convention: Convention) -> str:
    """What follows the `#` of a link: a preset's name, or else every setting."""
    for name, preset in PRESETS.items():
        if preset == convention:
            return f"convention={name}"
    settings = {"version": VERSION} | convention.settings()
    return urlencode({"convention": "ours"} | settings, doseq=True)


def from_fragment(fragment: str) -> tuple[str, Convention]:
    """The name and the convention that `to_fragment` wrote. A link that is cut short is refused."""
    pairs = parse_qsl(fragment[:_LONGEST_FRAGMENT])
    values = {key: [value for other, value in pairs if other == key] for key, _ in pairs}
    name = values.pop("convention", [""])[0].lower()
    name = ALIASES.get(name, name)
    if name in PRESETS and not values:
        return name, PRESETS[name]
    if not values.keys() >= set(SETTINGS):
        raise ConventionError("This link does not hold a whole convention. Scan the code again.")
    return "ours", from_settings({k: v if len(v) > 1 else v[0] for k, v in values.items()})


def from_settings(typed: Mapping[str, object]) -> Convention:
    """Make a convention from settings as people type them."""
    settings: dict[str, Any] = {}
    for written, value in typed.items():
        key = written.lower()
        if key in settings:
            raise ConventionError(f"{key} is set twice. Keep one.")
        settings[key] = _recase(key, value)
    version = settings.pop("version", VERSION)
    if type(version) is not int or version < VERSION:
        raise ConventionError(f"version must be {VERSION}, not {version!r:.40}.")
    if version > VERSION:
        raise ConventionError(f"version {version} is from a newer cheney. Upgrade to read it.")
    for key in settings:
        if key not in SETTINGS:
            near = get_close_matches(key, SETTINGS, 1)
            hint = f"Did you mean {near[0]}?" if near else f"Use {', '.join(SETTINGS)}."
            raise ConventionError(f"{key[:40]!r} is not a setting. {hint}")
    return Convention(**settings)


def _load(text: str) -> dict[str, object]:
    lines = text.splitlines()
    try:
        return tomllib.loads("\n".join(lines) + "\n")
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        number = min(int(place[1]), len(lines)) if place else len(lines)
        keys = re.findall(r"^\s*([\w-]{1,40})\s*[=:]", "\n".join(lines[:number]), re.MULTILINE)
        where = f"line {number}, at {keys[-1].lower()}," if keys else f"line {number}"
        raise ConventionError(
            f"{where} is not valid TOML. Set each key once, with words in quotes: "
            'sort = "rank-first".'
        ) from None


def _recase(key: str, value: object) -> object:
    if isinstance(value, list):
        return [_recase(key, item) for item in value]
    if not isinstance(value, str):
        return value
    if key in ("suits", "table"):
        return re.sub(r"[\s,]", "", value.translate(_SUIT_LETTERS)).upper()
    word = re.sub(r"[\s_]+", "-", value.strip().lower())
    return int(word) if re.fullmatch("[0-9]", word) else word
