"""Drawn frames with a reader that is told what is in them, to test settling without weights."""

from dataclasses import replace

import cv2
import numpy as np

from cheney.demo.scenes import scene
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Seat, Sighting, Table, View
from cheney.vision.track.settle import Settler
from cheney.vision.track.states import map_cards

SIZE = (384, 216)


def table_of(layout, size=SIZE):
    """What a perfect recogniser would say. Cards at one height make a row."""
    sightings = []
    for placed in sorted(layout, key=lambda placed: placed.x):
        outline = placed.outline(size)
        centre = tuple(np.mean(outline, axis=0))
        if centre[1] < size[1]:
            sightings.append(Sighting(placed.card, 1.0, outline, centre, placed.card is None))
    level = len({round(seen.anchor[1] / 20) for seen in sightings}) == 1
    return Table(tuple(sightings), row=tuple(sightings) if level else None)


class Stage:
    """Plays beats to a settler. A card whose middle is under the arm is silently missed."""

    def __init__(self, rate=30, spoil=lambda frame: frame):
        self.rate, self.spoil = rate, spoil
        self.misread = lambda table: table
        self.camera = None
        """Gives each frame's matrix, if the camera moves."""
        self.settler = Settler(self, View())
        self.frames = self.readings = 0
        self.issued, self.standing = [], []

    @property
    def time(self):
        return self.frames / self.rate

    def see(self, frame, view):
        self.readings += 1
        return self.misread(self.truth)

    def play(self, *beats):
        for beat in beats:
            length = round(beat.seconds * self.rate)
            drawn = None
            for step in range(length):
                if drawn != (drawn := beat.stage(step / length)):
                    still = self._draw(*drawn)
                frame, self.truth = _moved(*still, self.camera()) if self.camera else still
                if issued := self.settler.watch(Shot(self.spoil(frame), self.time)):
                    self.issued.append(issued)
                self.standing.append(self.settler.standing)
                self.frames += 1
        return self

    def said(self):
        return [" ".join(map(str, settled.table.cards)) for settled in self.issued]

    def answered(self):
        """The cards of the states that were issued with no doubt."""
        return [
            said for said, s in zip(self.said(), self.issued, strict=True) if not s.table.doubts
        ]

    def _draw(self, layout, arm):
        frame = scene(layout, SIZE, arm=arm)
        if arm:
            bare = scene(layout, SIZE)
            layout = [
                placed
                for placed in layout
                for x, y in [np.mean(placed.outline(SIZE), axis=0).astype(int)]
                if (frame[y, x] == bare[y, x]).all()
            ]
        return frame, table_of(layout)


def _moved(frame, table, matrix):
    def moved(seen):
        *outline, anchor = map(
            tuple, cv2.transform(np.array([[*seen.outline, seen.anchor]]), matrix)[0]
        )
        return replace(seen, outline=tuple(outline), anchor=anchor)

    frame = cv2.warpAffine(frame, matrix, SIZE, borderMode=cv2.BORDER_REPLICATE)
    return frame, map_cards(table, moved)


class Brightness:
    """A reader for frames that have been through a codec: cards if any of it is white."""

    def __init__(self, layout):
        self._table = table_of(layout)

    def see(self, frame, view):
        if frame.min(axis=2).max() < 200:
            return Table()
        order = self._table.sightings[:: -1 if view.seat is Seat.TOP else 1]
        return replace(self._table, sightings=order, row=order)
