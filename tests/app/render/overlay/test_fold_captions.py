"""The overlay's caption for a last pile."""

import pytest

from cheney.render.overlay.folds import folds_caption
from cheney.round import Folding
from cheney.tricks.folding.following import FoldProgress
from cheney.tricks.folding.grid import ACES, judge, parse_grid
from tests.builders import good_grid


@pytest.mark.parametrize(("turn_over", "sign"), [(None, "?"), (False, "✓"), (True, "✓")])
def test_a_last_pile_is_ticked_only_once_its_way_up_is_known(turn_over, sign):
    progress = FoldProgress(one_pile=True, turn_over=turn_over)
    folding = Folding(judge(parse_grid(good_grid())), ACES, (), progress)
    assert folds_caption(folding).sign == sign
