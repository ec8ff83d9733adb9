"""The benchmark that reads pictures again without one rule of the recogniser."""

from dataclasses import replace
from pathlib import Path

from benchmarks.cases import photo_case
from benchmarks.rules import effects
from cheney.demo.scenes import row, scene
from cheney.evaluate.labels import Label

HAND = "3S 9S AH 7C KD"


def test_a_rule_is_credited_with_the_wrong_answer_that_it_stops(recogniser):
    layout = row(HAND)
    label = Label(Path(), tuple(placed.card for placed in layout), order=True)
    gapped = photo_case(label, scene([*layout[:2], *layout[3:]]))
    counts = effects(recogniser, [gapped, replace(gapped, picture=scene(layout))])
    earning = {rule.path: count for rule, count in counts.items() if set(count) != {"acts"}}
    assert earning == {"assemble.missing._has_gap": {"acts": 1, "stops wrong": 1}}
