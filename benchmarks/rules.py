"""What each written rule of the recogniser earns: every picture it acts on is read without it.

A rule that stops no wrong answer, and wins no more pictures than it loses, should be deleted.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch

from benchmarks.accuracy import loaded
from benchmarks.blur import BLURS, softened
from benchmarks.cases import Case, Verdict, photo_case
from benchmarks.fans import turned_fans
from benchmarks.grids import grid_case
from benchmarks.material import dev_photos, hard_photos, kept_out_photos, material_parser
from benchmarks.poses import trial
from cheney.vision.recogniser import Recogniser
from datasets.art.material import Art


@dataclass(frozen=True)
class Rule:
    """A function of `cheney.vision`, and what it would give if it never acted."""

    path: str
    idle: Callable[..., Any] = lambda *given: False

    def left_out(self) -> AbstractContextManager[Any]:
        """The recogniser without this rule."""
        return patch(f"cheney.vision.{self.path}", self.idle)

    def watched(self, acted: set["Rule"]) -> AbstractContextManager[Any]:
        """The recogniser as it is, but the rule adds itself to `acted` when it acts."""
        rule = resolve_name(f"cheney.vision.{self.path}")

        def watching(*given: object) -> object:
            result = rule(*given)
            if result != self.idle(*given):
                acted.add(self)
            return result

        return patch(f"cheney.vision.{self.path}", watching)


RULES = (
    Rule("detect.looking._look_at_speck", lambda network, pyramid, look: look),
    Rule("detect.looking._with_backs_of", lambda wider, boxes: boxes),
    Rule("recogniser._doubtful_places", lambda assembly: []),
    Rule("recogniser.held_up", lambda first, look: None),
    Rule("recogniser.examined", lambda network, pyramid, boxes: boxes),
    Rule("recogniser.with_lookalikes", lambda assembly, picture, look: assembly),
    Rule("recogniser.without_reflections", lambda cards, picture: cards),
    Rule("assemble.candidates._needs_witness"),
    Rule("assemble.candidates._fit_of_size", lambda shape, heights: 1),
    Rule("assemble.cards._is_stray_corner"),
    Rule("assemble.cards._from_clipped_corner", lambda group, cards: math.inf),
    Rule("assemble.inspection._is_phantom"),
    Rule("assemble.inspection._is_spare"),
    Rule("assemble.inspection._is_clipped"),
    Rule("assemble.layout._indices_cross"),
    Rule("assemble.arrange.lie_among_backs"),
    Rule("assemble.missing._outlines_two_cards"),
    Rule("assemble.missing.checked_twice", lambda checker, maps: maps),
    Rule("assemble.missing._stray_face", lambda line, maps, picture: None),
    Rule("assemble.missing._next_index_is_hidden", lambda line, maps, picture: None),
    Rule("assemble.missing._end_is_covered"),
    Rule("assemble.missing._unlike_table", lambda points, line, picture: 1),
    Rule("assemble.missing._side_is_covered"),
    Rule("assemble.missing._has_a_lid"),
    Rule("assemble.missing._has_gap"),
    Rule("assemble.missing._end_card_is_cut"),
)
_EFFECTS = "acts", "stops wrong", "makes wrong", "wins", "loses"


def effects(recogniser: Recogniser, cases: Iterable[Case]) -> dict[Rule, Counter[str]]:
    """For each rule, the number of pictures on which it has each effect."""
    counts: dict[Rule, Counter[str]] = defaultdict(Counter)
    for case in cases:
        acted: set[Rule] = set()
        with ExitStack() as watches:
            for rule in RULES:
                watches.enter_context(rule.watched(acted))
            verdict = case.verdict(recogniser.see(case.picture))
        for rule in acted:
            with rule.left_out():
                without = case.verdict(recogniser.see(case.picture))
            counts[rule].update(["acts", *[_effect(verdict, without)] * (verdict != without)])
    return counts


def _effect(verdict: Verdict, without: Verdict) -> str:
    if "wrong" in (verdict, without):
        return "makes wrong" if verdict == "wrong" else "stops wrong"
    return "wins" if verdict == "right" else "loses"


def real_cases(photos: Path) -> Iterator[Case]:
    """Every photo that is not trained on; the fans, turned; the dev hands, each at one blur."""
    labels = chain(dev_photos(photos), hard_photos(photos), kept_out_photos(photos))
    for label, picture in chain(loaded(labels), turned_fans(photos)):
        yield photo_case(label, picture)
    hands = (label for label in dev_photos(photos) if 4 <= len(label.cards) <= 6)
    for n, (label, picture) in enumerate(loaded(hands)):
        yield photo_case(label, softened(picture, BLURS[n % len(BLURS)]))


def composed_cases(art: Art, seeds: range) -> Iterator[Case]:
    """The tables of `benchmarks.poses`, and a tenth as many grids, some short of a card."""
    for seed in seeds:
        posed = trial(art, seed)
        yield Case(posed.staged.picture, posed.verdict)
    for seed in seeds[: len(seeds) // 10]:
        yield grid_case(art, seed, whole=seed % 3 > 0)


def main() -> None:
    parser = material_parser(__doc__)
    parser.add_argument("--tables", type=int, default=2000)
    parser.add_argument("--first", type=int, default=100_000, help="the first table's seed")
    options = parser.parse_args()
    art = Art(options.material / "art", kept_out=True)
    sets = {
        "real": real_cases(options.material / "photos"),
        "composed": composed_cases(art, range(options.first, options.first + options.tables)),
    }
    for name, cases in sets.items():
        counts = effects(Recogniser(models=options.models), cases)
        print(f"{name:<48}", *(f"{effect:>12}" for effect in _EFFECTS))
        for rule in RULES:
            print(f"{rule.path:<48}", *(f"{counts[rule][effect]:>12}" for effect in _EFFECTS))


if __name__ == "__main__":
    main()
