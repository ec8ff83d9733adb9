"""The scripts that pages share, in a real browser."""

import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect
from starlette.responses import HTMLResponse, Response

from cheney.web import server as serving
from cheney.web.server import Server
from tests.waiting import wait_for

SCRIPT = """
import { stayAwake } from "/static/awake.js";
import { click } from "/static/clicker.js";
import { connect, showPicture } from "/static/link.js";
import { pairingPanel } from "/static/shell.js";
pairingPanel(document.querySelector("div"), "/page");
showPicture(document.querySelector("canvas"));
window.heard = [];
window.send = connect("/page/line", (state) => (document.querySelector("h1").textContent = state.word));
addEventListener("keydown", (event) => click(event, (name) => heard.push(name)) || heard.push(event.key));
stayAwake((awake) => (document.body.dataset.awake = awake));
"""  # noqa: E501
PAGE = """<script type="module" src="/s.js"></script>
<h1></h1><input><canvas></canvas><div></div><p class="offline-note">"""


@contextmanager
def served(word="one", port=0, lan=False, obey=print):
    with Server(port, lan) as server:
        server.get("/s.js", lambda _: Response(SCRIPT, media_type="text/javascript"), public=True)
        server.get("/page", lambda _: HTMLResponse(PAGE))
        server.words = server.channel("/page/line", obey)
        server.words.publish({"word": word})
        yield server


@pytest.mark.parametrize("on_phone", [False, True])
def test_an_open_tab_comes_back_after_a_restart(visit, on_phone):
    with served(lan=on_phone) as server:
        url = server.phone_url("/page", "127.0.0.1") if on_phone else server.url("/page")
        page = visit(url, prepare=lambda page: page.add_init_script("delete AbortSignal.timeout"))
        expect(page.locator("h1")).to_have_text("one")
    expect(page.locator(".offline-note")).to_contain_text("out of reach")
    with served("two", server.port, on_phone):
        if on_phone and f":{server.port + 1}/" not in url:
            pytest.skip("the port beside the server's was busy")
        expect(page.locator("h1")).to_have_text("two")
        page.reload()
        expect(page.locator("h1")).to_have_text("two")


def test_more_tabs_than_a_browser_has_connections_all_hear_and_command_in_order(visit):
    obeyed = []

    def obey(command):
        time.sleep(0.05 * (command["n"] % 2))  # an overtaking command would show
        obeyed.append(command["n"])
        server.words.publish({"word": command["n"]})

    with served(obey=obey) as server:
        server.picture.show(lambda: np.zeros((90, 160, 3), np.uint8))
        tabs = [visit(server.url("/page"))]
        tabs += [visit(server.url("/page"), beside=tabs[0]) for _ in range(6)]
        expect(tabs[-1].locator("h1")).to_have_text("one")
        tabs[-1].evaluate("for (let n = 1; n <= 6; n++) send('count', { n })")
        for tab in tabs:
            expect(tab.locator("h1")).to_have_text("6")
            expect(tab.locator("canvas")).to_have_attribute("width", "160")
        assert obeyed == [1, 2, 3, 4, 5, 6]
        for tab in tabs:
            tab.close()
        wait_for(lambda: not server.words.devices)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_an_error_that_ends_a_thread_or_cheney_itself_is_shown(visit):
    with pytest.raises(KeyError), served() as server:
        page = visit(server.url("/page"))
        expect(page.locator("h1")).to_have_text("one")
        threading.Thread(target=lambda: 1 / 0).start()
        expect(page.get_by_role("alert")).to_contain_text("unexpected error (ZeroDivisionError)")
        raise KeyError
    expect(page.locator(".offline-note")).to_contain_text("unexpected error (KeyError)")


def test_a_tab_whose_token_has_lapsed_says_so(visit, home):
    with served() as server:
        page = visit(server.url("/page"))
        expect(page.locator("h1")).to_have_text("one")
    (home / "pairing/tokens.json").unlink()
    with served("two", server.port):
        expect(page.locator(".offline-note")).to_contain_text("no longer opens cheney")


def test_the_laptop_pairs_a_phone_and_unpairs_it(visit, monkeypatch):
    monkeypatch.setattr(serving, "lan_addresses", lambda: ["127.0.0.1"])
    with served(lan=True) as server:
        laptop = visit(server.url("/page"))
        laptop.get_by_text("Show the code").click()
        code = laptop.get_by_alt_text("QR code")
        url = code.get_attribute("data-url")
        phone = visit(url)
        expect(phone.locator("h1")).to_have_text("one")
        expect(phone.get_by_text("Show the code")).to_have_count(0)
        laptop.get_by_role("button", name="Unpair all phones").click()
        expect(phone.locator(".offline-note")).to_contain_text("no longer opens")
        expect(code).not_to_have_attribute("data-url", url)
        server.words.publish({"word": "two"})
        expect(laptop.locator("h1")).to_have_text("two")
        expect(phone.locator("h1")).to_have_text("one")


def test_a_clickers_play_and_blank_buttons_do_nothing(visit):
    with served() as server:
        page = visit(server.url("/page"))
        expect(page.locator("h1")).to_have_text("one")
        ignored = """([key, shiftKey]) => !document.body.dispatchEvent(
            new KeyboardEvent("keydown", { key, shiftKey, bubbles: true, cancelable: true }))"""
        for key in (["F5", False], ["F5", True], ["Escape", False], [".", False], ["b", False]):
            assert page.evaluate(ignored, key), key
        page.keyboard.press("PageDown")
        assert page.evaluate("heard") == ["advance"]
        page.locator("input").press_sequentially("b.")
        expect(page.locator("input")).to_have_value("b.")


def test_the_stand_in_for_a_wake_lock_is_a_video_that_webkit_stays_awake_for(visit):
    with served() as server:
        page = visit(
            server.url("/page"),
            prepare=lambda page: page.add_init_script("delete Navigator.prototype.wakeLock"),
        )
        page.locator("h1").click()
        expect(page.locator("body")).to_have_attribute("data-awake", "true")
        video = page.locator("video")
        assert video.evaluate("(v) => [v.paused, v.muted, v.loop]") == [False, False, False]
        assert video.evaluate("(v) => v.captureStream().getAudioTracks().length") == 1


@pytest.mark.parametrize("with_identifiers", [True, False])
def test_a_novelty_voice_is_passed_over(visit, with_identifiers):
    """Safari lists Apple's voices by family, and calls every one of them the default."""
    voices = [
        {"name": name, "voiceURI": uri if with_identifiers else name, "lang": lang}
        | {"default": True, "localService": True}
        for name, uri, lang in (
            ("Albert", "com.apple.speech.synthesis.voice.Albert", "en-US"),
            ("Eddy (English (US))", "com.apple.eloquence.en-US.Eddy", "en-US"),
            ("Alice", "com.apple.voice.compact.it-IT.Alice", "it-IT"),
            ("Daniel", "com.apple.voice.compact.en-GB.Daniel", "en-GB"),
        )
    ]
    speak = """async (voices) => {
        window.SpeechSynthesisUtterance = class {};
        speechSynthesis.getVoices = () => voices;
        speechSynthesis.speak = ({ voice }) => (window.spoke = voice.name);
        (await import("/static/voice.js")).say("Hello");
        return spoke;
    }"""
    with served() as server:
        assert visit(server.url("/page")).evaluate(speak, voices) == "Daniel"
