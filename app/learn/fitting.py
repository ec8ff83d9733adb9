"""Learning a deck from its samples, and testing the result on views that were held back."""

from dataclasses import dataclass

import numpy as np

from cheney.models.runtime import open_network
from cheney.storage.deck_samples import DeckError, Samples
from cheney.storage.decks import deck_path, read_deck, save_deck
from cheney.tricks.cards import DECK, Card
from cheney.tricks.notation import spell
from cheney.vision.detect.adapter import fit_adapter, varied_crop
from cheney.vision.detect.read import IndexReader, ReaderNetwork, run_reader
from cheney.vision.geometry import Vector
from cheney.vision.table import NAMED

_CROPS_PER_PATCH = 8
_WEAK_BELOW = 0.75


@dataclass(frozen=True)
class Validation:
    """The share of test crops that are named rightly, without and with learning."""

    before: float
    after: float
    weak: list[Card]
    unchecked: list[Card]
    """Cards of which only one index was seen, so that none could be kept back."""

    def sentences(self) -> list[str]:
        """The result in words."""
        lines = []
        if len(self.unchecked) < len(DECK):
            shares = f"{self.before:.0%} before, {self.after:.0%} now"
            lines.append(f"Indices read in views that were kept back: {shares}.")
        if self.weak:
            lines.append(
                f"Still weak: {spell(self.weak)}. Learn again, closer and in better light."
            )
        if self.unchecked:
            lines.append(f"Seen only once, so not checked: {spell(self.unchecked)}.")
        return lines


def is_learned(name: str) -> bool:
    """Whether a deck has this name. Raises if the name is bad, or the deck damaged or newer."""
    path = deck_path(name)
    if path.exists():
        read_deck(path)  # such a file is never written over
    return path.exists()


def learn_deck(name: str, samples: Samples, replace: bool) -> Validation:
    """Fit the reader to the samples, and store the deck."""
    reader = open_network("reader")
    validation = _validate(reader, samples)
    if is_learned(name) and not replace:
        raise DeckError(f"Another deck was learned as {name!r} meanwhile. Give another name.")
    save_deck(name, samples, reader)
    return validation


def _validate(reader: ReaderNetwork, samples: Samples) -> Validation:
    """Keep back each card's last view, learn the rest, and test."""
    held_out = np.zeros(len(samples.cards), bool)
    for card in DECK:
        own = np.nonzero(samples.cards == card.number)[0]
        last = samples.views[own] == samples.views[own].max()
        held_out[own[last]] = not last.all()
    tests, training = samples[held_out], samples[~held_out]
    unchecked = [card for card in DECK if card.number not in tests.cards]
    if len(unchecked) == len(DECK):
        return Validation(0, 0, [], unchecked)
    before = _accuracy(reader, tests)
    after = _accuracy(fit_adapter(reader, training.patches, training.cards).over(reader), tests)
    checked = [card for card in DECK if card not in unchecked]
    weak = [card for card in checked if after[tests.cards == card.number].mean() < _WEAK_BELOW]
    return Validation(float(before.mean()), float(after.mean()), weak, unchecked)


def _accuracy(reader: ReaderNetwork, tests: Samples) -> Vector:
    """For each patch, the share of its varied crops that name its card."""
    random = np.random.default_rng(1)
    crops = [varied_crop(patch, random) for patch in tests.patches for _ in range(_CROPS_PER_PATCH)]
    meaning = IndexReader(reader).meaning
    odds = [np.multiply(*meaning(output)) for output in run_reader(reader, crops)[0]]
    right = np.array(odds)[np.arange(len(crops)), np.repeat(tests.cards, _CROPS_PER_PATCH)] >= NAMED
    return np.asarray(right.reshape(-1, _CROPS_PER_PATCH).mean(axis=1))
