import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cheney.tricks.cards import DECK, DOWN, JOKER, Rank
from cheney.tricks.errors import NotationError, RepeatedCardError, UnknownCardError
from cheney.tricks.notation import parse_card, parse_cards, parse_numbers, parse_slots, spell

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("as 10♥\ufe0e", "AS 10H"),
        ("Th", "10H"),
        ("♠A ♥10", "AS 10H"),
        ("3♠️, Q❤️", "3S QH"),
        ("A ♠ K ♥", "AS KH"),
        ("♠ A ♥ K", "AS KH"),
        ("three of spades, 7 of clubs and the Queen Of Hearts", "3S 7C QH"),
        ("three of spades 7 of clubs", "3S 7C"),
        ("ace_of_spades ten-of-clubs", "AS 10C"),
        ("deuce of ♦; knave clubs", "2D JC"),
        ("3S9SAH10C", "3S 9S AH 10C"),
        ("3♠9♠", "3S 9S"),
        ("S3 H10", "3S 10H"),
        ('["3S", "KD"]', "3S KD"),
        ("\ufeff３Ｓ\u00a0K\u200bD\r\n", "3S KD"),
        ("🂡 🃞 🃏", "AS KC JK"),
        ("joker, JK", "JK JK"),
        ("black joker, rj", "BJ RJ"),
        ("jack of clubs JK", "JC JK"),
        ("", ""),
    ],
)
def test_cards_are_read_as_people_type_them(typed, meant):
    assert spell(parse_cards(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("3S 1S", "1S"),
        ("11H", "11H"),
        ("100H", "100H"),
        ("3S 7 KD", "7"),
        ("3X", "3X"),
        ("KDx", "KDx"),
        ("ace of cups", "ace of cups"),
        ("3S ♠", "♠"),
        ("DSC0001", "DSC0001"),
        ("sack", "sack"),
        ("3Sé", "3Sé"),
    ],
)
def test_an_unknown_card_is_named(typed, named):
    with pytest.raises(UnknownCardError, match=f"^'{named}' is not a card"):
        parse_cards(typed)


def test_a_repeated_card_is_named_in_any_spelling():
    with pytest.raises(RepeatedCardError, match="10H is given twice"):
        parse_cards("Th 3S ten of hearts")
    with pytest.raises(RepeatedCardError, match="two jokers"):
        parse_cards("JK BJ RJ")
    assert spell(parse_cards("3S 3s", repeats=True)) == "3S 3S"


def test_down_belongs_to_rows_only():
    assert parse_slots("Down KD face down JK") == (DOWN, parse_card("KD"), DOWN, JOKER)
    with pytest.raises(UnknownCardError):
        parse_cards("KD down")


def test_one_card_means_one():
    with pytest.raises(NotationError, match="one card"):
        parse_card("3S 4S")


def test_numbers():
    assert parse_numbers("[0, 59,123]") == (0, 59, 123)
    assert parse_numbers("10 H") is None
    assert parse_numbers("9" * 5000) is None
    with pytest.raises(RepeatedCardError, match="7 is given twice"):
        parse_numbers([7, "07"])


def spellings(card):
    rank = "T" if card.rank is Rank.TEN else card.rank
    sign, suit = card.suit.sign, card.suit.name
    forms = [str(card), f"{rank}{card.suit}", f"{card.rank}{sign}", f"{rank}{sign}\ufe0f"]
    forms += [f"{sign}{card.rank}", card.words, f"{card.rank} of {suit}", f"{rank} {card.suit}"]
    return [case(form) for form in forms for case in (str.lower, str.upper, str.title)]


def test_every_spelling_of_every_card():
    for card in DECK:
        assert {parse_card(form) for form in spellings(card)} == {card}


@seeded
@given(st.lists(st.sampled_from(DECK), unique=True, max_size=8), st.randoms(use_true_random=False))
def test_any_mix_of_spellings_and_separators_reads_back(cards, random):
    words = [random.choice(spellings(card)) for card in cards]
    text = "".join(word + random.choice([" ", ",", ", ", "\t", " ; ", "\r\n"]) for word in words)
    assert list(parse_cards(text)) == list(parse_cards(words)) == cards


@seeded
@given(st.text(max_size=20) | st.text("0123AKQJTSHDC ♠♥️,ofİßſ\n", max_size=20))
def test_any_text_gives_cards_that_read_back_or_one_clear_line(text):
    try:
        slots = parse_slots(text)
    except NotationError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert parse_slots(spell(slots)) == slots
