"""The performer's choices, the covert cues and the control addresses, in Chromium."""

import json
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import cv2
import numpy as np

from cheney.demo.scenes import row
from cheney.perform.timing import DOUBLE_PRESS_SECONDS
from tests.app.perform.eavesdropper import Eavesdropper
from tests.app.perform.hosting import Told, cued_card, headline, hosted, revealed, set_up
from tests.app.perform.playing import ROW
from tests.browser import PHONE, expect
from tests.waiting import wait_for

MARKUP = "<img src=x onerror=alert(1)> {{ 7*7 }} & “Zoë”"


def answer(url, method="GET"):
    try:
        with urlopen(Request(url, method=method)) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        with error:
            return error.code, error.read().decode()


def test_wording_stays_text_belongs_to_its_routine_and_is_kept_with_the_routine(visit):
    spy = Eavesdropper()
    with hosted(Told()) as show:
        page, audience = visit(show.performer), visit(show.audience, prepare=spy)
        page.get_by_label("Routine").select_option("folding")
        expect(audience.locator("#line")).to_contain_text("every choice is yours")
        with set_up(page, "The audience’s screen"):
            page.get_by_label("While it waits").fill(MARKUP)
        expect(audience.locator("#line")).to_have_text(MARKUP)
        page.get_by_label("Routine").select_option("assistant")
        expect(audience.locator("#line")).to_contain_text("Two minds")
        page.get_by_label("Routine").select_option("folding")
        expect(audience.locator("#line")).to_have_text(MARKUP)
        spy.assert_nothing_secret(audience, show.performer, board=True)
    with hosted(Told()) as show:
        overlay = visit(show.audience + "overlay")
        expect(overlay.locator("#line")).to_have_text(MARKUP)
        shot = np.frombuffer(overlay.screenshot(omit_background=True), np.uint8)
        alpha = cv2.imdecode(shot, cv2.IMREAD_UNCHANGED)[..., 3]
        assert alpha.any() and not alpha[: len(alpha) // 2].any()


def test_a_phone_counts_out_the_positions_and_only_a_slide_signals_in_the_dark(visit):
    def with_vibration(page):
        page.add_init_script("felt = []; navigator.vibrate = (pattern) => felt.push(pattern)")

    def slide(start, end):
        page.mouse.move(200, start)
        page.mouse.down()
        page.mouse.move(200, end)
        page.mouse.up()

    with hosted(Told(), "assistant") as show:
        page = visit(show.performer, PHONE, prepare=with_vibration)
        with set_up(page, "Your cues"):
            page.get_by_label("Vibration").select_option("positions")
            page.get_by_label("The first signal locks").check()
        show.lay(row("KD 9S AH 3S 7C"))
        pattern = wait_for(lambda: page.evaluate("felt"))[-1]
        numbers = "".join("." if pause < 1000 else ". " for pause in pattern[1::2]).split()
        assert list(map(len, numbers)) == [2, 4, 1, 5, 3]

        page.get_by_role("button", name="Dark", exact=True).click()
        page.get_by_role("button", name="Go dark").click()
        page.reload()
        show.lay(row(ROW))
        expect(page.locator("#peek")).to_contain_text("Safe to signal")
        bottom = PHONE["height"] - 20
        slide(bottom, bottom - 5)
        time.sleep(DOUBLE_PRESS_SECONDS)
        slide(400, bottom)
        slide(400, 20)
        expect(page.get_by_role("status")).to_have_text("Locked: safe to signal")
        expect(page.locator("#dark")).to_be_hidden()


def test_lock_is_not_offered_until_the_page_has_heard_of_a_row(visit):
    with hosted(Told()) as show:
        page = visit(
            show.performer,
            PHONE,
            prepare=lambda page: page.route("**/line*", lambda line: line.abort()),
        )
        expect(page.locator(".offline-note")).to_be_visible()
        expect(page.locator("#lock")).to_have_attribute("hidden", "")


def test_a_double_tap_on_lock_does_not_reveal(visit):
    with hosted(Told()) as show:
        page = visit(show.performer, PHONE)
        show.lay(row(ROW))
        page.get_by_role("button", name="Lock").click()
        expect(page.get_by_role("button", name="Unlock")).to_be_visible()
        page.locator("#advance").dispatch_event("click", {"detail": 2})
        page.get_by_role("button", name="Unlock").click()
        expect(page.get_by_role("status")).to_have_text("Safe to signal")


def test_control_addresses_run_a_round_and_their_token_opens_no_cue(visit):
    with hosted(Told()) as show:
        page, audience = visit(show.performer), visit(show.audience)
        with set_up(page, "OBS and Stream Deck"):
            address = page.get_by_label("Lock the row").input_value()
        origin, token = show.audience, address.partition("?")[2]

        def press(name, method="GET", more=""):
            return answer(f"{origin}control/{name}?{token}{more}", method)

        for path in ("control/advance", f"performer?{token}", f"performer/controls?{token}"):
            assert answer(origin + path)[0] == 403
        assert press("lock") == (400, "Only a row that is read with certainty can be locked.")
        show.lay(row(ROW))
        expect(cued_card(page, "9S", "ready")).to_be_visible()
        press("advance", "HEAD")
        assert json.loads(press("lock", "POST")[1]) == {"done": "lock"}
        time.sleep(DOUBLE_PRESS_SECONDS)
        press("advance")
        expect(revealed(audience, "9S")).to_be_visible()
        press("again")
        assert "&card=" in press("name")[1]
        assert press("name", more="&card=1X")[0] == 400
        press("name", more="&card=10h")
        expect(revealed(audience, "10H")).to_be_visible()
        press("next")
        expect(headline(page)).to_have_text("Clear the table")

        with set_up(page, "OBS and Stream Deck"):
            page.get_by_role("button", name="Replace the control addresses").click()
            expect(page.get_by_label("Lock the row")).not_to_have_value(address)
        assert press("next")[0] == 403
