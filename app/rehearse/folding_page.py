"""Why the folding trick works, as a page of figures to read or print."""

from collections.abc import Sequence
from pathlib import Path

from cheney.render.folding_pictures import as_svg
from cheney.tricks.folding.figures import Figure
from cheney.web.templates import render


def folding_page(figures: Sequence[Figure]) -> str:
    """One HTML page that needs no other file."""
    return render(Path(__file__).with_name("folding.html"), figures=figures, as_svg=as_svg)
