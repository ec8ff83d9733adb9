"""Learned decks on disk: a NumPy archive each, in the `decks` folder of cheney's home.

The patches are what is kept. The adapter beside them is only a shortcut for one set of reader
weights, and is fitted again when the weights change.
"""

import io
import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from cheney.models.runtime import Network
from cheney.storage.deck_samples import DeckError, Samples
from cheney.storage.home import home, write_atomically
from cheney.tricks.cards import DECK
from cheney.vision.detect.adapter import NO_CARD, Adapter, fit_adapter
from cheney.vision.detect.patches import PATCH_SIZE
from cheney.vision.sources.inputs import read_limited

VERSION = 1
_LARGEST_DECK = 500  # megabytes, packed or unpacked: some 40,000 patches
_NAME = re.compile(r"\w[\w-]{0,39}")


def deck_path(name: str) -> Path:
    """Where the deck of this name is kept. Letter case does not matter."""
    if not _NAME.fullmatch(name):
        raise DeckError(f"{name!r} cannot name a deck. Use up to 40 letters, digits, - and _.")
    return home() / "decks" / f"{name.lower()}.npz"


def save_deck(name: str, samples: Samples, reader: Network) -> Adapter:
    """Fit the reader to the samples, and keep both."""
    adapter = fit_adapter(reader, samples.patches, samples.cards)
    _write(deck_path(name), samples, adapter, reader)
    return adapter


def open_deck(name: str, reader: Network) -> Adapter:
    """The adapter of a learned deck, for these weights."""
    path = deck_path(name)
    if not path.exists():
        known = ", ".join(sorted(other.stem for other in path.parent.glob("[!.]*.npz"))) or "none"
        raise DeckError(f"No deck {name!r} (learned: {known}). Teach it with: cheney learn {name}")
    samples, adapter, digest = read_deck(path)
    if digest != reader.digest:
        adapter = fit_adapter(reader, samples.patches, samples.cards)
        with suppress(OSError):  # a read-only home only costs this fitting every time
            _write(path, samples, adapter, reader)
    elif not _adapter_is_valid(adapter):
        raise _damaged(path)
    return adapter


def read_deck(path: Path) -> tuple[Samples, Adapter, str]:
    """A deck's samples, its adapter, and the digest of the weights that the adapter fits."""
    data = read_limited(path, _LARGEST_DECK)
    try:
        with np.load(io.BytesIO(data)) as stored:
            if sum(entry.file_size for entry in stored.zip.infolist()) > _LARGEST_DECK * 10**6:
                raise DeckError(f"{path} unpacks to over {_LARGEST_DECK} MB. Learn the deck again.")
            if int(stored["version"]) > VERSION:
                raise DeckError(f"{path} was written by a newer cheney. Upgrade cheney to use it.")
            samples = Samples(stored["patches"], stored["cards"], stored["views"])
            if not _samples_are_valid(samples) or stored.zip.testzip():
                raise _damaged(path)
            return samples, Adapter(stored["weights"], stored["bias"]), str(stored["reader"])
    except DeckError:
        raise
    except Exception as error:  # zipfile and NumPy raise a dozen kinds of error on bad data
        raise _damaged(path) from error


def _samples_are_valid(samples: Samples) -> bool:
    patches, cards = samples.patches, samples.cards
    return (
        patches.shape == (len(cards), *PATCH_SIZE[::-1], 3)
        and patches.dtype == np.uint8
        and cards.shape == samples.views.shape == (len(cards),)
        and cards.dtype.kind == samples.views.dtype.kind == "i"
        and NO_CARD <= cards.min() <= cards.max() < len(DECK)
    )


def _adapter_is_valid(adapter: Adapter) -> bool:
    pairs = zip(vars(adapter).values(), vars(Adapter.open_minded()).values(), strict=True)
    return all(
        array.shape == model.shape and array.dtype.kind == "f" and np.isfinite(array).all()
        for array, model in pairs
    )


def _damaged(path: Path) -> DeckError:
    return DeckError(f"{path} is damaged. Move it away, and learn the deck again.")


def _write(path: Path, samples: Samples, adapter: Adapter, reader: Network) -> None:
    archive = io.BytesIO()
    np.savez_compressed(
        archive, version=VERSION, reader=reader.digest, **vars(samples), **vars(adapter)
    )
    write_atomically(path, archive.getvalue())
