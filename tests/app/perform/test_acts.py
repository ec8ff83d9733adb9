"""Each act from the deal to the reveal: drawn cards, a loopback camera, the weights, Chromium."""

import json
import signal
import subprocess
import sys
import time

from cheney.demo.scenes import Placed, grid, row, scatter, scene
from cheney.perform.timing import DOUBLE_PRESS_SECONDS
from cheney.pipeline import SeatSource
from cheney.tricks.notation import parse_card
from cheney.vision.table import Seat, View
from tests.app.perform.eavesdropper import Eavesdropper
from tests.app.perform.hosting import SIZE, cued_card, headline, hosted, revealed, set_up
from tests.app.perform.playing import HAND, ROW
from tests.browser import PHONE, expect
from tests.builders import good_grid


def test_cheney_assists_and_the_audience_learns_nothing_before_the_reveal(recogniser, visit):
    heard = Eavesdropper()
    with hosted(recogniser, "assistant") as show:
        performer = visit(show.performer, PHONE)
        audience = visit(show.audience, prepare=heard)
        show.lay(scatter(HAND, seed=1))
        expect(cued_card(performer, "9S", "cue")).to_be_visible()
        cued = performer.locator("#cue .cards .card")
        assert cued.evaluate_all("cards => cards.map(c => c.dataset.card)") == ROW.split()
        expect(performer.locator("canvas.live")).to_be_attached()
        show.lay(row(ROW))
        expect(cued_card(performer, "9S", "ready")).to_be_visible()
        assert set(heard.assert_nothing_secret(audience, show.performer)) == {"waiting"}
        performer.get_by_role("button", name="Reveal").click()
        expect(revealed(audience, "9S")).to_be_visible()


def test_the_safety_net_warns_in_private_while_the_audience_is_stalled(recogniser, visit):
    heard = Eavesdropper()
    with hosted(recogniser) as show:
        performer = visit(show.performer)
        audience = visit(show.audience, prepare=heard)
        performer.get_by_label("Routine").select_option("check")
        five = row("3S 7C KD AH 9S")
        show.lay(five)
        expect(headline(performer)).to_have_text("Hand seen")
        show.lay(five[:4])
        expect(headline(performer)).to_have_text("Not a row yet")
        performer.keyboard.press("Space")
        expect(audience.locator("#line")).to_contain_text("Silence")
        show.lay(row("3S AH 7C KD"))
        expect(headline(performer)).to_contain_text("Swap")
        performer.keyboard.press("Space")
        show.lay(row(ROW))
        expect(cued_card(performer, "9S", "ready")).to_be_visible()
        assert set(heard.assert_nothing_secret(audience, show.performer)) == {"waiting", "stalling"}
        performer.keyboard.press("Space")
        expect(revealed(audience, "9S")).to_be_visible()


def test_cheney_is_the_magician_from_the_command_line(camera, visit):
    camera.show(scene([], SIZE) // 16)
    command = "import sys; from cheney.cli.main import main; sys.exit(main())"
    arguments = ["live", "--source", camera.url, "--act", "magician", "--port", "0"]
    arguments += ["--convention", "rank-first", "--seat", "bottom"]
    with subprocess.Popen(
        [sys.executable, "-c", command, *arguments, "--no-browser", "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as cheney:
        try:
            at = json.loads(cheney.stdout.readline())
            performer = visit(at["performer"])
            expect(headline(performer)).to_have_text("Not looking")
            with performer.context.expect_page() as opened:
                performer.get_by_role("link", name="Audience’s window").click()
            audience = opened.value
            expect(audience.locator("#line")).to_have_text("I am not looking.")
            assert (audience.url, audience.evaluate("document.referrer")) == (at["audience"], "")
            camera.show(scene(row(ROW), SIZE))
            expect(cued_card(performer, "9S", "ready")).to_be_visible()
            audience.keyboard.press("Space")
            expect(revealed(audience, "9S")).to_be_visible()
            expect(audience.locator("#line")).to_have_text("The nine of spades")
        finally:
            cheney.send_signal(signal.SIGTERM)
            errors = cheney.communicate(timeout=60)[1]
    assert (cheney.returncode, errors) == (0, "")


def test_cards_held_up_one_at_a_time(recogniser, visit):
    with hosted(recogniser, "magician") as show:
        performer, audience = visit(show.performer), visit(show.audience)
        with set_up(performer, "Camera and cards"):
            performer.get_by_label("How the cards come").select_option("singly")
        expect(performer.locator("#keypad .picker")).to_be_visible()
        for card in ("3S", "2D", "KD", "7C", "AH"):
            show.lay([Placed(parse_card(card), 0, 0, angle=8, height=0.5)])
            taken = performer.locator(f'#seen [data-card="{card}"]')
            expect(taken).to_be_visible()
            if card == "2D":
                performer.get_by_role("button", name="Undo").click()
                expect(taken).to_have_count(0)
        performer.keyboard.press("PageDown")
        expect(revealed(audience, "9S")).to_be_visible()


def test_the_folding_trick_is_found_from_the_table(recogniser, visit):
    with hosted(recogniser, "auto") as show:
        performer, audience = visit(show.performer), visit(show.audience)
        show.camera.show(scene(grid(good_grid(1, reversed_cells=[(2, 2)]))))
        expect(headline(performer)).to_have_text("Do not fold yet")
        show.camera.show(scene(grid(good_grid(1))))
        expect(headline(performer)).to_contain_text("Consistent")
        performer.get_by_text("Tap the folds").click()
        for number, fold in enumerate(["Top 2 rows", "Top row", "Left 2 columns"], 2):
            performer.get_by_role("button", name=fold).click()
            expect(headline(performer)).to_have_text(f"Fold {number}")
            time.sleep(DOUBLE_PRESS_SECONDS)
        performer.get_by_role("button", name="Left column").click()
        expect(headline(performer)).to_have_text("Turn the pile over")
        performer.keyboard.press("Space")
        expect(revealed(audience, "AS")).to_be_visible()


def test_calibration_is_guided_and_used_at_once(recogniser, camera, visit):
    def across_the_table_in_a_mirror(cards):
        camera.show(scene(row(cards, angle=180), SIZE)[:, ::-1])

    across_the_table_in_a_mirror(ROW)
    with hosted(recogniser, camera=camera) as show:
        page = visit(show.performer)
        expect(page.locator("#cue")).to_contain_text("is mirrored. Calibrate")
        page.locator("#cue").get_by_role("button", name="Calibrate").click()
        expect(headline(page)).to_contain_text("Lay an ace")
        across_the_table_in_a_mirror("AD 2S 3H 4C")
        expect(page.locator("#cue")).to_contain_text("top edge of the picture, which is mirrored")
        page.get_by_role("button", name="Save").click()
        expect(headline(page)).to_have_text("Clear the table")
        across_the_table_in_a_mirror(ROW)
        expect(cued_card(page, "9S", "ready")).to_be_visible()
        seating = show.live.snapshot.seating
    assert (seating.view, seating.source) == (View(Seat.TOP, True), SeatSource.STORED)
