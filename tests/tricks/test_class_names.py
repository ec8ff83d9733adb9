import pytest

from cheney.tricks.cards import DECK, DOWN, JOKER, RED_JOKER
from cheney.tricks.class_names import parse_class_name


@pytest.mark.parametrize(
    "pattern",
    [
        "{r}{s}",
        "{s}{r}",
        "{rank} of {suit}",
        "{rank}_of_{suit}",
        "{r}-{suit}",
        "{suit}_{r}",
        "{suit}_{rank}",
        "{suit}-{number}",
        "{suit} {rank}",
        "{Suit}{Rank}",
        "{Rank}Of{Suit}",
        "{suit}{number}",
        "card_{suit}_{number:02}",
        "card{Suit}{r}",
        "{s}{number:02}",
    ],
)
@pytest.mark.parametrize("upper", [False, True])
def test_every_card_is_known_in_each_naming_scheme(pattern, upper):
    for card in DECK:
        rank, suit = card.rank.name.lower(), card.suit.name.lower()
        name = pattern.format(
            r=str(card.rank),
            s=str(card.suit),
            rank=rank,
            suit=suit,
            Rank=rank.title(),
            Suit=suit.title(),
            number=card.rank.value,
        )
        name = name.upper() if upper and "{Suit}" not in pattern else name
        assert parse_class_name(name) == card, name


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("joker", JOKER),
        ("joker_red", RED_JOKER),
        ("back", DOWN),
        ("Card-Back", DOWN),
        ("cardback", DOWN),
        ("face_down", DOWN),
        *((name, None) for name in ("", "card", "clubs", "7", "0", "clubs_15", "hand", "3S KD")),
    ],
)
def test_other_classes(name, meant):
    assert parse_class_name(name) == meant
