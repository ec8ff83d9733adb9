"""Whole rounds on real photos over a loopback stream, with the page and the lines side by side."""

import json
import subprocess
import sys

import cheney
from cheney.vision.table import View
from tests.app.perform.hosting import cued_card, headline, revealed
from tests.app.perform.real_cards import labelled, laid_again
from tests.browser import expect
from tests.waiting import wait_for


def test_the_page_and_the_lines_agree(photos, recogniser, camera, visit, tmp_path):
    folder = photos / "dev" / "filipciesielski"
    (five, hand), (four, row) = labelled(folder, 5), labelled(folder, 4)
    layout, hidden = cheney.hide(hand), str(cheney.reveal(row).hidden)
    table = recogniser.see(five, View())
    out = tmp_path / "lines"

    def lines():
        return [json.loads(line) for line in out.read_text().split("\n")[:-1]]

    def answers():
        return [line["answer"] for line in lines() if line.get("answer")]

    camera.show(five)
    command = [sys.executable, "-m", "cheney", "live", "--json", "--no-browser", "--port", "0"]
    command += ["--convention", "rank-first", "--seat", "bottom"]
    with out.open("w") as stdout:
        live = subprocess.Popen([*command, "--act", "auto", "--source", camera.url], stdout=stdout)
    try:
        at = wait_for(lines)[0]
        performer, audience = visit(at["performer"]), visit(at["audience"])
        expect(cued_card(performer, layout.hidden, "cue")).to_be_visible()
        camera.show(laid_again(five, table, layout.row))
        expect(cued_card(performer, layout.hidden, "ready")).to_be_visible()
        performer.keyboard.press("Space")
        expect(revealed(audience, layout.hidden)).to_be_visible()
        expect(performer.get_by_role("status")).to_have_text("The audience sees it")
        performer.keyboard.press("Space")
        expect(headline(performer)).to_have_text("Clear the table")

        camera.show(four)
        expect(cued_card(performer, hidden, "ready")).to_be_visible()
        camera.unplug()
        wait_for(lambda: "lost" in (lines()[-1]["reason"] or ""))
        camera.plug_in()
        wait_for(lambda: len(answers()) == 4)
        expect(cued_card(performer, hidden, "ready")).to_be_visible()
        performer.keyboard.press("Space")
        expect(revealed(audience, hidden)).to_be_visible()
    finally:
        live.terminate()
        live.wait(60)
    check = {"act": "check", **cheney.check(layout.row, layout.hidden).as_json()}
    assert answers() == [layout.as_json(), check, *2 * [{"act": "magician", "hidden": hidden}]]
