"""The whole folding routine over a loopback stream, read by the real networks."""

from dataclasses import replace
from itertools import count

from cheney.demo import scenes
from cheney.tricks.folding.grid import ACES, CELLS
from cheney.tricks.folding.pile import turn
from tests.app.perform.hosting import headline, hosted, revealed
from tests.browser import expect
from tests.builders import dealt, folded

PLACES = dict(zip(CELLS, scenes.grid(16 * [None]), strict=True))
FOLDS = {
    "left": "left column",
    "top2": "top 2 rows",
    "right": "right column",
    "bottom": "bottom row",
}


def layout(piles):
    tops = {cell: pile[0].card if pile[0].face_up else None for cell, pile in piles.items()}
    return [replace(PLACES[cell], card=card) for cell, card in tops.items()]


def test_the_routine_needs_no_tap_from_the_grid_to_the_reveal(recogniser, visit):
    views = folded(dealt(), f"{' '.join(FOLDS)} left")
    with hosted(recogniser, "folding") as show:
        performer, audience = visit(show.performer), visit(show.audience)
        expect(audience.locator("#prediction")).to_contain_text("sealed")
        show.lay(layout(dealt()))
        expect(headline(performer)).to_have_text("Consistent. Now fold")
        for words, piles in zip(FOLDS.values(), views, strict=False):
            show.lay(layout(piles))
            expect(audience.locator("#choice")).to_have_text(f"You chose the {words}.")
        show.lay(layout(views[-1]))
        (pile,) = views[-1].values()
        are_up = next(lying.face_up for lying in pile if lying.card in ACES)
        hold = "Spread the pile as it lies" if are_up else "Turn the pile over"
        expect(headline(performer)).to_have_text(hold)
        assert "aces" not in audience.content()
        assert audience.locator('[data-card]:not([data-card="down"])').count() == 0

        performer.keyboard.press("Space")
        expect(revealed(audience, "AS")).to_be_visible()
        expect(audience.locator("#prediction")).to_contain_text("only the aces will lie face up")
        performer.get_by_role("button", name="Explain this grid").click()
        expect(audience.locator("#slide h1")).to_have_text("Your grid")
        performer.locator("#advance").click()
        expect(audience.locator("#slide .dark")).to_have_count(8)
        lit = audience.locator("#slide .squares > div").evaluate_all(
            "squares => squares.map(square => square.classList.contains('lit'))"
        )
        assert lit == [dealt()[cell][0].card in ACES for cell in CELLS]


def test_a_last_pile_with_a_back_at_each_end_that_was_moved_is_told_by_a_face(recogniser, visit):
    def ends_in_backs(seed):
        (pile,) = folded(dealt(seed), f"{' '.join(FOLDS)} left")[-1].values()
        return not pile[0].face_up and pile[-1].face_up

    grid = dealt(next(filter(ends_in_backs, count())))
    *views, last = folded(grid, f"{' '.join(FOLDS)} left")
    with hosted(recogniser, "folding") as show:
        performer = visit(show.performer)
        cues = "Consistent. Now fold", "Fold 2", "Fold 3", "Fold 4", "Fold 5"
        for piles, words in zip((grid, *views), cues, strict=True):
            show.lay(layout(piles))
            expect(headline(performer)).to_have_text(words)
        pile = turn(last[2, 2])
        show.lay(layout({(1, 2): pile}))
        expect(headline(performer)).to_have_text("Uncover a face")
        face = next(lying for lying in pile if lying.face_up)
        show.lay(layout({(1, 2): (face,), (1, 3): pile}))
        hold = "Spread the pile as it lies" if face.card in ACES else "Turn the pile over"
        expect(headline(performer)).to_have_text(hold)


def test_the_page_says_when_the_camera_has_lost_the_folds(recogniser, visit):
    first, *_, last = folded(dealt(), f"{' '.join(FOLDS)} left")
    with hosted(recogniser, "folding") as show:
        performer = visit(show.performer)
        for piles, words in ((dealt(), "Consistent. Now fold"), (first, "Fold 2")):
            show.lay(layout(piles))
            expect(headline(performer)).to_have_text(words)
        show.lay(layout(last))
        expect(performer.locator("#cue .warn")).to_be_visible()
        expect(performer.locator("#cue .warn")).to_contain_text("Tap")
