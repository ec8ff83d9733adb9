"""The controls of both pages, in Chromium."""

import re
from itertools import combinations
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest

from cheney.demo.scenes import row
from tests.app.perform.hosting import SIZE, Told, cued_card, headline, hosted, revealed, set_up
from tests.app.perform.playing import HAND, ROW
from tests.browser import LAPTOP, PHONE, expect
from tests.waiting import wait_for

SMALL_PHONE = {"width": 360, "height": 600}
VOICES = """
window.said = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
Object.defineProperty(window, "speechSynthesis", { value: {
  getVoices: () => [
    { name: "Remote", lang: "en-US", localService: false },
    { name: "Bubbles", lang: "en-US", localService: true },
    { name: "Daniel", lang: "en-GB", localService: true },
  ],
  speak: ({ text, voice }) => said.push(voice.name === "Daniel" ? text : `said by ${voice.name}`),
  cancel() {},
} });
"""


def with_voices(page):
    page.add_init_script(VOICES)


def wait_until_said(page, words):
    wait_for(lambda: any(words in line for line in page.evaluate("said")))


@pytest.fixture
def show():
    with hosted(Told(), "auto") as show:
        yield show


def test_the_clicker_works_in_the_audiences_window_of_this_browser_and_no_other(show, visit):
    performer = visit(show.performer)
    show.lay(row(ROW))
    expect(cued_card(performer, "9S", "ready")).to_be_visible()

    stranger = visit(show.audience)
    expect(stranger.locator("#line")).to_contain_text("in your mind")
    stranger.keyboard.press("Space")
    stranger.evaluate("localStorage.setItem('cheney-clicker', 'guess')")
    stranger.keyboard.press("Space")

    audience = visit(show.audience, beside=performer)
    expect(audience.locator("#line")).to_contain_text("in your mind")
    audience.keyboard.press("PageDown")
    expect(revealed(stranger, "9S")).to_be_visible()
    expect(performer.locator("#round")).to_contain_text("Round 1")
    expect(performer.get_by_role("status")).to_have_text("The audience sees it")
    audience.keyboard.press("ArrowRight")
    expect(performer.locator("#round")).to_contain_text("Round 2")
    expect(audience.locator('[data-card="9S"]')).to_have_count(0)


def test_a_card_is_corrected_with_two_taps_or_two_keys_and_a_reload_keeps_it(show, visit):
    page = visit(show.performer, PHONE)
    show.lay(row("3C KD 7C AS"))
    page.get_by_role("button", name="Table").click()
    page.get_by_label("Correct ace of spades").click()
    page.get_by_role("button", name="ace of hearts", exact=True).click()
    expect(cued_card(page, "9C", "ready")).to_be_visible()
    expect(page.locator('.marked [data-card="3C"]')).to_be_visible()
    page.keyboard.type("3s")
    expect(cued_card(page, "9S", "ready")).to_be_visible()
    page.reload()
    expect(cued_card(page, "9S", "ready")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.parametrize("size", [LAPTOP, PHONE, SMALL_PHONE])
def test_a_lost_camera_is_shown_a_round_is_entered_by_hand_and_the_camera_returns(
    show, visit, size
):
    page = visit(show.performer, size)
    expect(page.locator("canvas.live")).to_be_visible()
    show.camera.unplug()
    expect(page.locator("#trouble")).to_contain_text("is lost")
    assert_in_plain_view(page, "#trouble", "#cue h1", "#keypad")
    keys = page.locator("#keypad").bounding_box()
    page.get_by_role("button", name="3", exact=True).click()
    page.get_by_role("button", name="spades", exact=True).click()
    page.keyboard.type("kd7cth")
    expect(page.get_by_label("Correct ten of hearts")).to_be_visible()
    assert_in_plain_view(page, "#seen", "#cue h1", "#keypad")
    assert page.locator("#keypad").bounding_box() == keys
    page.keyboard.press("PageUp")
    page.keyboard.type("ah")
    expect(cued_card(page, "9S", "ready")).to_be_attached()

    show.lay(row(ROW))
    show.camera.plug_in()
    expect(page.locator("#cue")).to_contain_text("The camera is back")
    page.keyboard.press("Space")
    expect(headline(page)).to_have_text("Revealed")
    show.lay(row("2C 8C 5D 7D QD"))
    expect(page.locator("#cue")).to_contain_text("Back on the camera")
    expect(cued_card(page, "7D", "cue")).to_be_visible()
    expect(page.locator("#round")).to_contain_text("Round 2")


@pytest.mark.parametrize("size", [PHONE, SMALL_PHONE])
def test_a_phone_shows_the_round_every_key_and_the_dark_cue_on_one_line(show, visit, size):
    page = visit(show.performer, size)
    with set_up(page, "Round and convention"):
        page.get_by_label("Round number").fill("128")
    expect(page.locator("#round")).to_contain_text("Round 128")
    assert_in_plain_view(page, "header .brand", "#round b", "#open-desk", "#open-setup")
    show.lay(row("10S 10H 10D 10C 9S"))
    expect(page.locator("#cue .cards")).to_be_visible()
    show.camera.unplug()
    expect(headline(page)).to_have_text("No picture")
    assert_in_plain_view(page, "#cue h1", "#keypad", "footer")
    page.keyboard.type("tsts")
    expect(page.get_by_role("alert")).to_contain_text("there already")
    assert_in_plain_view(page, ".toast", "#keypad", "footer")

    page.get_by_role("button", name="Dark", exact=True).click()
    page.get_by_role("button", name="Go dark").click()
    page.mouse.move(100, 300)
    page.mouse.down()
    places = [f"#peek .order > :nth-child({n})" for n in (1, 2, 3, 4)]
    assert_in_plain_view(page, *places)
    assert len({page.locator(place).bounding_box()["y"] for place in places}) == 1


def assert_in_plain_view(page, *selectors):
    """Each is wholly on the screen, and none lies over another."""
    for selector in selectors:
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    boxes = [page.locator(selector).bounding_box() for selector in selectors]
    for a, b in combinations(boxes, 2):
        apart = [
            one[start] + one[length] <= other[start] + 1
            for start, length in (("x", "width"), ("y", "height"))
            for one, other in ((a, b), (b, a))
        ]
        assert any(apart)


def test_a_clickers_other_buttons_disturb_neither_page(show, visit):
    def listening(page):
        page.add_init_script(
            "pressed = []; addEventListener('keydown', (e) => pressed.push(e), true)"
        )

    performer = visit(show.performer, prepare=listening)
    audience = visit(show.audience, beside=performer, prepare=listening)
    show.lay(row(ROW))
    expect(cued_card(performer, "9S", "ready")).to_be_visible()
    audience.mouse.click(300, 300)
    wait_for(lambda: audience.evaluate("!!document.fullscreenElement"))
    marked = performer.locator("#seen .marked").get_attribute("aria-label")
    for page in (performer, audience):
        for key in ("F5", "Shift+F5", "Escape", ".", "b"):
            page.keyboard.press(key)
        assert page.evaluate("pressed.filter((key) => key.defaultPrevented).length") == 5
    assert performer.locator("#seen .marked").get_attribute("aria-label") == marked
    expect(cued_card(performer, "9S", "ready")).to_be_visible()


def test_a_covered_lens_is_no_error(show, visit):
    performer, audience = visit(show.performer), visit(show.audience)
    show.camera.show(np.full((*SIZE[::-1], 3), 6, np.uint8))
    expect(headline(performer)).to_have_text("Not looking")
    expect(audience.locator("#line")).to_have_text("I am not looking.")


def test_cues_are_spoken_after_a_sound_check_and_never_beside_the_audiences_voice(show, visit):
    page = visit(show.performer, prepare=with_voices)
    show.lay(row(HAND))
    expect(cued_card(page, "9S", "cue")).to_be_visible()
    page.get_by_role("button", name="Set-up").click()
    page.get_by_text("Your cues").click()
    page.get_by_role("button", name="Sound check").click()
    assert page.evaluate("said") == ["Sound check. Only you should hear this."]
    page.get_by_role("button", name="Yes, speak my cues").click()
    wait_until_said(page, "Hide nine of spades. Then three of spades, king of diamonds")

    page.get_by_text("The audience’s screen").click()
    page.get_by_label("speaks the reveal").check()
    audience = visit(show.audience, prepare=with_voices)
    expect(page.locator("#earpiece")).to_contain_text("will not speak cues")
    page.get_by_role("button", name="Done").click()
    show.lay(row(ROW))
    expect(cued_card(page, "9S", "ready")).to_be_visible()
    assert len(page.evaluate("said")) == 2
    assert audience.evaluate("said") == []
    page.keyboard.press("Space")
    wait_until_said(audience, "The nine of spades")

    audience.close()
    expect(page.locator("#earpiece")).to_contain_text("Spoken cues are off")


def test_the_qr_code_holds_the_performers_address_until_phones_are_unpaired(visit, monkeypatch):
    monkeypatch.setattr("cheney.web.server.lan_addresses", lambda: ["127.0.0.2"])
    with hosted(Told(), lan=True) as show:
        page = visit(show.performer)
        with set_up(page, "Phone"):
            page.get_by_text("Show the code to scan").click()
            shot = np.frombuffer(page.get_by_alt_text("QR code").screenshot(), np.uint8)
            offered = page.get_by_alt_text("QR code").get_attribute("data-url")
            old_pass = page.evaluate("localStorage['cheney-clicker']")
            page.get_by_role("button", name="Unpair all phones").click()
            expect(page.get_by_role("alert")).to_contain_text("unpaired")
        wait_for(lambda: page.evaluate("localStorage['cheney-clicker']") != old_pass)
        page.reload()
        expect(headline(page)).to_have_text("Waiting")
    picture = cv2.resize(cv2.imdecode(shot, cv2.IMREAD_GRAYSCALE), None, fx=2, fy=2)
    address = cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0]
    assert address == offered and re.match(r"https://127\.0\.0\.2:\d+/performer\?", address)


def test_a_phone_that_has_lost_cheney_says_so_and_is_still_paired_after_a_restart(visit):
    def with_no_wake_lock(page):
        page.add_init_script("delete Navigator.prototype.wakeLock")

    with hosted(Told()) as show:
        page = visit(show.performer, PHONE, prepare=with_no_wake_lock)
        with set_up(page, "Your cues"):
            expect(page.locator("#awake")).to_contain_text("being kept awake")
        expect(page.locator(".offline-note")).to_be_hidden()
    expect(page.locator(".offline-note")).to_be_visible()
    with hosted(Told(), port=urlsplit(show.performer).port) as show:
        show.lay(row(ROW))
        expect(cued_card(page, "9S", "ready")).to_be_visible()
