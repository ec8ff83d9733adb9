"""Both routines, the lock and each out: real photos, a loopback stream, laptop and phone."""

import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

import cheney
from cheney.perform.timing import DOUBLE_PRESS_SECONDS
from cheney.vision.table import View
from tests.app.perform.eavesdropper import Eavesdropper
from tests.app.perform.hosting import cued_card, headline, hosted, revealed, set_up
from tests.app.perform.real_cards import labelled, laid_again
from tests.browser import LAPTOP, PHONE, expect
from tests.commands import cheney as command
from tests.waiting import wait_for

COVERED_LENS = np.full((720, 1280, 3), 6, np.uint8)
pytestmark = pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])


@pytest.fixture(scope="module")
def deal(photos, recogniser):
    """A photo of five cards and one of a row, and the five laid again in any order."""
    folder = photos / "dev" / "filipciesielski"
    (five, hand), (four, row) = labelled(folder, 5), labelled(folder, 4)
    table = recogniser.see(five, View())
    return SimpleNamespace(
        five=five,
        layout=cheney.hide(hand),
        lying=table.cards,
        laid=lambda cards: laid_again(five, table, cards),
        four=four,
        row=row,
        hidden=cheney.reveal(row).hidden,
    )


def tap(page, name):
    button = page.get_by_role("button", name=name)
    expect(button).to_be_in_viewport(ratio=0.99)
    button.click()


def signal(page):
    time.sleep(DOUBLE_PRESS_SECONDS)
    expect(page.get_by_role("status")).not_to_contain_text("still face down")
    page.locator("#advance").click()


def scene(page, name):
    return page.locator(f'body[data-scene="{name}"]')


def test_the_machine_reads_minds(deal, recogniser, visit, size):
    spies = Eavesdropper(), Eavesdropper()
    with hosted(recogniser) as show:
        show.camera.show(COVERED_LENS)
        performer = visit(show.performer, size)
        screens = [
            visit(show.audience + path, size, prepare=spy)
            for path, spy in zip(("", "overlay"), spies, strict=True)
        ]
        audience = screens[0]
        expect(performer.locator("#act :checked")).to_have_text("The machine reads minds")
        with set_up(performer, "The audience’s screen"):
            performer.get_by_label("Show the row").check()
        expect(audience.locator("#line")).to_have_text("I am not looking.")

        show.camera.show(deal.four)
        expect(cued_card(performer, deal.hidden, "ready")).to_be_visible()
        expect(performer.get_by_role("status")).to_have_text("Safe to signal")
        expect(performer.locator("#view")).to_be_hidden()
        tap(performer, "Lock")
        expect(performer.get_by_role("img", name="Locked")).to_be_visible()
        show.camera.show(COVERED_LENS)
        wait_for(lambda: not show.live.snapshot.current.sightings)
        for screen, spy in zip(screens, spies, strict=True):
            expect(screen.get_by_alt_text("The row on the table")).to_be_visible()
            secrets = [*deal.row, deal.hidden]
            assert spy.assert_nothing_secret(screen, show.performer, secrets, True)[-1] == "locked"

        signal(performer)
        for screen in screens:
            expect(revealed(screen, deal.hidden)).to_be_visible()
        tap(performer, "Explain this hand")
        for title in ("The pair", "The clock", "The order of three"):
            for screen in screens:
                expect(screen.locator("#slide h1")).to_have_text(title)
                expect(screen.locator("#slide .lines")).to_be_in_viewport(ratio=0.99)
            signal(performer)
        expect(revealed(audience, deal.hidden)).to_be_visible()
        signal(performer)
        expect(performer.locator("#round")).to_contain_text("Round 2")
        expect(performer.get_by_role("img", name="Locked")).to_have_count(0)
        expect(audience.locator("#table")).to_be_hidden()


def test_the_secret_partner_is_cued_in_the_dark(deal, recogniser, visit, size, tmp_path):
    layout, middle = deal.layout, (size["width"] / 2, size["height"] / 2)
    assert command("mind-reader --convention rank-first -o", tmp_path / "partner.html").status == 0
    with hosted(recogniser) as show:
        page = visit(show.performer, size)
        page.get_by_label("Routine").select_option("The secret partner")
        with set_up(page, "Your cues"):
            page.get_by_label("Cue the hand by").select_option("Position")
        tap(page, "Dark")
        tap(page, "Go dark")
        show.camera.show(deal.laid(deal.lying))
        expect(page.locator("#peek .digits")).to_be_attached()
        assert not cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), 1).any()

        page.mouse.move(*middle)
        page.mouse.down()
        hide = ["first", "second", "third", "fourth", "fifth"][deal.lying.index(layout.hidden)]
        expect(page.get_by_role("heading", name=f"Hide the {hide}").last).to_be_visible()
        row = [deal.lying[int(n) - 1] for n in page.locator("#peek .digits span").all_inner_texts()]
        show.camera.show(deal.laid(row))
        expect(page.locator("#peek")).to_contain_text("Safe to signal")
        page.mouse.up()
        expect(page.locator("#peek")).to_be_hidden()

        partner = visit((tmp_path / "partner.html").as_uri(), size)
        partner.keyboard.type("".join(str(card).replace("10", "T") for card in row))
        tap(partner, "Read my mind")
        expect(revealed(partner, layout.hidden)).to_be_visible()


def test_each_out_rescues_a_round(deal, recogniser, visit, size):
    layout, spy = deal.layout, Eavesdropper()
    first, *rest = layout.row
    with hosted(recogniser, "assistant") as show:
        performer, audience = visit(show.performer, size), visit(show.audience, size, prepare=spy)
        with set_up(performer, "The audience’s screen"):
            performer.get_by_label("Pace").select_option("quick")
            performer.get_by_label("Show the row").check()

        show.camera.show(deal.five)
        expect(cued_card(performer, layout.hidden, "cue")).to_be_visible()
        show.camera.show(deal.laid([*rest, first]))
        expect(headline(performer)).to_contain_text("to the left end")
        expect(performer.locator(".outs")).to_have_count(0)
        signal(performer)
        expect(scene(audience, "stalling")).to_be_attached()
        spy.assert_nothing_secret(audience, show.performer, deal.lying)
        tap(performer, "anyway")
        expect(revealed(audience, layout.hidden)).to_be_visible()
        expect(audience.locator("#table")).to_be_hidden()

        show.camera.show(COVERED_LENS)
        performer.get_by_label("Routine").select_option("magician")
        expect(headline(performer)).to_have_text("Not looking")
        signal(performer)
        tap(performer, "I name the card")
        performer.get_by_role("button", name="two of diamonds").click()
        expect(revealed(audience, "2D")).to_be_visible()
        signal(performer)

        show.camera.show(deal.laid(layout.row[::-1]))
        wrong = cheney.reveal(layout.row[::-1]).hidden
        expect(cued_card(performer, wrong, "ready")).to_be_visible()
        signal(performer)
        expect(revealed(audience, wrong)).to_be_visible()
        tap(performer, "Wrong card: try again")
        expect(audience.locator("#line")).to_contain_text("Once more")
        tap(performer, "From the other end")
        expect(revealed(audience, layout.hidden)).to_be_visible()
