import json
import os
import re
import shutil
from contextlib import closing
from itertools import count
from pathlib import Path

import cv2
import numpy as np
import pytest

from benchmarks.learning import photograph_suits, score_hands
from cheney.demo.scenes import Placed, scene
from cheney.learn.collecting import SuitCollector, SuitProgress
from cheney.models.runtime import open_network
from cheney.storage.decks import deck_path, open_deck, read_deck
from cheney.tricks.cards import DECK
from cheney.vision.pyramid import Pyramid
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.film import Film
from cheney.vision.sources.shots import Shot
from cheney.vision.table import NAMED, View
from datasets.chance import Chance
from datasets.scenes.trials import odd_deck_scene
from tests.commands import cheney


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """The odd deck, learned once: its file and what the command said."""
    folder = tmp_path_factory.mktemp("lesson")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHENEY_HOME", str(folder / "home"))
        patch.chdir(folder)
        ran = cheney(f"learn Odd --json {' '.join(path.name for path in photograph_suits(folder))}")
        assert ran.status == 0, ran.err
        return deck_path("odd"), json.loads(ran.out)


@pytest.fixture
def learned(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    deck_path("odd").parent.mkdir()
    return Path(shutil.copy(lesson[0], deck_path("odd")))


def suit_scene(cards):
    layout = [
        Placed(c, (n % 7 - 3) * 0.22, (n // 7 - 0.5) * 0.36, 0, 0.27) for n, c in enumerate(cards)
    ]
    return scene(layout)


def rewrite(path, **changes):
    with np.load(path) as stored:
        fields = dict(stored) | changes
    np.savez(path, **fields)


def indices_named(recogniser):
    """The share of the indices in fresh pictures that name their card without help from pips."""
    named = 0
    for first in range(4):
        hand = DECK[first::4][:12]
        picture = odd_deck_scene([list(hand[:6]), list(hand[6:])], Chance(50 + first))
        for laid in recogniser.spread(Pyramid(picture))[0].cards:
            if laid.card in hand:
                named += sum(r.odds[laid.card.number] * r.genuine >= NAMED for r in laid.readings)
    return named / 96


def assert_helps(shipped, deck):
    learned = Recogniser(deck=deck)
    assert indices_named(learned) > indices_named(shipped) + 0.1
    before, after = score_hands(shipped, 12), score_hands(learned, 12)
    assert after.recall.value >= max(0.95, before.recall.value)
    assert after.wrong == 0


def test_learning_gains_on_other_pictures(learned, lesson, recogniser):
    assert_helps(recogniser, open_deck("odd", open_network("reader")))
    assert lesson[1]["after"] > max(0.8, lesson[1]["before"])


def test_a_deck_that_the_first_release_learned_still_helps(recogniser):
    """Version 0.1.0 wrote this file, for its own weights. Never write it again."""
    deck_path("odd").parent.mkdir()
    shutil.copy(Path(__file__).with_name("odd-0.1.0.npz"), deck_path("odd"))
    reader = open_network("reader")
    assert read_deck(deck_path("odd"))[2] != reader.digest
    assert_helps(recogniser, open_deck("odd", reader))


def test_read_takes_the_deck(learned):
    hand = [DECK[n] for n in (0, 11, 24, 36, 50)]
    cv2.imwrite("hand.jpg", odd_deck_scene([hand], Chance(7)))
    line = json.loads(cheney("read hand.jpg --deck ODD --json").out)
    assert [card["card"] for card in line["cards"]] == [str(card) for card in hand]


def test_a_deck_survives_new_weights(learned):
    samples, adapter, digest = read_deck(learned)
    rewrite(learned, reader="older weights", weights=np.zeros(3), bias=np.zeros(1))
    assert np.allclose(open_deck("odd", open_network("reader")).weights, adapter.weights, atol=1e-3)
    again, _, refitted_for = read_deck(learned)
    assert refitted_for == digest
    assert (again.patches == samples.patches).all()


@pytest.mark.parametrize("command", ["read any.jpg --deck odd", "learn odd --replace any.jpg"])
@pytest.mark.parametrize("fault", ["newer", "damaged"])
def test_a_newer_or_damaged_deck_is_named_and_kept(learned, fault, command):
    if fault == "newer":
        rewrite(learned, version=2)
    else:
        os.truncate(learned, 5000)
    before = learned.read_bytes()
    ran = cheney(command)
    assert (ran.status, fault in ran.err, learned.read_bytes() == before) == (2, True, True)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("read any.jpg --deck other", "learned: odd"),
        ("learn odd any.jpg", "--replace"),
        ("learn ../up any.jpg", "cannot name a deck"),
        ("learn new any.jpg --suits CCDH", "no order of the suits"),
        ("learn new absent.jpg", "absent.jpg"),
    ],
)
def test_bad_input(learned, command, cause):
    ran = cheney(command)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert cause in ran.err


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ([DECK[1], DECK[0], *DECK[2:]], "2C lies where AC should"),
        ([*DECK[13:26], *DECK[:13], *DECK[26:]], "AD lies where AC should"),
        (DECK[:39], "Found 39 cards"),
    ],
)
def test_a_deck_shown_wrongly_is_not_learned(tmp_path, monkeypatch, cards, cause):
    monkeypatch.chdir(tmp_path)
    for n in range(0, len(cards), 13):
        cv2.imwrite(f"{n}.jpg", suit_scene(cards[n : n + 13]))
    ran = cheney("learn mine .")
    assert (ran.status, deck_path("mine").exists()) == (2, False)
    assert cause in ran.err


def show(collector, frames, clock):
    for frame in frames:
        collector.see(Shot(frame, next(clock) / 2))
    return collector.progress


def test_a_camera_opposite_the_user_takes_each_suit_once_it_lies_still():
    collector, clock = SuitCollector(DECK, View(), seat_known=False), count()
    for n in range(0, 52, 13):
        suit = DECK[n : n + 13]
        part, whole = (cv2.rotate(suit_scene(cards), cv2.ROTATE_180) for cards in (suit[:9], suit))
        assert show(collector, [scene([]), part], clock) == SuitProgress(
            suit[0].suit.name.lower(), 9
        )
        progress = show(collector, [whole] * 4, clock)
        assert progress is None if n == 39 else progress.must_clear
    samples = collector.samples()  # which refuses a king in the ace's place
    assert np.bincount(samples.cards[samples.cards >= 0]).tolist() == [6] * 52


def test_a_camera_takes_no_suit_whose_order_is_wrong_or_cannot_be_told():
    collector, clock = SuitCollector(DECK, View(), seat_known=False), count()
    swapped = suit_scene([DECK[1], DECK[0], *DECK[2:13]])
    assert "2C lies where AC should" in show(collector, [swapped] * 3, clock).misplaced
    shuffled = suit_scene([DECK[5 * n % 13] for n in range(13)])
    assert show(collector, [shuffled], clock) == SuitProgress("clubs", 13, order_unknown=True)


def test_the_command_says_what_to_lay_and_which_suit_a_video_lacks(tmp_path):
    with closing(Film(tmp_path / "deck.mp4", 2)) as film:
        for n in range(4):
            film.add(Shot(suit_scene(DECK[:13]), n / 2))
    ran = cheney("learn mine --source", tmp_path / "deck.mp4")
    assert (ran.status, deck_path("mine").exists()) == (2, False)
    assert re.search("(?s)Lay the clubs.*Clear the table. Lay the diamonds.*13 diamonds", ran.err)
