"""The mind reader's page, opened as a file in Chromium, against the engine."""

import json
from random import Random

import pytest

from cheney.tricks.cards import DECK, Card, Rank, Suit
from cheney.tricks.errors import ImpossibleRowError
from cheney.tricks.five_card.convention import PRESETS, Convention
from cheney.tricks.five_card.variants import make_trick
from cheney.tricks.notation import parse_cards
from tests.answered import answered
from tests.browser import LAPTOP, PHONE, expect
from tests.commands import cheney

# Plays a round by the page's own buttons, with the waits between the beats taken out.
PLAY = """rows => {
  window.setTimeout = (next, ms) => ms < 5000 && next();
  const suits = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
  const tap = (selector) => document.querySelector(selector).click();
  return rows.map((row) => {
    for (const card of row) {
      tap(`#keys [aria-label="${card.slice(0, -1)}"]`);
      tap(`#keys [aria-label="${suits[card.at(-1)]}"]`);
    }
    tap("#go");
    const named = document.querySelector("#cards .card + .card")?.dataset.card ?? null;
    tap("#go");
    return named;
  });
}"""
ODD = Convention("suit-first", "SHDC", "high", base="sum", count="down")


@pytest.fixture
def reader(tmp_path, visit):
    def reader(convention="rank-first", size=PHONE):
        file = tmp_path / "reader.html"
        option = f"--convention {convention}" if convention else ""
        assert cheney(f"mind-reader {option} -o", file).status == 0
        asked = []

        def offline(page):
            page.context.set_offline(True)
            page.on("request", lambda request: asked.append(request.url))

        page = visit(file.as_uri(), size, prepare=offline)
        assert asked == [file.as_uri()]
        return page

    return reader


def rows_to_try():
    """Half are rich in equal ranks, aces and kings, where conventions differ."""
    random = Random(14)
    close = [Card(Rank(rank), suit) for rank in (1, 2, 12, 13) for suit in Suit]
    return [random.sample(cards, 4) for cards in 50 * [DECK, close]]


@pytest.mark.parametrize("name", [*PRESETS, "odd"])
def test_it_names_the_card_that_the_engine_does_round_after_round(reader, tmp_path, name):
    file = tmp_path / "odd.toml"
    file.write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in ODD.settings().items()))
    trick, rows, expected = make_trick(convention=PRESETS.get(name, ODD)), rows_to_try(), []
    for row in rows:
        try:
            expected.append(str(trick.reveal(row).hidden))
            trick = trick.at_round(trick.round + 1)
        except ImpossibleRowError:
            expected.append(None)
    assert None in expected
    page = reader(name if name in PRESETS else file)
    assert page.evaluate(PLAY, [list(map(str, row)) for row in rows]) == expected


@pytest.mark.parametrize("size", [LAPTOP, PHONE, {"width": 320, "height": 560}])
def test_an_impossible_row_stalls_and_one_card_can_be_changed(reader, size):
    page = reader(size=size)
    expect(page.locator("#keys")).to_be_in_viewport(ratio=1)
    page.keyboard.type("3s3s")
    expect(page.locator("#line")).to_contain_text("I have seen that one")
    page.keyboard.type("kd9sah")
    page.get_by_role("button", name="Read my mind").click()
    expect(page.locator("#line")).to_contain_text("clouded")
    page.get_by_label("Change nine of spades").click()
    page.get_by_role("button", name="7", exact=True).click()
    page.get_by_role("button", name="clubs", exact=True).click()
    page.get_by_role("button", name="Read my mind").click()
    expect(page.locator("#line")).to_have_text("It is black…")
    expect(page.locator("#line")).to_have_text("The nine of spades")


def test_a_rotating_round_can_be_set_and_outlasts_a_reload(reader):
    page = reader("rotating")
    page.get_by_label("Reading").fill("2")
    page.keyboard.press("Enter")
    page.reload()
    assert page.evaluate(PLAY, [["QS", "7D", "JC", "KH"]]) == ["10D"]
    expect(page.get_by_label("Reading")).to_have_value("3")


def test_with_no_convention_chosen_it_asks_once_before_any_card_can_be_tapped(reader):
    page = reader(None)
    expect(page.get_by_role("heading", name="Which is lower")).to_be_visible()
    expect(page.locator("#keys button")).to_have_count(0)
    page.get_by_role("button", name="The king").click()
    page.get_by_role("button", name="Yes").click()
    expect(page.locator("#keys")).to_be_in_viewport(ratio=1)
    page.evaluate("localStorage.clear()")
    page.reload()
    row = ["3S", "KD", "7C", "AH"]
    hidden = make_trick(convention=PRESETS["suit-first"]).reveal(parse_cards(row)).hidden
    assert page.evaluate(PLAY, [row]) == [str(hidden)] != ["9S"]


def test_a_convention_that_the_user_chose_is_not_asked_for(reader):
    answered("rotating")
    expect(reader(None).get_by_label("Reading")).to_be_visible()


def test_a_doubled_tap_changes_no_card(reader):
    page = reader()

    def tap(*names):
        for name in names:
            page.get_by_role("button", name=name, exact=True).click()

    tap("7", "spades", "spades", "Q", "Q", "hearts", "8", "clubs", "3", "diamonds")
    assert page.locator("#row [data-card]").evaluate_all(
        "cards => cards.map((card) => card.dataset.card)"
    ) == ["7S", "QH", "8C", "3D"]
    tap("Read my mind")
    expect(page.locator("#line")).to_have_text("The king of spades")
    page.get_by_role("button", name="Once more").dblclick()
    expect(page.locator('#keys [aria-pressed="true"]')).to_have_count(0)
    tap("3", "clubs")
    expect(page.get_by_label("Change three of clubs")).to_be_visible()


def test_a_bad_convention_or_place_is_refused(tmp_path):
    assert cheney("mind-reader --convention nonsense -o", tmp_path / "x.html").refused("nonsense")
    assert cheney("mind-reader -o", tmp_path).refused(str(tmp_path))
    assert list(tmp_path.iterdir()) == []
