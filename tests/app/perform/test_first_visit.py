"""From an empty home, and a camera that faces the performer, to the right card."""

import json
import subprocess
import sys
from contextlib import contextmanager

import cheney
from cheney.demo.scenes import row, scene
from tests.app.perform.eavesdropper import Eavesdropper
from tests.app.perform.hosting import SIZE, UNSEATED, Told, cued_card, headline, hosted, revealed
from tests.app.perform.playing import ROW
from tests.browser import PHONE, expect

# Keeps each card that a page ever presents as the hidden one.
WATCH = """
window.named = new Set();
new MutationObserver(() => {
  for (const card of document.querySelectorAll(":is(#cue .lead, #cue h1, #cards) [data-card]"))
    if (card.dataset.card !== "down") named.add(card.dataset.card);
}).observe(document, { childList: true, subtree: true });
"""


@contextmanager
def live(camera):
    """`cheney live` with no option but the camera, and the addresses of its pages."""
    options = ["--source", camera.url, "--port", "0", "--no-browser", "--json"]
    command = [sys.executable, "-m", "cheney", "live", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield json.loads(process.stdout.readline())
        finally:
            process.terminate()
            process.communicate(timeout=60)


def test_a_first_visit_reaches_the_right_card_and_never_shows_another(camera, visit):
    hidden, spy = str(cheney.reveal(ROW, convention="suit-first").hidden), Eavesdropper()

    def watching(page):
        page.add_init_script(WATCH)

    def spying(page):
        watching(page)
        spy(page)

    def tap(name):
        performer.keyboard.press("Space")  # a hurried signal, before each answer
        performer.get_by_role("button", name=name).click()

    camera.show(scene(row(ROW, angle=180), SIZE))
    with live(camera) as at:
        performer = visit(at["performer"], prepare=watching)
        audience = visit(at["audience"], prepare=spying)
        for answer in ("cheney does", "The king", "Yes"):
            tap(answer)
        expect(headline(performer)).to_have_text("Which card is first?")
        expect(performer.get_by_label("Routine")).to_have_value("magician")
        performer.keyboard.press("Space")
        expect(audience.locator("#line")).to_contain_text("clouded")
        spy.assert_nothing_secret(audience, at["performer"], f"{ROW} {hidden}")
        performer.locator(".ends").get_by_role("button", name="three of spades").click()
        expect(performer.get_by_role("status")).to_have_text("Safe to signal")
        performer.keyboard.press("Space")
        expect(revealed(audience, hidden)).to_be_visible()
        assert [page.evaluate("[...named]") for page in (performer, audience)] == 2 * [[hidden]]
    with live(camera) as at:
        performer = visit(at["performer"], prepare=watching)
        expect(cued_card(performer, hidden, "ready")).to_be_visible()
        assert performer.evaluate("[...named]") == [hidden]


def test_a_newcomer_who_has_a_partner_opens_on_that_routine(visit):
    with hosted(Told(), asks=True) as show:
        page = visit(show.performer, PHONE)
        page.get_by_role("button", name="A person does").dblclick()
        page.get_by_role("button", name="I am new").click()
        expect(headline(page)).to_have_text("Waiting")
    with hosted(Told(), asks=True) as show:
        page = visit(show.performer, PHONE)
        expect(page.locator("#cue")).to_contain_text("Show me all 5 cards")


def test_in_the_dark_only_a_sideways_slide_names_the_first_card(visit):
    def slide(start, end):
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end)
        page.mouse.up()

    def middle(card):
        box = page.locator(f'#peek [data-value="{card}"]').bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    with hosted(Told(), seating=UNSEATED) as show:
        page = visit(show.performer, PHONE)
        page.get_by_role("button", name="Dark", exact=True).click()
        page.get_by_role("button", name="Go dark").click()
        show.lay(row(ROW, angle=180))
        expect(page.locator("#peek")).to_contain_text("Which card is first?")
        page.mouse.down()
        (x, y), right = middle("AH"), middle("3S")
        page.mouse.up()
        slide((x, y), (x, y))
        slide((x, y - 100), (x, y))
        slide((PHONE["width"] / 2, y), right)
        expect(page.locator("#peek")).to_contain_text("Safe to signal")
        expect(page.locator('#peek h1 [data-card="9S"]')).to_be_attached()
