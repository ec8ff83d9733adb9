"""Tables for tests, written as text: cards, `down`, `?` (unread) and `-` (a missing cell).

Every outline fits a frame of 1280×720.
"""

from itertools import accumulate
from random import Random

from cheney.tricks.folding import pile as folding
from cheney.tricks.folding.grid import ACES, CELLS
from cheney.tricks.notation import parse_card
from cheney.vision.table import Sighting, Table


def sighting(word, x, y, width=140, height=196):
    """One upright card with its centre at (x, y)."""
    left, right, top, bottom = x - width / 2, x + width / 2, y - height / 2, y + height / 2
    card = None if word in ("down", "?") else parse_card(word)
    outline = ((left, top), (right, top), (right, bottom), (left, bottom))
    return Sighting(card, 0.999, outline, (x, y), face_down=word == "down")


def row(text, doubts=(), row_doubts=()):
    """Cards side by side, from left to right."""
    words = text.split()
    left = 640 - 80 * (len(words) - 1)
    seen = tuple(sighting(word, left + 160 * n, 360) for n, word in enumerate(words))
    return Table(seen, tuple(doubts), seen or None, tuple(row_doubts))


def scattered(text, doubts=()):
    """Cards that form no row."""
    seen = (sighting(w, 160 + 160 * n, 200 + 300 * (n % 2)) for n, w in enumerate(text.split()))
    return Table(tuple(seen), tuple(doubts))


def grid(text, doubts=()):
    """Sixteen cells, row after row."""
    cells = [
        None if word == "-" else sighting(word, 445 + 130 * c, 120 + 160 * r, 100, 140)
        for (r, c), word in zip(CELLS, text.split(), strict=True)
    ]
    lines = tuple(tuple(cells[at : at + 4]) for at in range(0, 16, 4))
    return Table(tuple(filter(None, cells)), tuple(doubts), grid=lines)


def dealt(seed=0, group=ACES, reversed_cells=()):
    """The piles of a grid that was dealt by the rules, then had some cards reversed."""
    random = Random(seed)
    pile = folding.deal(folding.shuffle(random, group))
    piles = folding.snake(folding.move_pairs(pile, [random.random() < 0.5 for _ in range(8)]))
    return piles | {cell: folding.turn(piles[cell]) for cell in reversed_cells}


def good_grid(seed=0, group=ACES, reversed_cells=()):
    """The text of such a grid."""
    piles = dealt(seed, group, reversed_cells)
    return " ".join(str(piles[cell][0].shows) for cell in CELLS)


def turned_grid(seed=0, group=ACES, reversed_cells=()):
    """The text of the same grid after each row was turned end over end."""
    piles = dealt(seed, group, reversed_cells)
    return " ".join(str(folding.turn(piles[r, 3 - c])[0].shows) for r, c in CELLS)


def piles_table(piles, shift=(0, 0)):
    """The tops of some piles, on the lattice of `grid`. The shift is in rows and columns."""
    return Table(
        tuple(
            sighting(
                str(pile[0].shows), 445 + 130 * (c + shift[1]), 120 + 160 * (r + shift[0]), 100, 140
            )
            for (r, c), pile in sorted(piles.items())
        )
    )


def folded(piles, folds):
    """The piles after each of some folds, such as `top left2`."""
    return list(accumulate(folding.parse_folds(folds), folding.fold_piles, initial=piles))[1:]


def slid(piles, fold, source):
    """The piles after a fold in which one was slid across and not turned."""
    return folded(piles | {source: folding.turn(piles[source])}, fold)[0]
