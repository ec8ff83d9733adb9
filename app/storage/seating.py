"""Remembering each camera's calibration."""

import base64
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cheney.pipeline import Seating, SeatSource, Snapshot
from cheney.storage.recording import recorded_seating
from cheney.storage.settings import SettingsError, editing_settings, read_settings
from cheney.vision.background import Background
from cheney.vision.sources.addresses import is_address, stream_key
from cheney.vision.sources.cameras import camera_named, camera_places, list_cameras
from cheney.vision.sources.shots import SourceError
from cheney.vision.table import Seat, View

_SETTING = "views"
_AT = " @ "
_MAX_BACKGROUNDS = 24


def camera_key(source: str) -> str:
    """What a calibration is filed under: not a number, which can change, and never a password."""
    if is_address(source):
        return stream_key(source)
    if source in ("demo", "browser"):
        return source
    cameras = list_cameras()
    number = re.fullmatch(r"(?:/dev/video)?([0-9]{1,2})", source)
    try:
        found = int(number[1]) if number else camera_named(source, cameras)
    except SourceError:
        return source
    return camera_keys().get(found, f"camera {found}")


def camera_keys() -> dict[int, str]:
    """The key of each camera on this machine: its name, and where it is plugged in."""
    cameras, places = list_cameras(), camera_places()
    names = list(cameras.values())
    return {
        number: f"{name}{_AT}{places[number]}"
        if number in places
        else (name if names.count(name) == 1 else f"camera {number}")
        for number, name in cameras.items()
    }


def camera_name(key: str) -> str:
    """The name in a camera's key."""
    return key.partition(_AT)[0]


def _fallback_entry(key: str, views: dict[str, object]) -> object:
    """The entry for a camera that was calibrated in another socket, or under its name alone."""
    cameras = list_cameras()
    number = next((number for number, own in camera_keys().items() if own == key), None)
    if number is None:
        return None
    name = cameras[number]
    if list(cameras.values()).count(name) > 1:
        return views.get(f"camera {number}")
    alike = [view for other, view in views.items() if other.startswith(f"{name}{_AT}")]
    if not alike:
        return views.get(name)
    return alike[0] if all(view == alike[0] for view in alike) else None


def seating_for(source: str, seat: Seat | None = None, mirrored: bool | None = None) -> Seating:
    """How to read what `--source` names. A `seat` or `mirrored` that is given overrides it."""
    seating = (
        recorded_seating(Path(source))
        if not is_address(source) and Path(source).is_file()
        else None
    )
    if seating is None or seating.source is SeatSource.ASSUMED:
        stored = seating_of(camera_key(source))
        is_live = seating is None and source != "demo"
        seating = stored if is_live or stored.source is SeatSource.STORED else Seating(stored.view)
    return seating.overridden(seat, mirrored)


def seating_of(key: str) -> Seating:
    """A camera's calibration. Without one that holds, only its mirroring is known."""
    views = _views()
    saved = _fallback_entry(key, views) if _AT in key and key not in views else views.get(key)
    if saved is None:
        return Seating(source=SeatSource.UNKNOWN)
    match saved:
        case {"seat": str(seat), "mirrored": bool(mirrored), **rest} if seat in tuple(Seat):
            view, heading = View(Seat(seat), mirrored), rest.get("heading")
        case _:
            raise _damaged()
    if rest.get("stale"):
        return Seating(View(mirrored=mirrored), SeatSource.UNKNOWN)
    if not (heading is None or (isinstance(heading, int | float) and 0 <= heading <= 360)):
        raise _damaged()
    background = _decoded(rest["background"]) if "background" in rest else None
    return Seating(view, SeatSource.STORED, heading, background, bool(rest.get("disputed")))


def recall(key: str) -> View | None:
    """A camera's view, if it has a calibration that holds."""
    seating = seating_of(key)
    return seating.view if seating.known else None


def keeping(key: str, report: Callable[[str], None] | None = None) -> Callable[[Snapshot], None]:
    """A listener that stores each change in a camera's calibration.

    One that cannot be stored holds for this run, and `report` is told why.
    """
    kept: Seating | None = None

    def keep(snapshot: Snapshot) -> None:
        nonlocal kept
        seating = replace(snapshot.seating, moved=False)
        if seating == kept or seating.source not in (SeatSource.STORED, SeatSource.UNKNOWN):
            return
        before, kept = kept, seating
        try:
            # Mirroring that was only given for this run is not worth a write.
            before = before or seating_of(key).overridden(None, seating.view.mirrored)
            if _entry(before) != _entry(seating):
                store_seating(key, seating)
        except (OSError, SettingsError) as error:
            if report:
                cause = f"{error.strerror}." if isinstance(error, OSError) else error
                report(f"The calibration holds for now, but was not saved: {cause}")

    return keep


def _entry(seating: Seating) -> dict[str, object]:
    if seating.source is SeatSource.UNKNOWN:
        return {"seat": Seat.BOTTOM.value, "mirrored": seating.view.mirrored, "stale": True}
    entry: dict[str, object] = {"seat": seating.view.seat.value, "mirrored": seating.view.mirrored}
    if seating.heading is not None:
        entry["heading"] = seating.heading
    if seating.disputed:
        entry["disputed"] = True
    if background := seating.background:
        cells = base64.b64encode(background.cells).decode()
        entry["background"] = {"width": background.width, "cells": cells}
    return entry


def _decoded(saved: object) -> Background:
    match saved:
        case {"width": int(width), "cells": str(cells)}:
            with suppress(ValueError):
                return Background(width, base64.b64decode(cells, validate=True))
    raise _damaged()


def store_seating(key: str, seating: Seating) -> None:
    """Save a calibration. The oldest backgrounds go, with their seats, to keep the file small."""
    with editing_settings() as settings:
        views = {other: view for other, view in _views().items() if other != key}
        views[key] = _entry(seating)
        large = [(k, v) for k, v in views.items() if isinstance(v, dict) and "background" in v]
        for other, view in large[:-_MAX_BACKGROUNDS]:
            views[other] = _entry(Seating(View(mirrored=view["mirrored"]), SeatSource.UNKNOWN))
        settings[_SETTING] = views


def _views() -> dict[str, object]:
    views = read_settings().get(_SETTING, {})
    if not isinstance(views, dict):
        raise _damaged()
    return views


def _damaged() -> SettingsError:
    return SettingsError(
        f'"{_SETTING}" in cheney\'s settings.json is damaged. Remove it, and calibrate again.'
    )
