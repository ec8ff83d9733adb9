"""Keeping the show's staging in the settings file."""

from dataclasses import asdict, replace
from typing import Any

from cheney.round import Act
from cheney.round.staging import Staging
from cheney.storage.settings import SettingsError, read_settings, update_settings
from cheney.tricks.errors import CheneyError


def load_staging() -> Staging:
    """What was saved, or the defaults."""
    stored: Any = read_settings().get("staging", {})
    staging = Staging()
    try:
        for name, value in stored.items():
            staging = staging if name == "wording" else staging.setting(name, value)
        for act, scenes in stored.get("wording", {}).items():
            for scene, lines in scenes.items():
                text = lines if isinstance(lines, str) else "\n".join(lines)
                staging = staging.worded(Act(act), scene, text)
    except (CheneyError, AttributeError, TypeError, ValueError):
        raise SettingsError(
            '"staging" in settings.json is damaged. Mend it or remove it.'
        ) from None
    return staging


def save_staging(staging: Staging) -> None:
    """Store the choices that have been made."""
    update_settings(staging={k: v for k, v in asdict(staging).items() if v is not None})


def choose_routine(routine: Act) -> None:
    """Store the routine on which the show opens."""
    save_staging(replace(load_staging(), routine=routine))
