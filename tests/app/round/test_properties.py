"""What holds of a round in any order of events, for every act and variant."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from itertools import permutations, product
from random import Random

import pytest

from cheney.perform.gate import audience_view
from cheney.perform.presentation import Presentation
from cheney.pipeline.lines import LineWriter, report
from cheney.round import Act, Round
from cheney.round import events as on
from cheney.round.patter import PATTER
from cheney.round.position import Phase
from cheney.round.prompter import cue_for
from cheney.round.staging import Staging
from cheney.round.words import COVERED
from cheney.tricks.cards import DOWN
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.convention import PRESETS
from cheney.tricks.five_card.variants import VARIANTS, make_trick
from cheney.tricks.notation import parse_card
from cheney.vision.table import Doubt
from cheney.vision.track.settle import Settled
from tests.app.round.oracle import DECK, signalled
from tests.builders import good_grid, grid, row, scattered

RULES = [(variant, "rank-first") for variant in VARIANTS] + [
    ("classic", "rotating"),
    ("jokers", "rotating"),
]
CARD_ACTS = [act for act in Act if act is not Act.FOLDING]
SEED = 0
STAGING = Presentation(Staging(table=True))
LOST = "The picture is lost. Check the cable."


def entry(word):
    return DOWN if word == "down" else parse_card(word)


class Evening:
    """A round under test, and what a person beside the table knows."""

    def __init__(self, variant, convention, act):
        self.variant, self.rotating, self.act = variant, convention == "rotating", act
        self.dice = Random(f"{variant} {convention} {act} {SEED}")
        self.round = Round(make_trick(variant, PRESETS[convention]), act)
        self.size = 4 if variant == "four-glory" else 5
        self.backs = variant in ("four-glory", "ups-and-downs")
        self.hand, self.before, self._rows = [], [], {}
        self.deal()

    def deal(self):
        """Shuffle for a hand that shares no card with the two before."""
        deck = DECK + ["JK", "JK"] * 4 * (self.variant == "jokers")
        while True:
            hand = self.dice.sample(
                [c for c in deck if c not in self.hand + self.before], self.size
            )
            if hand.count("JK") <= 2:
                self.before, self.hand = self.hand, hand
                return

    def signals(self, words, number, signal):
        return signalled(words, self.variant, self.rotating, number, signal)

    def right_row(self, number):
        """A right row of the hand, its hidden card and its signal, found by trying."""
        key = (*self.hand, number % 4)
        words, hidden, signal = self._rows[key] = self._rows.get(key) or self._search(number)
        return list(words), hidden, signal

    def _search(self, number):
        orders = list(permutations(self.hand))
        turns = list(product((False, self.backs), repeat=self.size - 1))
        self.dice.shuffle(orders)
        for (*shown, hidden), turn, signal in product(orders, dict.fromkeys(turns), "01"):
            words = ["down" if down else card for card, down in zip(shown, turn, strict=True)]
            if self.signals(words, number, signal) == hidden:
                return words, hidden, signal
        raise AssertionError(f"{self.hand} has no row")

    def take(self, event):
        """Give the round an event, and check what must hold after any. Says what it revealed."""
        before = self.round
        self.round = after = before.after(event)
        self.check_ways_on()
        self.check_the_lock(before, event)
        scene = json.loads(json.dumps(audience_view(after, STAGING).as_json()))
        if not after.revealed:
            assert scene.keys() == {"aloud", "scene", "lines", *["board"] * bool(after.folding)}
            assert (
                tuple(scene["lines"])
                in PATTER[Act.FOLDING if after.folding else after.act].values()
            )
            if isinstance(event, on.CameraEvent) and not before.locked:  # but for a new round
                assert scene["scene"] in ("waiting", audience_view(before, STAGING).scene)
        assert 0 <= after.slide <= len(after.revealed.slides if after.revealed else ())
        if after.stalling and not before.stalling:
            assert isinstance(event, on.Signalled)
        if after.trick.round != before.trick.round and not isinstance(event, on.Renumbered):
            assert not (after.missed or after.revealed)
            if not isinstance(event, on.Entered):  # which begins the next deal by hand
                assert not after.standing_in
                assert after.intake is on.Intake.TABLE or not before.standing_in or event.intake
        if after.revealed in (None, before.revealed):
            return None
        if isinstance(event, on.OutTaken | on.CardNamed):
            assert before.stalling or before.missed
            offered = {out.command: out.value for out in cue_for(before).outs}
            if isinstance(event, on.OutTaken):
                assert before.unseen != COVERED and after.revealed.cards[0] not in before.missed
                assert scene["cards"] == [offered[event.out]]
            else:
                assert "name" in offered and scene["cards"] == [str(event.card)]
            return None
        assert isinstance(event, on.Signalled)
        assert cue_for(before).tone == "ready" and after.revealed.cards[0] not in before.missed
        return scene["cards"]

    def check_the_lock(self, before, event):
        """A lock is made only of a certain row, keeps its card, and ends with its round."""
        after = self.round
        if after.locked and not before.locked:
            assert isinstance(event, on.Locked | on.Signalled) and before.revelation
            self.held = before
        if after.locked:
            assert (after.trick, after.folding) == (self.held.trick, None)
            assert (after.revealed or after.revelation) == self.held.revelation
            if after.intake is on.Intake.TABLE and not after.revealed:
                held = self.held.cards.deal
                own = {*held.table.cards, *(held.hand or ()), *(after.cards.hand or ())}
                assert len({*after.cards.read.cards} - own - {*after.revelation.cards}) < 2

    def check_ways_on(self):
        round, cue = self.round, cue_for(self.round)
        assert (round.hitch is None) == (round.revelation is not None) == (cue.tone == "ready")
        assert "--" not in json.dumps(asdict(cue))
        if round.hitch:
            assert len(round.hitch.reason) > 15
            assert cue.detail or cue.choices or cue.warnings

    def press(self, lock_first=False):
        return self.take(on.Signalled(lock_first))

    def lay(self, words, covered=False):
        return self.take(on.TableSettled(row(" ".join(words)), covered))

    def any_table(self):
        """A table from this deal, as the camera may get it."""
        dice, hand = self.dice, self.hand
        words = dice.choice(
            [
                lambda: [],
                lambda: dice.sample(hand, self.size),
                lambda: dice.sample(hand, dice.randint(1, self.size - 1)),
                lambda: self.right_row(self.round.trick.round)[0],
                lambda: self.right_row(self.round.trick.round)[0],
            ]
        )()
        if words and dice.random() < 0.2:
            odd = dice.choice(["?", "down", "JK", dice.choice(DECK)])
            words[dice.randrange(len(words))] = "?" if odd in words else odd
        text, doubts = " ".join(words), dice.sample(list(Doubt), 1)
        kinds = [row(text), scattered(text), row(text, doubts), row(text, (), doubts)]
        return dice.choices([*kinds, grid(good_grid(dice.randrange(3)))], [16, 2, 2, 2, 1])[0]


@pytest.mark.parametrize("act", CARD_ACTS)
@pytest.mark.parametrize(("variant", "convention"), RULES)
def test_each_deal_is_counted_once_and_only_its_own_card_is_revealed(variant, convention, act):
    """The count, the hand and what is spent are kept here, by one who knows where deals begin."""
    evening = Evening(variant, convention, act)
    dice, number = evening.dice, 1

    def interrupt():
        """Things that must change nothing."""
        table = evening.round.camera
        doubtful = row(" ".join(dice.sample(DECK, evening.size)), [Doubt.UNSETTLED])
        for event in (on.TableUnsettled(), on.TableUnsettled(LOST), on.TableSettled(doubtful)):
            if dice.random() < 0.2:
                evening.take(event)
                assert evening.round.revelation is None or evening.round.locked
        evening.take(table)

    for _ in range(8):
        words, hidden, signal = evening.right_row(number)
        five_seen = act in (Act.ASSISTANT, Act.CHECK) or dice.random() < 0.5
        if five_seen:
            for count in range(1, evening.size + 1):
                if count == evening.size or dice.random() < 0.5:
                    evening.lay(evening.hand[:count])
                    interrupt()
            if "down" in words and act in (Act.AUTO, Act.ASSISTANT):  # backs are held to the cue
                cue = cue_for(evening.round)
                words = ["down" if p.state == "turned" else p.card for p in cue.row]
                hidden = cue.card
                assert evening.signals(words, number, signal) == hidden
            if dice.random() < 0.3:
                evening.lay([])
            *wrong, missing = dice.sample(evening.hand, evening.size)
            if missing not in {evening.signals(wrong, number, either) for either in "01"}:
                evening.lay(wrong)
                assert evening.press() is None
            wrong[0] = dice.choice([c for c in DECK if c not in evening.hand])
            evening.lay(wrong)
            assert evening.press() is None
        evening.lay(words, covered=True)
        assert evening.press() is None
        evening.lay(words)
        if variant == "spectator-chooses" and not five_seen:
            assert evening.press() is None
            evening.take(on.ExtraSignal(signal))
        interrupt()
        assert evening.round.trick.round == number

        if dice.random() < 0.3:
            evening.take(on.Locked())
            for table in ([], words[::-1] if not evening.backs else [], words):
                evening.lay(table, covered=dice.random() < 0.5)
            evening.lay(words)
        if revealed := number == 1 or dice.random() < 0.8:
            assert evening.press() == [hidden]
            assert audience_view(evening.round, STAGING).cards == (hidden,)
        number += 1
        if dice.random() < 0.6:
            evening.press() if revealed else evening.take(on.NextRound())
            faces = [word for word in words if word != "down"]
            lying = [words, [*faces, hidden], words[::-1], words]
            for table in [*lying, [], words] if evening.rotating else lying:
                evening.take(on.Recast(act, dice.choice(list(on.Intake))))
                evening.take(on.Recast(act, on.Intake.TABLE))
                evening.lay(table)
                interrupt()
                assert evening.press() is None
                assert evening.round.trick.round == number
        if evening.backs or dice.random() < 0.7:
            evening.lay([])
        while evening.deal() or (evening.backs and "AS" in evening.hand + evening.before):
            pass  # three backs twice running cannot be told from the same row left lying


@pytest.mark.parametrize("act", Act)
@pytest.mark.parametrize(("variant", "convention"), RULES)
def test_whatever_happens_a_reveal_is_what_the_row_signals(variant, convention, act):
    evening = Evening(variant, convention, act)
    dice = evening.dice

    def any_event():
        card, round = entry(dice.choice([*evening.hand, "down", dice.choice(DECK)])), evening.round
        choices = [choice.value for choice in cue_for(round).choices if choice.command == "fold"]
        if dice.random() < 0.4:
            rescues = [on.OutTaken(out) for out in on.Out] + [on.CardNamed(parse_card("2D"))]
            return dice.choice([on.Locked(), on.Missed(), on.Explained(), *rescues])
        return dice.choice(
            [
                on.TableUnsettled(dice.choice([None, LOST])),
                on.NextRound(),
                on.Undone(),
                on.Restarted(),
                on.Vouched(),
                on.Corrected(dice.randrange(5), card),
                on.Entered(card),
                on.RowEntered(tuple(map(entry, evening.right_row(round.trick.round)[0]))),
                on.Recast(dice.choice([act, *Act]), dice.choice([on.Intake.TABLE, *on.Intake])),
                on.Recast(act, on.Intake.TABLE),
                on.Renumbered(dice.randint(1, 5)),
                on.ExtraSignal(dice.choice(["0", "1", "heads", "tails"])),
                on.CardChosen(parse_card(dice.choice(evening.hand))),
                on.FoldChosen(dice.choice(choices or ["top"])),
            ]
        )

    for _ in range(150):
        if evening.round.outs and dice.random() < 0.15:
            evening.take(on.OutTaken(dice.choice(list(evening.round.outs))))
        if evening.round.revealed and dice.random() < 0.15:
            with suppress(CheneyError):
                evening.take(dice.choice([on.Missed(), on.Explained()]))
        chance, before = dice.random(), evening.round
        if chance < 0.05:
            evening.deal()
        elif chance < 0.5:
            evening.take(on.TableSettled(evening.any_table(), dice.random() < 0.1))
        elif chance < 0.75:
            with suppress(CheneyError):
                evening.take(any_event())
        elif (shown := evening.press(chance > 0.9)) and before.folding:
            assert (shown, before.folding.guide.step) == (["AC", "AD", "AH", "AS"], "reveal")
        elif shown:
            before = evening.held if before.locked else before
            deal = before.cards.deal
            words = [str(seen.card or "down") for seen in deal.table.row]
            words = [word for word in words if evening.backs or word != "down"]
            signals = before.trick.signal or ("01" if deal.hand else [None])
            assert shown[0] in {evening.signals(words, before.trick.round, s) for s in signals}
            if deal.hand:
                assert shown[0] in Counter(map(str, deal.hand)) - Counter(words)
            if before.intake is on.Intake.TABLE:
                assert isinstance(before.camera, on.TableSettled) and not before.camera.covered

    # From wherever that led, the next round can be played.
    for event in (
        on.Recast(Act.MAGICIAN, on.Intake.TABLE),
        on.TableSettled(row("")),
        on.NextRound(),
    ):
        evening.take(event)
    evening.deal()
    words, hidden, signal = evening.right_row(evening.round.trick.round)
    evening.lay(words)
    if variant == "spectator-chooses":
        evening.take(on.ExtraSignal(signal))
    assert evening.press() == [hidden]


@pytest.mark.parametrize("act", Act)
@pytest.mark.parametrize(("variant", "convention"), RULES)
def test_with_no_taps_the_page_and_the_lines_agree(variant, convention, act):
    evening = Evening(variant, convention, act)
    writer, line = LineWriter(evening.round), None
    for time in range(120):
        if evening.dice.random() < 0.1:
            evening.deal()
        settled = Settled(evening.any_table(), time, covered=evening.dice.random() < 0.1)
        evening.take(on.from_camera(settled))
        if written := writer.write(settled, settled, time, None):
            line = report(written.outcome)["answer"] or {}
        cue, shown = cue_for(evening.round), evening.round.revelation
        named = line.get("hidden_joker") or line.get("hidden")
        if line.get("correct"):
            named = line.get("signals_joker") or line["signals"]
        if act is not Act.ASSISTANT:  # its lines give the cue only
            assert named == (shown and str(shown.cards[0]))
        if evening.round.position.phase is Phase.FINISHED:
            assert not (cue.card or cue.row)
        elif "hide" in line and variant != "spectator-chooses":  # there the page asks which
            assert (cue.card, [p.card for p in cue.row]) == (
                line["hide"],
                line.get("order", line["show"]),
            )
        assert line.get("round") in (None, evening.round.trick.round)
        assert line.get("act") != "folding" or cue.steps
