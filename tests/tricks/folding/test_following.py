"""Inferring folds from the tops of the piles, and naming the slips of a grid."""

from random import Random

import pytest

from cheney.tricks.cards import DOWN
from cheney.tricks.folding import pile as folding
from cheney.tricks.folding.following import Follower
from cheney.tricks.folding.grid import ACES, CELLS, SNAKE, judge, judge_again, judge_both
from cheney.tricks.folding.pile import Lying, faces_of
from cheney.tricks.folding.views import CERTAIN, PileView, Top
from cheney.tricks.notation import parse_card
from tests.builders import dealt, folded, slid


def top(place, shows, presence=CERTAIN):
    if shows == DOWN:
        return Top(place, presence, CERTAIN)
    return Top(place, presence, -CERTAIN, {shows: CERTAIN})


def tops(piles, shift=0):
    return [top(complex(c, r) + shift, pile[0].shows) for (r, c), pile in piles.items()]


def view_of(piles, shift=0):
    return PileView(tops(piles, shift))


def following(piles, *views):
    follower = Follower.of(judge(faces_of(piles)), ACES)
    for view in views:
        follower = follower.seeing(view_of(view))
    return follower


def aces_lie_face_down(piles):
    (pile,) = piles.values()
    return not next(lying.face_up for lying in pile if lying.card in ACES)


def turned(piles):
    return {(r, 3 - c): folding.turn(pile) for (r, c), pile in piles.items()}


def test_any_folding_is_followed_through_skipped_views_shifts_and_miscounted_backs():
    followed = 0
    for seed in range(60):
        dice, piles, shift, skipped = Random(seed), dealt(seed), 0j, False
        follower = following(piles)
        while len(piles) > 1:
            piles = folding.fold_piles(piles, dice.choice(folding.open_folds(piles)))
            shift += complex(dice.gauss(0, 0.08), dice.gauss(0, 0.08))
            if skipped := len(piles) > 1 and not skipped and dice.random() < 0.25:
                continue
            view = tops(piles, shift)
            view += [top(dice.choice(view).place + 0.65, DOWN, 1)] * (dice.random() < 0.3)
            view += [top(-9 + 9j, DOWN)] * (dice.random() < 0.3)
            follower = follower.seeing(PileView(view))
            assert not follower.progress.slips
            assert len(piles) == 1 or follower.progress.turn_over is None
        assert follower.progress.turn_over in (None, aces_lie_face_down(piles))
        followed += follower.progress.turn_over is not None
    assert followed >= 58


def twin_endings():
    """Two piles that leave a back on top, whichever is folded onto the other."""
    for seed in range(99):
        views = folded(dealt(seed), "top left top left top")
        ends = [folded(views[-1], fold)[0] for fold in ("left", "right")]
        if not any(top.faces for end in ends for top in tops(end)):
            return following(dealt(seed), *views), views[-1], ends
    raise AssertionError


def test_a_last_pile_that_is_left_between_two_places_gets_no_way_up():
    follower, _, (left, right) = twin_endings()
    ways = [follower.seeing(view_of(end)).progress.turn_over for end in (left, right)]
    assert ways == [aces_lie_face_down(left), aces_lie_face_down(right)] and ways[0] != ways[1]
    between = follower.seeing(view_of(left, -0.45))
    assert between.progress.one_pile and between.progress.turn_over is None
    assert between.seeing(view_of(left)).progress.turn_over is None


@pytest.mark.parametrize("push", [0.1, 0.3, 0.5, 0.7])
def test_a_last_pile_that_is_pushed_towards_the_other_place_gets_no_wrong_way_up(push):
    follower, _, ends = twin_endings()
    for end, towards in zip(ends, (-1, 1), strict=True):
        way = follower.seeing(view_of(end, towards * push)).progress.turn_over
        assert way == (aces_lie_face_down(end) if push < 0.2 else None)


def with_a_face_bared(pile, place, aside):
    face = next(lying.card for lying in pile[1:] if lying.face_up)
    return PileView([top(place, face), top(place + aside, pile[0].shows)])


def test_a_pile_that_was_moved_or_turned_under_the_hand_never_gets_a_wrong_way_up():
    followed = asked = 0
    for seed in range(150):
        dice, views = Random(seed), [dealt(seed)]
        while len(views[-1]) > 1:
            folds = [fold for fold in folding.open_folds(views[-1]) if fold.lines == 1]
            views.append(folding.fold_piles(views[-1], dice.choice(folds)))
        follower = following(*views[: dice.choice([-1, -1, -2])])
        (pile,), cell = views[-1].values(), dice.choice(list(views[-2]))
        pile = dice.choice([pile, folding.turn(pile)])
        follower = follower.seeing(PileView(tops({cell: pile}), is_handled=True))
        if follower.progress.wants_face:
            assert follower.progress.turn_over is None
            aside = dice.choice([1, -1, 1j, -1j])
            follower = follower.seeing(with_a_face_bared(pile, complex(*cell[::-1]), aside))
            asked += 1
        assert follower.progress.turn_over in (None, aces_lie_face_down({cell: pile}))
        followed += follower.progress.turn_over is not None
    assert followed >= 125 and asked < 75


def test_a_turned_last_pile_is_told_from_a_slide_by_the_face_that_showed_when_it_landed():
    def looks_slid(seed):
        *_, two, one = folded(dealt(seed), "top top top left left left")
        (pile,) = one.values()
        return not two[3, 2][0].face_up and pile[0].face_up and pile[-1].face_up

    seed = next(filter(looks_slid, range(99)))
    *views, last = folded(dealt(seed), "top top top left left left")
    follower, end = following(dealt(seed), *views), {(3, 3): folding.turn(last[3, 3])}
    for was_turned, way_up in ((False, None), (True, aces_lie_face_down(end))):
        view = PileView(tops(end), is_handled=True, emptied=[2 + 3j], was_turned=was_turned)
        assert follower.seeing(view).progress.turn_over is way_up


def test_a_top_card_that_is_flipped_or_a_stray_face_gives_no_way_up():
    follower, _, ends = twin_endings()
    for end in ends:
        (pile,), (back,) = end.values(), tops(end)
        waiting = follower.seeing(PileView([back], is_handled=True))
        assert waiting.progress.wants_face
        assert waiting.seeing(PileView([top(back.place, pile[0].card)])) is waiting
        assert waiting.seeing(with_a_face_bared(pile, back.place + 4j, 1)) is waiting


def test_no_way_up_is_given_while_the_other_place_is_not_plainly_bare():
    follower, two, ends = twin_endings()
    for (pile,) in map(tops, ends):
        vague = [Top(other.place, 0) for other in tops(two) if other.place != pile.place]
        is_as_it_was = pile in tops(two)
        progress = follower.seeing(PileView([pile, *vague])).progress
        assert (progress.turn_over is None) == progress.unsure == is_as_it_was


def test_five_folds_are_followed_with_a_hand_at_the_piles_throughout():
    follower, (*views, last) = following(dealt()), folded(dealt(), "top left top left top left")
    for piles in views:
        follower = follower.seeing(PileView(tops(piles), has_hand=True))
    assert len(follower.progress.folds) == 5
    assert follower.seeing(view_of(last)).progress.turn_over == aces_lie_face_down(last)


def test_a_fold_that_a_hand_only_began_is_taken_back():
    follower, (begun,), made = following(dealt()), folded(dealt(), "top"), folded(dealt(), "left")
    follower = follower.seeing(PileView(tops(begun), has_hand=True)).seeing(view_of(made[0]))
    assert list(map(str, follower.progress.folds)) == ["left"] and not follower.progress.slips


def test_a_hand_over_a_pile_is_no_fold():
    follower, two, _ = twin_endings()
    for seen, covered in (tops(two), tops(two)[::-1]):
        assert (
            follower.seeing(PileView([seen], lambda at, c=covered: at == c.place, True)).progress
            == follower.progress
        )


def test_no_way_up_is_given_while_a_hand_could_hide_another_pile():
    *views, last = folded(dealt(), "top left top left top left")
    follower, (pile,) = following(dealt(), *views), tops(last)
    assert follower.seeing(PileView([pile], has_hand=True)).progress == follower.progress
    assert follower.seeing(PileView([pile])).progress.turn_over == aces_lie_face_down(last)


@pytest.mark.parametrize("seed", range(4))
def test_one_back_found_among_several_piles_is_not_the_last_pile(seed):
    *views, _, three = folded(dealt(seed), "top top top left")
    follower = following(dealt(seed), *views)
    for found in tops(three):
        assert follower.seeing(PileView([top(found.place, DOWN)])).progress.turn_over is None


@pytest.mark.parametrize("seed", range(4))
def test_a_way_up_is_withdrawn_when_a_second_pile_shows_again(seed):
    *views, two = folded(dealt(seed), "top top top left left")
    follower = following(dealt(seed), *views)
    for one in tops(two):  # an arm of the table's colour hides the other
        recovered = follower.seeing(PileView([one])).seeing(view_of(two))
        assert (recovered.progress.one_pile, recovered.progress.turn_over) == (False, None)
        last = folded(dealt(seed), "top top top left left right")[-1]
        assert recovered.seeing(view_of(last)).progress.turn_over == aces_lie_face_down(last)


def test_the_way_up_stands_while_the_pile_is_turned_and_spread():
    views = folded(dealt(), "top left top left top left")
    follower, ((cell, pile),) = following(dealt(), *views), views[-1].items()
    spread = {(3, n): (lying,) for n, lying in enumerate(pile[:5])}
    for view in ({cell: folding.turn(pile)}, spread):
        assert follower.seeing(view_of(view)).progress == follower.progress


def test_a_slid_pile_is_named_and_bars_a_way_up_until_it_is_turned():
    first, second = folded(dealt(), "top top")
    wrong = slid(first, "top", (1, 3))
    follower = following(dealt(), first, wrong)
    assert "in fold 2, the pile that came onto row 1, column 4 was slid" in follower.progress.advice
    assert "Turn over the top 2 cards of row 1, column 4." in follower.progress.advice
    mended = follower.seeing(view_of(second)).progress
    assert (mended.folds, mended.slips) == (follower.progress.folds, ())
    for view in folded(wrong, "left left top left"):
        follower = follower.seeing(view_of(view))
    assert follower.progress.one_pile and follower.progress.turn_over is None
    (pile,) = view.values()
    at = [lying.card for lying in pile].index(first[1, 3][0].card)
    assert any(f"cards {n + 1} to {n + 2} from" in follower.progress.rescue for n in (at - 1, at))


def test_a_slide_that_looks_like_another_fold_and_a_push_is_named_unless_the_push_was_seen():
    def views(seed):
        three = folded(dealt(seed), "left left left bottom")
        return three, slid(three[-1], "bottom", (2, 3))

    def shows_only_backs(seed):
        (*_, three), wrong = views(seed)
        (other,), (right,) = folded(three, "top"), folded(three, "bottom")
        is_alike = not any(top.faces for piles in (wrong, other) for top in tops(piles))
        return is_alike and right[1, 3][0].face_up

    seed = next(filter(shows_only_backs, range(999)))
    earlier, wrong = views(seed)
    follower = following(dealt(seed), *earlier)
    advice = follower.seeing(view_of(wrong)).progress.advice
    assert "was slid" in advice and "If it was turned after all, go on." in advice
    pushed = follower.seeing(PileView(tops(wrong), emptied=[3 + 0j])).progress
    assert pushed.unsure and not pushed.slips


def test_no_slide_is_named_while_an_arm_may_hide_the_pile():
    wrong = tops(slid(dealt(), "left", (2, 0)))
    assert following(dealt()).seeing(PileView(wrong)).progress.slips
    assert not following(dealt()).seeing(PileView(wrong, is_disturbed=True)).progress.slips


def test_a_slide_in_the_last_fold_is_mended_in_the_last_pile():
    for seed in range(99):
        *views, last = folded(dealt(seed), "top top top left left left")
        wrong = slid(views[-1], "left", (3, 2))
        if wrong[3, 3][0].face_up and not last[3, 3][0].face_up:
            break
    follower = following(dealt(seed), *views, wrong)
    assert follower.progress.slips and follower.progress.turn_over is None
    for mended in (follower.seeing(view_of(last)), follower.mended()):
        assert mended.progress.turn_over == aces_lie_face_down(last)


@pytest.mark.parametrize("seed", range(12))
def test_each_slip_of_the_deal_is_named_and_its_rescue_saves_the_ending(seed):
    dice = Random(seed)
    shuffled, flips = folding.shuffle(dice), [dice.random() < 0.5 for _ in range(8)]
    lost, at = dice.randrange(3, 14), 2 * dice.randrange(1, 7)
    out_of_step = [Lying(one.card, one.face_up ^ (n >= lost)) for n, one in enumerate(shuffled)]
    good, late = (folding.move_pairs(folding.deal(p), flips) for p in (shuffled, out_of_step))
    split = (*good[:at], good[at + 1], good[at], *good[at + 2 :])
    for words, cells, cards in (
        ("without the snake", CELLS, good),
        (f"rhythm of turns at card {lost + 1}", SNAKE, late),
        (f"pair {at // 2 + 1} was split", SNAKE, split),
    ):
        piles = {cell: (lying,) for cell, lying in zip(cells, cards, strict=True)}
        one, piles = judge(faces_of(piles)), turned(piles)
        assert one.consistent or words in one.advice
        both = judge_both(one.grid, faces_of(piles))
        is_one_row = cards is late and lost == 12  # as if that row were laid backwards
        assert words in both.advice and ("cannot tell" in both.advice) == is_one_row
        piles |= {cell: folding.turn(piles[cell]) for cell in both.to_turn}
        assert judge_again(both, faces_of(piles)).advice == "Consistent: all 16 cards were seen."


@pytest.mark.parametrize(
    ("reversed_cells", "kinds"),
    [
        (SNAKE[:2], ["split-pair"]),
        (SNAKE[2:], ["lost-rhythm"]),
        (SNAKE[:4], ["no-snake"]),
        (SNAKE[4:], ["lost-rhythm"]),
        (SNAKE[14:], ["lost-rhythm", "split-pair"]),
    ],
)
def test_a_slip_is_told_from_one_that_reverses_all_the_other_cards(reversed_cells, kinds):
    piles = dealt(reversed_cells=reversed_cells)
    both = judge_both(faces_of(piles), faces_of(turned(piles)))
    assert sorted({slip.kind for slip in both.slips}) == kinds


def test_a_missing_ace_is_told_from_a_reversed_card_only_by_the_second_picture():
    piles, ace = dealt(), parse_card("AS")
    (cell,) = [cell for cell in CELLS if piles[cell][0].card == ace]
    piles[cell] = (Lying(parse_card("KS"), not piles[cell][0].face_up),)
    one, piles = judge(faces_of(piles)), turned(piles)
    assert "cannot tell whether one card is reversed, or one of the aces was left out" in one.advice
    (slip,) = judge_both(one.grid, faces_of(piles)).slips
    piles[slip.cells[0]] = (Lying(ace, "Put AS face up" in slip.remedy),)
    assert judge_both(faces_of(turned(piles)), faces_of(piles)).consistent
