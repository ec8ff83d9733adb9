"""What `cheney dataset` and `cheney train` gain on a drawn deck whose ranks are strange letters."""

import argparse
import json
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from benchmarks.child import cost_of_python
from cheney.demo.cards import draw_card
from cheney.models.shapes import FACE
from cheney.render.drawing.lettering import glyphs
from cheney.render.drawing.suits import draw_suit, ink_of
from cheney.tricks.cards import DECK, Card
from cheney.tricks.notation import spell
from datasets.art.prints import HEIGHT, Print, plain, stamp
from datasets.chance import Chance
from datasets.scenes.trials import laid_in_rows

_RANKS = "EFGHLMNPRSUXZ"


@cache
def _face(card: Card) -> Print:
    picture = draw_card(card, HEIGHT)[..., :3].copy()
    for _ in range(2):
        picture[10:125, 5:58] = picture[8, 60]
        stamp(
            picture, glyphs(_RANKS[card.number % 13], 160, 560), (12, 14, 54, 68), ink_of(card.suit)
        )
        draw_suit(picture, card.suit, (33, 98), 46)
        picture = np.ascontiguousarray(picture[::-1, ::-1])
    return Print(picture, FACE)


def photograph(folder: Path, hands: list[list[Card]], seed: int) -> None:
    """A picture of each hand in a row, named by its cards."""
    folder.mkdir(parents=True)
    for number, hand in enumerate(hands):
        chance = Chance(seed + number)
        felt = plain(chance.colour(value=(0.2, 0.5)), (1280, 960))
        picture = laid_in_rows([[_face(card) for card in hand]], felt, chance)
        cv2.imwrite(str(folder / f"{spell(hand)}.jpg"), picture)


def dealt(decks: int, seed: int) -> list[list[Card]]:
    """Shuffled decks in hands of five. The last hand of each takes three cards a second time."""
    shuffled = [Chance(seed + n).sample(DECK, len(DECK)) for n in range(decks)]
    return [(deck * 2)[start : start + 5] for deck in shuffled for start in range(0, 52, 5)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder, for the pictures and the model")
    parser.add_argument("--scenes", default=500)
    parser.add_argument("--size", default=416)
    parser.add_argument("--epochs", default=30)
    options = parser.parse_args()
    photos, fresh, data, model = (options.folder / n for n in ("photos", "fresh", "set", "a.onnx"))
    photograph(photos, dealt(4, 0), 0)
    photograph(fresh, dealt(5, 1000), 1000)
    sizes = "--size", options.size, "--epochs", options.epochs
    for words in (
        ("dataset", photos, "-o", data, "--scenes", options.scenes),
        ("train", data / "data.yaml", "-o", model, *sizes),
    ):
        cost = cost_of_python("-m", "cheney", *words)
        print(f"{cost.output}cheney {words[0]} took {cost.cpu_seconds:.0f} CPU seconds", flush=True)
    for name, weights in (("shipped", ()), ("trained", ("--weights", model))):
        output = cost_of_python("-m", "cheney", "evaluate", fresh, "--json", *weights).output
        print(name, dict(list(json.loads(output).items())[:7]))


if __name__ == "__main__":
    main()
