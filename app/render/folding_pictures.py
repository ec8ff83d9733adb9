"""Drawing the folding trick's figures: as text for a terminal, and as SVG."""

import textwrap
from html import escape

from cheney.tricks.cards import Card
from cheney.tricks.folding.figures import Figure, Tile

TEXT_KEY = "(9S) is face down, * marks the group, # is a dark place and . a light one."
_WIDTH, _HEIGHT = 84, 124
_GROUNDS = {None: "#e4e8e6", True: "#55605c", False: "#f7f1df"}


def as_text(figure: Figure) -> str:
    """A figure in plain characters."""
    lines = [figure.title, *textwrap.wrap(figure.text, 88), ""]
    for row in figure.rows:
        colours = [{None: " ", True: "#", False: "."}[tile.dark] for tile in row]
        cards = [f"{tile.lying}{'*' * tile.in_group}" for tile in row]
        lines.append("".join(f" {a} {b:<7}" for a, b in zip(colours, cards, strict=True)))
        lines.append("".join(f"   {tile.note:<7}" for tile in row))
    return "\n".join(line.rstrip() for line in lines) + "\n"


def as_svg(figure: Figure) -> str:
    """A figure as a picture that stands alone."""
    width, height = _WIDTH * len(figure.rows[0]), _HEIGHT * len(figure.rows)
    points = " ".join(f"{(c + 0.5) * _WIDTH:g},{r * _HEIGHT + 52}" for r, c in figure.path)
    path = f'<polyline points="{points}" fill="none" stroke="#0b6e75" stroke-width="9"/>'
    tiles = [
        f'<g transform="translate({c * _WIDTH} {r * _HEIGHT})">{_draw(tile)}</g>'
        for r, row in enumerate(figure.rows)
        for c, tile in enumerate(row)
    ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" '
            f'text-anchor="middle"><title>{escape(figure.title)}</title>',
            f'<rect width="{width}" height="{height}" fill="{_GROUNDS[None]}"/>',
            path if points else "",
            *tiles,
            "</svg>\n",
        ]
    )


def _draw(tile: Tile) -> str:
    card, up = tile.lying.card, tile.lying.face_up
    label = f"{card.rank}{card.suit.sign}\ufe0e" if isinstance(card, Card) else str(card)
    ink = "#b3161c" if isinstance(card, Card) and card.suit.value in "DH" else "#111"
    edge = 'stroke="#f0a500" stroke-width="6"' if tile.in_group else 'stroke="#222"'
    ground = _GROUNDS[tile.dark]
    place = f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="{ground}"/>'
    return (
        f"{'' if tile.dark is None else place}"
        f'<rect x="12" y="10" width="60" height="84" rx="7" fill="{"#fff" if up else "#27478f"}" '
        f"{edge}/>"
        f'<text x="42" y="60" font-size="{23 if up else 16}" fill="{ink if up else "#cfdaf5"}">'
        f"{label}</text>"
        f'<text x="42" y="115" font-size="16" font-weight="bold" '
        f'fill="{"#fff" if tile.dark else "#111"}" stroke="{ground}" stroke-width="5" '
        f'paint-order="stroke">{escape(tile.note)}</text>'
    )
