"""A reviewer that is shown written tables, as the tracker would give them."""

from dataclasses import replace

from cheney.pipeline import Handling, Pipeline, Seating, SeatSource
from cheney.pipeline.snapshot import Tracking
from cheney.review.reviewer import Reviewer
from cheney.round import Round
from cheney.tricks.five_card.variants import CLASSIC
from cheney.vision.sources.shots import SourceState
from cheney.vision.table import Table
from cheney.vision.track.settle import Settled
from tests.builders import row

HAND, RIGHT, WRONG = "9S 7C 3S AH KD", "3S KD 7C AH", "3S 7C KD AH"
LEFT = "7C 3S AH KD"
HAND_2, RIGHT_2 = "3D 8C QH 7S KS", "7S QH 8C 3D"
BARE = ("", 1)
GIVEN = Seating(source=SeatSource.GIVEN)


def shown(*states, trick=CLASSIC, on_page=False, seating=GIVEN, handling=Handling.TABLE):
    """Each state is cards in a row or a table, with its seconds if they are not 3.

    Its cards come to rest as it begins, and it settles a fifth of a second later.
    """
    reviewer, step, places = Reviewer(trick, on_page), 0, {}
    pipeline = Pipeline(None, Round(trick), seating, handling)
    for state in states:
        table, seconds = state if isinstance(state, tuple) else (state, 3)
        table = table if isinstance(table, Table) else row(table)
        places = {
            (seen.card, seen.anchor): places.get((seen.card, seen.anchor), step / 10)
            for seen in table.faces
        }
        resting = tuple((seen, places[seen.card, seen.anchor]) for seen in table.faces)
        settled = Settled(table, (step + 2) / 10)
        for tenth in range(round(10 * seconds)):
            seen = Tracking(SourceState.LIVE, time=step / 10, current=table, resting=resting)
            if tenth >= 2:
                seen = replace(seen, settled=settled, issued=settled if tenth == 2 else None)
            reviewer.hear(pipeline.take(seen))
            step += 1
    reviewer.hear(pipeline.finish())
    return reviewer


def lines(*states, **options):
    return [found.as_json() for found in shown(*states, **options).rounds]


def endings(*states, **options):
    return [line["ending"] for line in lines(*states, **options)]
