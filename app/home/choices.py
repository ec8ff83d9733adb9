"""What is chosen on the home page, and remembered."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from cheney.round import Act, Handling
from cheney.storage.conventions import choose_default, default_name, is_chosen, usable_conventions
from cheney.storage.decks import deck_path
from cheney.storage.settings import editing_settings, read_settings, save_handling, saved_handling
from cheney.storage.staging import choose_routine, load_staging
from cheney.tricks.five_card.variants import VARIANTS
from cheney.vision.sources.addresses import has_secret, is_address, public_name
from cheney.web.channel import CommandError

NO_CAMERA, DEMO, PHONE, BROWSER = "none", "demo", "phone", "browser"
DEVICE = "device:"
"""Stands before the key of a camera on this computer. Any other choice is a stream's address."""
DUTCH = "(dutch)"
"""A choice of deck that no learned deck can be called."""
SHARED = ("convention", "handling", "routine")

_SETTING = "start"
_MAX_CAMERA_LENGTH = 1000
_NOT_OFFERED = "That cannot be chosen. Reload the page."
_VARIANT_NOTES = {
    "classic": "Five cards. One is hidden, and the order of the other four names it.",
    "sum": "The sum of the five cards picks the one to hide.",
    "coin": "The row also tells how a coin fell.",
    "jokers": "The deck has its two jokers in.",
    "four-glory": "Four cards are dealt and three laid, some face down.",
    "ups-and-downs": "Faces and backs spell the hidden card.",
    "spectator-chooses": "The spectator picks the card to hide. It takes one extra signal.",
}


@dataclass(frozen=True, slots=True)
class Offer:
    """One entry of a list to choose from."""

    value: str
    label: str
    note: str = ""


@dataclass(frozen=True, slots=True)
class Choices:
    """The choices that only the home page makes."""

    camera: str = ""
    """Empty until one has been chosen."""
    variant: str = "classic"
    deck: str = ""
    lan: bool = False
    welcomed: bool = False
    unsaved_camera: str = ""
    """The chosen stream, if its address holds a secret and so is not stored."""

    def changed(self, name: str, value: object) -> "Choices":
        """The choices with one changed, as a page asks."""
        match name, value:
            case "camera", str(camera) if _is_camera(camera):
                secret = is_stream(camera) and has_secret(camera)
                unsaved = public_name(camera) if secret else ""
                return replace(self, camera=camera, unsaved_camera=unsaved)
            case "camera", _:
                raise CommandError(
                    "Give the address as the app shows it, such as 192.168.1.20:8080."
                )
            case ("lan" | "welcomed", bool()) | ("variant" | "deck", str()):
                if isinstance(value, bool) or _is_offered(name, value):
                    change: dict[str, Any] = {name: value}
                    return replace(self, **change)
        raise CommandError(_NOT_OFFERED)


@dataclass(frozen=True, slots=True)
class SharedChoices:
    """The choices that other pages and the commands make too. None is yet to be asked."""

    convention: str | None = None
    handling: Handling = Handling.TABLE
    routine: Act | None = None


def offers() -> dict[str, list[Offer]]:
    """What can be chosen from each list."""
    learned = sorted(path.stem for path in deck_path("any").parent.glob("[!.]*.npz"))
    decks = {"": "An ordinary deck", DUTCH: "Dutch courts (B, V, H)"} | {n: n for n in learned}
    return {
        "convention": [
            Offer(name, name, one.in_words) for name, one in usable_conventions().items()
        ],
        "handling": [
            Offer(Handling.TABLE, "In a row or a fan", "All in view together."),
            Offer(Handling.IN_TURN, "One by one", "Held up in turn, or dealt onto a pile."),
        ],
        "variant": [Offer(name, name, _VARIANT_NOTES.get(name, "")) for name in VARIANTS],
        "deck": [Offer(value, label) for value, label in decks.items()],
    }


def is_stream(camera: str) -> bool:
    """Whether a choice of camera is an address."""
    return not camera.startswith(DEVICE) and is_address(camera)


def load_choices() -> Choices:
    """The stored choices. One that is no longer on offer falls back to its default."""
    choices, stored = Choices(), _stored(read_settings())
    for name, value in stored.items():
        with suppress(CommandError):
            choices = choices.changed(name, value)
    unsaved = stored.get("unsaved_camera")
    if isinstance(unsaved, str) and not choices.camera:
        choices = replace(choices, unsaved_camera=unsaved)
    return choices


def save_choice(name: str, value: object) -> None:
    """Store one of `Choices`. Of an address with a password, only the public part is stored."""
    change = {name: value}
    if name == "camera":
        unsaved = Choices().changed(name, value).unsaved_camera
        change = {name: "" if unsaved else value, "unsaved_camera": unsaved}
    with editing_settings() as settings:
        settings[_SETTING] = _stored(settings) | change


def load_shared() -> SharedChoices:
    """The shared choices as they are stored now."""
    convention = default_name() if is_chosen() else None
    return SharedChoices(convention, saved_handling(), load_staging().routine)


def save_shared(name: str, value: object) -> None:
    """Store one of `SharedChoices`, as a page asks."""
    match name, value:
        case "convention", str(convention) if _is_offered(name, convention):
            choose_default(convention)
        case "handling", str(handling) if _is_offered(name, handling):
            save_handling(Handling(handling))
        case "routine", str(routine) if routine in tuple(Act):
            choose_routine(Act(routine))
        case _:
            raise CommandError(_NOT_OFFERED)


def _stored(settings: dict[str, object]) -> dict[str, object]:
    stored = settings.get(_SETTING)
    return stored if isinstance(stored, dict) else {}


def _is_offered(name: str, value: object) -> bool:
    return any(offer.value == value for offer in offers()[name])


def _is_camera(value: str) -> bool:
    named = value in (NO_CAMERA, DEMO, PHONE, BROWSER) or value.startswith(DEVICE)
    return len(value) <= _MAX_CAMERA_LENGTH and value.isprintable() and (named or is_address(value))
