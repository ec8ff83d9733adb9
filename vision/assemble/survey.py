"""All that the networks found in one picture, from which its `Table` is laid out."""

from dataclasses import dataclass, replace

from cheney.vision.assemble.arrange import arrange
from cheney.vision.assemble.cards import Assembly
from cheney.vision.assemble.inspection import Inspector
from cheney.vision.detect.locate import Look
from cheney.vision.detect.looking import card_height
from cheney.vision.plane import Plane
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Table, View


@dataclass(frozen=True, eq=False)
class Hint:
    """What one frame passes on to the next: the plane and the zoom are kept while they fit."""

    plane: Plane
    card_height: float | None
    size: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Survey:
    """One picture's cards, in the flat coordinates of `picture.plane`."""

    assembly: Assembly
    look: Look
    """The closest look that was taken at the cards."""
    picture: Pyramid
    """Flipped back, if the view is mirrored."""
    view: View
    inspector: Inspector

    def table(self) -> Table:
        """How the cards lie, and what is in doubt."""
        table = arrange(self.assembly, self.look, self.picture, self.view, self.inspector)
        size = self.picture.width, self.picture.height
        return replace(table, hint=Hint(self.look.plane, card_height(self.look), size))
