"""A stored calibration, without a camera."""

from cheney.pipeline import Seating, SeatSource
from cheney.storage.seating import store_seating


def remember(key, view):
    store_seating(key, Seating(view, SeatSource.STORED))
