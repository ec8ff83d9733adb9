"""How people lay cards. Places are x, y and a turn in radians; a card is 1 tall."""

import math

from datasets.chance import Chance

Place = tuple[float, float, float]


def any_layout(chance: Chance, reach: float) -> list[Place]:
    """Places, lowest card first, for a view that is `reach` cards across."""
    kinds = [_scatter, _row, _tucked, fan, _cascade, grid, pairs]
    return chance.choices(kinds, [29, 25, 14, 12, 7, 5, 8])[0](chance, reach)


def _scatter(chance: Chance, reach: float) -> list[Place]:
    apart = chance.choice([0.3, 0.45, 0.7, 1.05])
    spread = max(reach * chance.uniform(0.25, 0.55), 0.6)
    places: list[Place] = []
    for _ in range(chance.randint(1, 16)):
        x, y = chance.uniform(-spread, spread), chance.uniform(-spread, spread)
        if all(math.hypot(x - a, y - b) > apart for a, b, _ in places):
            places.append((x, y, chance.uniform(0, 2 * math.pi)))
    return places[:10]


def _row(chance: Chance, reach: float) -> list[Place]:
    step = chance.uniform(0.16, 0.7) if chance.odds(0.5) else chance.uniform(0.7, 1.05)
    untidy = chance.uniform(0, 0.09)
    places = [
        (n * step + chance.gauss(0, step * 0.06), chance.gauss(0, untidy), chance.gauss(0, untidy))
        for n in range(chance.randint(3, 7))
    ]
    return places[::-1] if chance.odds(0.2) else places


def _tucked(chance: Chance, reach: float) -> list[Place]:
    """A row, with one more card slid under it so that only a strip or a corner shows."""
    step = chance.uniform(0.5, 1)
    row = [(n * step, chance.gauss(0, 0.03), chance.gauss(0, 0.03)) for n in range(3)]
    shows = chance.uniform(0.07, 0.36) * chance.choice([1, -1])
    x, y, turn = chance.choice(row)
    if chance.odds(0.5):
        x, y = x + chance.gauss(0, 0.12), y + shows
    else:
        x, y = (row[-1][0] if shows > 0 else 0) + shows, y + chance.gauss(0, 0.04)
    return [(x, y, turn + chance.gauss(0, 0.08)), *row]


def fan(chance: Chance, reach: float) -> list[Place]:
    """Cards turned about a pivot, sometimes so unevenly that an index is half hidden."""
    radius = chance.scale(0.3, 1.6)
    step = chance.uniform(0.12, 0.36) / (radius + 0.4)
    uneven = chance.choice([0.1, 0.1, 0.25])
    turns = [
        (n + chance.gauss(0, uneven)) * step for n in range(chance.choice([3, 4, 5, 5, 5, 7, 11]))
    ]
    return [(radius * math.sin(turn), -radius * math.cos(turn), turn) for turn in turns]


def _cascade(chance: Chance, reach: float) -> list[Place]:
    step, drift = chance.uniform(0.2, 0.45), chance.choice([0, 0, 0.17])
    return [
        (column * 0.95 + n * drift + chance.gauss(0, 0.02), n * step, chance.gauss(0, 0.04))
        for column in range(chance.randint(1, 3))
        for n in range(chance.randint(1, 5))
    ]


def grid(chance: Chance, reach: float) -> list[Place]:
    """Rows of four, with the odd cell empty."""
    gap, untidy = chance.scale(0.02, 0.35), chance.uniform(0, 0.05)
    return [
        (c * (0.72 + gap) + chance.gauss(0, untidy / 2), r * (1 + gap), chance.gauss(0, untidy))
        for r in range(chance.randint(2, 4))
        for c in range(4)
        if r + c == 0 or chance.odds(0.87)
    ]


def patience(chance: Chance) -> list[list[Place]]:
    """Piles, lowest card first, in which each card shows a strip of the one under it."""
    step, pitch = chance.scale(0.16, 0.45), chance.uniform(0.85, 1.2)
    down = chance.choice([(0, step), (0, step), (0.8 * step, 0)])
    across = (pitch, 0) if down[1] else (0, pitch + 0.3)
    return [
        [
            (
                pile * across[0] + n * down[0] + chance.gauss(0, 0.02),
                pile * across[1] + n * down[1] + chance.gauss(0, 0.02),
                chance.gauss(0, 0.04),
            )
            for n in range(chance.randint(1, 4))
        ]
        for pile in range(chance.randint(1, 3))
    ]


def deck_under(chance: Chance, top: Place) -> list[Place]:
    """The cards under the top one of a deck, lowest first: squared up, leaning or untidy."""
    count, untidy = chance.randint(5, 10), chance.scale(0.004, 0.06)
    lean, twist = chance.array(2) * chance.choice([0.04, 0.09]), chance.gauss(0, 2 * untidy)
    return [
        (
            top[0] + lean[0] * n / count + chance.gauss(0, untidy),
            top[1] + lean[1] * n / count + chance.gauss(0, untidy),
            top[2] + twist * n / count + chance.gauss(0, 1.8 * untidy),
        )
        for n in range(count, 0, -1)
    ]


def pairs(chance: Chance, reach: float) -> list[Place]:
    """Cards in twos, one almost on top of the other, and some alone."""
    places: list[Place] = []
    for n in range(chance.randint(2, 4)):
        x, y, turn = n % 2 * 1.35, n // 2 * 1.35, chance.gauss(0, 0.3)
        places.append((x, y, turn))
        if chance.odds(0.65):
            shift = chance.scale(0.08, 0.4), chance.gauss(0, 0.08)
            places.append((x + shift[0], y + shift[1], turn + chance.gauss(0.2, 0.2)))
    return places
