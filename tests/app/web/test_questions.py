"""The question about the convention, and the guard against doubled presses."""

import json

import pytest
from starlette.responses import HTMLResponse, Response

from cheney.storage.conventions import is_chosen, load_convention, save_convention
from cheney.tricks.five_card.convention import PRESETS, Convention
from cheney.tricks.five_card.variants import make_trick
from cheney.tricks.notation import parse_cards
from cheney.web.questions import add_questions, offered_conventions
from cheney.web.server import Server
from tests.app.web.clients import request
from tests.browser import PHONE, expect

SCRIPT = """
import { ignoreDoubleTaps, singlePress } from "/static/presses.js";
import { askConvention } from "/static/questions.js";
ignoreDoubleTaps();
window.count = { taps: 0, keys: 0 };
document.querySelector("#step").onclick = () => count.taps++;
window.step = singlePress(() => count.keys++);
document.querySelector("output").value = await askConvention(document.querySelector("main"));
"""
PAGE = """<link rel="stylesheet" href="/static/base.css"><script type="module" src="/s.js"></script>
<button id="step">Step</button><output></output><main></main>"""
CHASED = Convention("suit-first", "CHSD")


@pytest.fixture
def server():
    with Server(0) as server:
        add_questions(server, "/page")
        server.get("/s.js", lambda _: Response(SCRIPT, media_type="text/javascript"), public=True)
        server.get("/page", lambda _: HTMLResponse(PAGE))
        yield server


def counted_to(convention, row, round):
    others = list(parse_cards(row))
    base = others.pop(convention.base_slot(others, round) - 1)
    return convention.count_from(base, convention.table.index(convention.pattern(others)) + 1)


def test_the_example_tells_every_preset_apart_and_agrees_with_the_engine():
    offered = offered_conventions()
    assert len({one["hidden"] for one in offered.values()}) == len(PRESETS)
    assert len({one["words"] for one in offered.values()}) == len(PRESETS)
    for name, one in offered.items():
        reading = make_trick(convention=PRESETS[name]).reveal(parse_cards(one["row"]))
        assert str(reading.hidden) == one["hidden"]


def test_saved_conventions_are_offered_and_a_damaged_one_is_not():
    save_convention("anna", CHASED)
    save_convention("ben", CHASED).write_text("sort = ")
    assert list(offered_conventions()) == [*PRESETS, "anna"]


def test_the_finder_works_out_another_system_on_the_page(server, visit):
    page = visit(server.url("/page"), PHONE)
    page.get_by_role("button", name="The two").click()
    page.get_by_role("button", name="No, mine differs").click()
    page.get_by_role("button", name="Work it out").click()
    for number in range(1, 12):
        heading = page.get_by_role("heading").and_(page.locator(":focus"))
        expect(page.locator("[aria-busy]")).to_have_count(0)
        if f"Row {number} " not in heading.inner_text():
            break
        row = page.locator(".cards [data-card]").evaluate_all("c => c.map((n) => n.dataset.card)")
        page.keyboard.type(str(counted_to(CHASED, row, 1)).replace("10", "T"))
    expect(page.get_by_text("clubs, hearts, spades, diamonds")).to_be_visible()
    page.get_by_role("button", name="Yes").click()
    expect(page.locator("output")).to_have_text("ours")
    assert load_convention("ours") == CHASED
    assert not is_chosen()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (json.dumps({"examples": ["3S 4S 5S 6S = 9H"], "save": True}), "No system reads"),
        (json.dumps({"examples": [3], "save": False}), "not a card"),
        (json.dumps({"examples": 31 * ["3S KD 7C AH = 9S"], "save": False}), "Reload"),
        ("[", "Reload"),
    ],
)
def test_answers_that_fit_nothing_are_refused(server, body, words):
    status, text, _ = request(server.url("/page/conventions/find"), body)
    assert status == 400 and words in text


def test_a_doubled_click_touch_or_key_counts_once(server, visit):
    page = visit(server.url("/page"))
    expect(page.get_by_role("heading")).to_be_visible()
    page.get_by_role("button", name="Step").dblclick()
    assert page.evaluate("step(), step(), count") == {"taps": 1, "keys": 1}
    # A touch screen may give each tap of a double one a `detail` of 1.
    touch = """places => places.map((clientX) => {
      const press = { bubbles: true, pointerType: "touch", detail: 1, clientX };
      for (const kind of ["pointerdown", "click"])
        document.querySelector("#step").dispatchEvent(new PointerEvent(kind, press));
      return count.taps;
    })"""
    assert page.evaluate(touch, [10, 14, 90]) == [2, 2, 3]
