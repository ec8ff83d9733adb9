"""A short first lesson, worked in the user's own convention."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from cheney.rehearse.captions import labelled, labelled_row
from cheney.rehearse.dealer import deal, toss
from cheney.rehearse.question import Spread
from cheney.render.folding_pictures import as_svg
from cheney.storage.history import Role
from cheney.tricks.cards import Card, Suit
from cheney.tricks.five_card.convention import ACES_SORTED, Convention
from cheney.tricks.five_card.patterns import STANDARD_TABLE, pattern_words
from cheney.tricks.five_card.skills import Skill, has_skills
from cheney.tricks.five_card.trick import Trick, ordinary
from cheney.tricks.five_card.variants import make_trick
from cheney.tricks.folding.figures import figures
from cheney.tricks.folding.grid import Group, name_group
from cheney.tricks.folding.guide import Guide
from cheney.tricks.folding.simulation import simulate
from cheney.tricks.notation import parse_cards
from cheney.tricks.results import Layout

HAND = ordinary(parse_cards("9C JH 5D 2H 8S"))
"""One pair only, whose count goes round the king whichever way it is counted."""
_MNEMONIC = (
    "The first card does most of the work: low means 1 or 2, middle 3 or 4, high 5 or 6. "
    "Take the smaller number if the last two cards rise, and the larger if they fall."
)
_TIED = ordinary(parse_cards("7H 7C 3S"))


@dataclass(frozen=True, slots=True)
class Step:
    """One screen of the lesson."""

    title: str
    text: Sequence[str]
    layout: Spread | None = None
    walk: Sequence[str] = ()
    """Ranks to light on a clock face, the base's first."""
    table: Sequence[Spread] = ()
    """The six patterns, for the distances 1 to 6."""
    role: Role | None = None
    """With `skill`, what to practise after this step."""
    skill: Skill | None = None
    chapter: str = "five-card"
    drawing: str = ""
    """An SVG picture."""


def lesson(trick: Trick) -> list[Step]:
    """The classic trick from nothing, or a variant by a worked example."""
    if not has_skills(trick):
        random = Random(1)
        trick = toss(trick, random)
        return _worked(trick, trick.hide(deal(trick, random)), trick.name)
    classic = make_trick(convention=trick.convention)
    steps = _classic(classic)
    if trick.name != classic.name:
        steps += _worked(trick, trick.hide([*HAND[:4], trick.deck[-1]]), "with a joker")
    return steps


def folding_lesson(group: Group) -> list[Step]:
    """The folding trick: what to do at each step, and why it works, drawn on one run."""
    shuffle, dealt, pairs, snake, colours, folds, last = figures(simulate(Random(4), group))
    doing = [Guide(group, done).instruction for done in range(4)]
    effect = (
        "The audience mixes faces and backs, and folds a grid of 16 cards into one pile as they "
        f"please. In that pile, only {name_group(group)} face the other way. In these pictures "
        "they have a gold edge, and blue cards are face down."
    )
    folding = (
        "The audience picks any crease. Turn each pile on one side of it over, onto the pile "
        "opposite. Never slide one across. Go on until one pile is left."
    )
    camera = (
        "To perform it, open Perform and lay the grid under the camera. cheney checks it, follows "
        "the folds, and tells you which way up to hold the pile."
    )
    steps = [
        ("The folding trick", [effect, doing[0]], shuffle),
        ("The deal", [doing[1], dealt.text], dealt),
        ("The pairs", [doing[2], "Keep each pair together.", pairs.text], pairs),
        ("The snake", [doing[3], snake.text], snake),
        ("A hidden chessboard", [colours.text], colours),
        ("The folds", [folding, folds.text], folds),
        ("The last pile", [last.text, camera], last),
    ]
    return [
        Step(
            title,
            text,
            role=Role.FOLDING if figure in (colours, last) else None,
            chapter="folding",
            drawing=as_svg(figure),
        )
        for title, text, figure in steps
    ]


def _pattern_table(convention: Convention, three: Sequence[Card]) -> list[Spread]:
    """Three cards laid for each distance from 1 to 6."""
    return [labelled(convention.arrange(three, way), convention) for way in convention.table]


def _order_rules(convention: Convention) -> list[str]:
    """How to tell low from high."""
    ranks = f"Ranks run {ACES_SORTED[convention.ace]}."
    suits = f"Suits run {', '.join(Suit(letter).name.lower() for letter in convention.suits)}."
    if convention.sort == "rank-first":
        return [
            f"The lower rank is lower. {ranks}",
            f"Between equal ranks, the suit decides. {suits}",
        ]
    return [f"The lower suit is lower. {suits}", f"Within a suit, the rank decides. {ranks}"]


def _classic(trick: Trick) -> list[Step]:
    convention, layout = trick.convention, trick.hide(HAND)
    reading = trick.read_layout(layout)
    base, hidden = ordinary([reading.base or HAND[0], layout.hidden])
    three = [card for card in HAND if card not in (base, hidden)]
    distance, way = convention.distance(base, hidden), convention.count
    walk = [str(convention.count_from(base, n).rank) for n in range(distance + 1)]
    return [
        Step(
            "The five-card trick",
            [
                "A spectator deals five cards. The assistant hides one, and lays the other four "
                "in a row. The magician, who saw nothing, names the hidden card.",
                "The row is a message. One card gives the suit, and the order of the other three "
                "gives the rank. Let us send one, with this hand.",
            ],
            Spread.of(HAND),
        ),
        Step(
            "Find the pair",
            [
                "There are five cards and only four suits, so two cards always share a suit. "
                "If several do, any two will serve.",
                "You will hide one of the pair. The other, the base, goes in the row and tells "
                "the magician the suit.",
            ],
            Spread.of(HAND, ["pair" if card in (base, hidden) else "" for card in HAND]),
        ),
        Step(
            "Choose which to hide",
            [
                "Picture the ranks on a clock face, with the ace next to the king. Counting "
                f"{way}, one card of the pair always reaches the other in six steps or fewer. "
                "It is the base, and the card that it reaches is hidden.",
                f"From {hidden} to {base} is {13 - distance} steps: too far. From {base} to "
                f"{hidden} is {distance}. So hide {hidden}, and remember the distance, {distance}.",
            ],
            Spread.of([base, hidden], ["base", "hidden"]),
            walk,
            role=Role.DRILL,
            skill=Skill.PAIR,
        ),
        Step(
            "Low, middle and high",
            [
                "Three cards are left. Of any three, one is low, one middle and one high.",
                *_order_rules(convention),
                "Here is a harder case, with two sevens.",
            ],
            labelled(convention.sorted(_TIED), convention),
            role=Role.DRILL,
            skill=Skill.TIES,
        ),
        Step(
            "Spell the distance",
            [
                "Three cards can lie in six orders: one for each distance. These six patterns "
                "are all that you must learn by heart.",
                *([_MNEMONIC] if convention.table == STANDARD_TABLE else []),
                f"Our distance is {distance}, which is "
                f"{pattern_words(convention.table[distance - 1])}.",
            ],
            table=_pattern_table(convention, three),
            role=Role.DRILL,
            skill=Skill(convention.table[distance - 1]),
        ),
        Step(
            "Lay the row",
            [
                "The row has four slots, counted from the magician's left. "
                f"{convention.describe()['base']} The pattern fills the other three.",
                trick.explain_hiding(layout)[-1],
            ],
            labelled_row(ordinary(layout.row), trick),
            role=Role.ASSISTANT,
        ),
        Step(
            "Now be the magician",
            ["Read the same row back.", *trick.explain(reading)],
            Spread.of(layout.row),
            walk,
            role=Role.MAGICIAN,
        ),
    ]


def _worked(trick: Trick, layout: Layout, name: str) -> list[Step]:
    captions = [*range(1, len(layout.row) + 1), "hidden"]
    return [
        Step(
            f"The assistant's part: {name}",
            trick.explain_hiding(layout),
            Spread.of([*layout.row, layout.hidden], captions),
            role=Role.ASSISTANT,
        ),
        Step(
            f"The magician's part: {name}",
            trick.with_signal(layout.signal).explain(trick.read_layout(layout)),
            Spread.of(layout.row),
            role=Role.MAGICIAN,
        ),
    ]
