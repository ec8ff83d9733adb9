"""The rehearsal page in real Chromium, served by the real command."""

import json
from contextlib import contextmanager
from itertools import groupby
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest

from cheney.demo.scenes import row, scatter, scene
from cheney.rehearse.page import rehearsing as serving
from cheney.rehearse.sitting import Sitting
from cheney.storage.history import History
from cheney.tricks.five_card.variants import CLASSIC, make_trick
from cheney.tricks.notation import parse_cards
from cheney.web.server import Server
from tests.app.rehearse.pages import cards_in, downloaded_history, fits, go, lay, press, tap
from tests.browser import PHONE, expect
from tests.running import running


@contextmanager
def rehearsing(*options):
    with running("rehearse", *options) as ran:
        yield ran.first["rehearsal"]


def test_a_right_round_and_a_wrong_one_with_real_cards(visit, camera):
    camera.show(scene([]))
    with rehearsing("--source", camera.url) as url:
        page = visit(f"{url}#practise")
        expect(page.locator("#task")).to_contain_text("Deal 5 cards")
        expect(page.locator("canvas.live")).to_be_visible()

        camera.show(scene(scatter("2H 5H 9C JD KS", seed=1)))
        expect(page.locator("#task")).to_contain_text("Hide one card")
        camera.show(scene(row("2H JD 9C KS")))
        expect(page.locator("#ends button")).to_have_count(2)
        assert History().latest(1) == []
        page.locator('#ends [data-card="2H"]').click()
        expect(page.locator("#grade h2")).to_have_text("✓ Right")

        camera.show(scene(scatter("3S 9S AH 7C KD", seed=2)))
        expect(page.locator("#task")).to_contain_text("Hide one card")
        camera.show(scene(row("3S 7C KD AH")))
        expect(page.locator("#grade h2")).to_have_text("✗ Wrong pattern")
        said = page.locator("#grade .reasons p").first
        expect(said).to_contain_text("Your row signals")
        assert [chip.get_attribute("aria-label") for chip in said.locator(".chip").all()] == [
            "7S",
            "9S",
        ]
        assert cards_in(page, ".laid .moved") == ["7C", "KD"]
        assert cards_in(page, ".fixed") == ["3S", "KD", "7C", "AH", "9S"]

        rounds = downloaded_history(page)
        expect(page.locator("#faults")).to_have_text("wrong pattern1")
    assert [(one["medium"], one["answer"], one["correct"], one["fault"]) for one in rounds] == [
        ("camera", "2H JD 9C KS", "1", ""),
        ("camera", "3S 7C KD AH", "0", "wrong pattern"),
    ]
    assert all(float(one["seconds"]) > 0 for one in rounds)


def test_a_beginner_on_a_phone_with_no_camera(visit):
    with rehearsing("--no-camera", "--seed", "3") as url:
        page = visit(url, PHONE)
        for step in range(1, 7):
            expect(page.get_by_text(f"Step {step} of 7")).to_be_visible()
            assert fits(page)
            if step == 4:
                page.reload()
            press(page, "Next")
        press(page, "Start practising")

        hidden = CLASSIC.reveal(parse_cards(cards_in(page, ".form"))).hidden
        press(page, "Hint")
        expect(page.locator("#hints li")).to_have_count(1)
        page.reload()
        expect(page.locator("#hints li")).to_have_count(1)
        press(page, str(hidden.rank))
        press(page, hidden.suit.name.lower())
        expect(page.locator("#grade")).to_contain_text("✓ Right")

        press(page, "Assistant")
        press(page, "Start")
        base, a, b, c = CLASSIC.hide(parse_cards(cards_in(page, ".hand"))).row
        tap(page, [base, a, a, b, a, c])  # a card is laid, then taken back
        press(page, "Check")
        expect(page.locator("#grade .swaps")).to_be_visible()
        assert fits(page)
        press(page, "Strike out")
        expect(page.locator("#tally")).to_have_text("This sitting: 1 right of 1")
        press(page, "Restore")
        expect(page.locator("#tally")).to_have_text("This sitting: 1 right of 2")
        press(page, "Strike out")

        rounds = downloaded_history(page)
        assert fits(page)
        assert [(one["role"], one["hints"], one["struck"]) for one in rounds] == [
            ("magician", "1", "0"),
            ("assistant", "0", "1"),
        ]
        with page.expect_popup() as crib:
            page.get_by_role("link", name="Crib").click()
        expect(crib.value.locator("main")).to_contain_text("Put the base in slot 1")
        crib.value.set_viewport_size(PHONE)
        assert fits(crib.value)

        with pytest.raises(HTTPError, match="403"):
            urlopen(f"{url.split('?')[0]}/history.csv")


def test_a_variant_with_backs_from_the_keyboard(visit):
    with rehearsing("--no-camera", "--variant", "ups-and-downs") as url:
        page = visit(f"{url}#practise")
        expect(page.get_by_role("button", name="Start")).to_be_visible()
        page.keyboard.press("Enter")
        hand = parse_cards(cards_in(page, ".hand"))
        layout = make_trick("ups-and-downs").hide(hand)
        page.keyboard.type("".join(str(hand.index(card) + 1) for card in layout.cards))
        for slot in layout.down:
            page.get_by_role("button", name="Turn").nth(slot - 1).click()
        page.keyboard.press("Enter")
        expect(page.locator("#grade h2")).to_have_text("✓ Right")

        with page.expect_popup() as crib:
            go(page, "Crib")
        expect(crib.value.locator("main")).to_contain_text("Slot 4 is always face down")


def test_a_double_press_skips_neither_a_step_of_the_lesson_nor_a_grade(visit):
    with rehearsing("--no-camera") as url:
        page = visit(url, PHONE, prepare=lambda page: page.clock.install())
        page.get_by_role("button", name="Next").click()
        expect(page.get_by_text("Step 2 of 7")).to_be_visible()
        second_click(page, "Next")
        assert page.evaluate("location.hash") == "#learn/2"

        page.goto(f"{url}#assistant")
        tap(page, cards_in(page, ".hand")[:4])
        page.clock.pause_at(page.evaluate("Date.now() / 1000 + 3"))
        page.keyboard.press("Enter")
        expect(page.locator("#grade")).to_be_visible()
        page.keyboard.press("Enter")
        second_click(page, "Strike out")
        second_click(page, "Next")
        page.clock.resume()
        assert [one["struck"] for one in downloaded_history(page)] == ["0"]
        go(page, "Practise")
        expect(page.locator("#grade")).to_be_visible()


def second_click(page, button):
    """The second half of a double click, which lands on a button that has just been drawn."""
    page.get_by_role("button", name=button).hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def test_the_page_says_what_is_on_its_screen(visit):
    shown = []

    def listen(page):
        def sent(text):
            if (command := json.loads(text))["do"] == "show":
                shown.append(command["what"])

        page.on("request", lambda r: r.method == "POST" and "/line" in r.url and sent(r.post_data))

    with rehearsing("--no-camera", "--drill", "KING") as url:
        page = visit(url, prepare=listen)
        expect(page.locator("#task h2")).to_contain_text("step")
        expect(page.get_by_label("Skill")).to_have_value("king")
        go(page, "Learn")
        expect(page.get_by_text("Step 1 of 7")).to_be_visible()
        with page.expect_request(lambda request: '"other"' in (request.post_data or "")):
            go(page, "Progress")
        expect(page.locator("#advice")).to_be_visible()
    assert [what for what, _ in groupby(shown)] == ["question", "lesson", "other"]


def test_learners_take_turns_and_the_tab_outlasts_a_restart(visit):
    with rehearsing("--no-camera") as url:
        page = visit(f"{url}#assistant")
        lay(page)
        press(page, "Learner: Me")
        page.get_by_label("A new learner").fill("Anna")
        press(page, "Add")
        press(page, "Start")
        lay(page, right=False)
        press(page, "Learner: Anna")
        press(page, "Guest")
        press(page, "Start")
        lay(page)
        press(page, "Nothing is kept: Guest")
        press(page, "Anna")
        expect(page.locator("#who")).to_contain_text("Anna")
        assert [one["correct"] for one in downloaded_history(page)] == ["0"]
    expect(page.locator(".offline-note")).to_contain_text("out of reach")
    with Server(urlsplit(url).port) as server:
        sitting = Sitting(History(), CLASSIC, "rank-first")
        with serving(server, None, sitting):
            expect(page.locator(".offline-note")).to_be_hidden()
            expect(page.locator("#who")).to_have_text("Learner: Me")
            expect(page.locator("#latest li > :first-child")).to_have_text("✓ right")


def test_the_terminal_too_asks_which_end_of_a_row_is_first(camera):
    camera.show(scene(row("3S KD 7C AH")))
    with running("rehearse", "--role", "magician", "--source", camera.url) as ran:
        assert any("3S or AH" in line for line in ran.process.stderr)


def test_a_browser_can_be_the_camera():
    with running("rehearse", "--source", "browser") as ran:
        assert ran.first["camera"].startswith("http")
