"""A phone as the camera: Chromium's fake one, at a phone's size."""

from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect
from starlette.responses import HTMLResponse, Response

from cheney.demo.scenes import row, scene
from cheney.vision.sources.browser import BrowserCamera
from cheney.vision.sources.shots import SourceError
from cheney.web import server as serving
from cheney.web.camera import receiving
from cheney.web.server import Server
from tests.browser import PHONE
from tests.running import running
from tests.waiting import wait_for

SIZE = (960, 540)
AGREED = ("--seat", "bottom", "--convention", "rank-first")
PANEL = """
import { cameraPanel } from "/static/shell.js";
cameraPanel(document.querySelector("div"));
"""


def state_is(page, state):
    expect(page.locator("body")).to_have_attribute("data-state", state)


def answered(cheney, **fields):
    """Wait for a line whose answer has these fields."""
    wait_for(lambda: any(fields.items() <= (n.get("answer") or {}).items() for n in cheney.lines))


def test_a_phone_performs_a_whole_round_over_https(visit, lens):
    lens.show(scene(row("9S 7C 3S AH KD"), SIZE))
    with running("live", "--source", "browser", "--lan", *AGREED) as cheney:
        assert cheney.first["camera"].startswith("https://")
        assert cheney.first["performer"].startswith("http://127.0.0.1")
        received = []
        phone = visit(
            cheney.first["camera"], PHONE, prepare=lambda page: page.on("response", received.append)
        )
        performer, audience = visit(cheney.first["performer"]), visit(cheney.first["audience"])
        answered(cheney, act="assistant", hide="9S")
        lens.show(scene(row("3S KD 7C AH"), SIZE))
        phone.reload()
        answered(cheney, act="check", correct=True)
        expect(audience.locator("[data-card='9S']")).to_have_count(0)
        expect(performer.locator("#advance")).not_to_contain_class("unsure")
        performer.keyboard.press("Space")
        expect(audience.locator("[data-card='9S']").first).to_be_visible()
        assert {answer.status for answer in received if "/frame" in answer.url} == {204}
        assert phone.locator("[data-card]").count() == 0
        assert phone.evaluate("getComputedStyle(document.body, '::after').display") != "none"


def add_panel(server):
    server.get("/p.js", lambda _: Response(PANEL, media_type="text/javascript"), public=True)
    server.get("/panel", lambda _: HTMLResponse('<script type="module" src="/p.js"></script><div>'))


@pytest.fixture
def served(lens, monkeypatch):
    monkeypatch.setattr(serving, "lan_addresses", lambda: ["127.0.0.1"])
    lens.show(scene([], (320, 180)))
    camera = BrowserCamera()
    with Server(port=0) as server:
        add_panel(server)
        yield SimpleNamespace(server=server, camera=camera)


def test_the_page_recovers_alone_from_a_lock_a_turn_and_a_lost_network(served, visit, lens):
    with receiving(served.server, served.camera, phones=True) as url:
        phone = visit(url, PHONE)
        state_is(phone, "sending")
        assert served.camera._newest.frame.shape[:2] == (180, 320)
        lens.show(scene([], (180, 320)))
        phone.evaluate("document.querySelector('video').srcObject.getTracks()[0].stop()")
        wait_for(lambda: served.camera._newest.frame.shape[:2] == (320, 180))
    state_is(phone, "away")
    with receiving(served.server, served.camera, phones=True) as again:
        if again != url:
            pytest.skip("the port beside the server's was busy")
        state_is(phone, "sending")


def test_a_paused_camera_sends_no_old_picture(served, visit):
    with receiving(served.server, served.camera, phones=False) as url:
        phone = visit(url, PHONE)
        state_is(phone, "sending")
        phone.evaluate(
            "Object.defineProperty(MediaStreamTrack.prototype, 'muted', { value: true })"
        )
        state_is(phone, "paused")
        last = served.camera._newest
        phone.wait_for_timeout(300)
        assert served.camera._newest is last


PAINTED_LENS = """
    delete AbortSignal.timeout;  // as on iOS 15
    const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 180 });
    const paint = () => window.frozen || canvas.getContext("2d").fillRect(0, 0, 320, 180);
    setInterval(paint, 50);
    navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
"""


def test_a_frozen_camera_is_not_sent_and_a_covered_one_is(served, visit):
    with receiving(served.server, served.camera, phones=True) as url:
        phone = visit(url, PHONE, prepare=lambda page: page.add_init_script(PAINTED_LENS))
        state_is(phone, "sending")
        for _ in range(3):  # each is as black as the last
            last = served.camera._newest
            wait_for(lambda last=last: served.camera._newest is not last)
        phone.evaluate("window.frozen = true")
        state_is(phone, "paused")
        last = served.camera._newest
        with pytest.raises(SourceError, match="has frozen"):
            next(served.camera.shots())
        assert served.camera._newest is last
        phone.evaluate("window.frozen = false")
        state_is(phone, "sending")


@pytest.mark.parametrize("phones", [True, False])
def test_the_camera_goes_off_when_cheney_quits_and_on_when_it_is_back(served, visit, phones):
    @contextmanager
    def cheney(port):
        with (
            Server(port) as server,
            receiving(server, BrowserCamera(), phones=phones, own=not phones) as url,
        ):
            add_panel(server)
            yield server.port, url if phones else server.url("/panel")

    def track_is(state):
        wait_for(lambda: page.evaluate("window.track?.readyState") == state)

    with cheney(0) as (port, url):
        page = visit(url)
        wait_for(lambda: page.evaluate("document.querySelector('video')?.videoWidth"))
        grab = "window.track = document.querySelector('video').srcObject?.getTracks()[0]"
        page.evaluate(grab)
        track_is("live")
    track_is("ended")
    with cheney(port) as (_, again):
        if urlsplit(again).port != urlsplit(url).port:
            pytest.skip("the port beside the server's was busy")
        wait_for(lambda: page.evaluate(f"({grab})?.readyState") == "live")


def test_a_second_page_takes_over_and_the_first_waits_to_be_asked(served, visit):
    with receiving(served.server, served.camera, phones=False) as url:
        first = visit(url, PHONE)
        state_is(first, "sending")
        second = visit(url, PHONE)
        state_is(first, "displaced")
        first.get_by_role("button", name="Use this one").click()
        state_is(second, "displaced")
        state_is(first, "sending")


def test_the_rear_camera_comes_first_and_lens_and_torch_are_offered(served, visit):
    two_lenses = """
        window.asked = [];
        const devices = navigator.mediaDevices, open = devices.getUserMedia.bind(devices);
        devices.getUserMedia = ({ video }) => (asked.push(video), open({ video: true }));
        devices.enumerateDevices = async () =>
            ["Back", "Wide"].map((label) => ({ kind: "videoinput", label, deviceId: label }));
        MediaStreamTrack.prototype.getCapabilities = () => ({ torch: true });
        MediaStreamTrack.prototype.applyConstraints = async (wish) => asked.push(wish.advanced);
    """
    with receiving(served.server, served.camera, phones=False) as url:
        phone = visit(url, PHONE, prepare=lambda page: page.add_init_script(two_lenses))
        phone.get_by_role("button", name="Torch").click()
        expect(phone.get_by_role("button", name="Torch")).to_have_attribute("aria-pressed", "true")
        rear, torch = phone.evaluate("asked")
        assert (rear["facingMode"], torch) == ({"ideal": "environment"}, [{"torch": True}])
        phone.get_by_label("Lens").select_option("Wide")
        phone.reload()
        state_is(phone, "sending")
        assert phone.evaluate("asked")[0]["deviceId"] == {"exact": "Wide"}


def test_a_slow_link_gets_smaller_frames_and_a_mended_one_larger(served, visit):
    sides = """async (runs) => {
        const meter = (await import("/static/sender.js")).linkMeter();
        return runs.map(([ms, now]) => {
            for (let frame = 0; frame < 50; frame++) meter.note(ms, now);
            return meter.grade()[0];
        });
    }"""
    page = visit(served.server.url("/panel"))
    runs = [[80, 0], [300, 0], [10, 1000], [10, 60_000]]
    assert page.evaluate(sides, runs) == [1280, 960, 960, 1920]


def test_the_panel_shows_the_code_with_both_phones_steps(served, visit):
    with receiving(served.server, served.camera, phones=True) as url:
        page = visit(served.server.url("/panel"))
        expect(page.locator("body")).to_contain_text("iPhone: Tap Show Details")
        expect(page.locator("body")).to_contain_text("Android: Tap Advanced")
        shot = np.frombuffer(page.get_by_alt_text("QR code").screenshot(), np.uint8)
    code = cv2.resize(cv2.imdecode(shot, cv2.IMREAD_GRAYSCALE), None, fx=2, fy=2)
    assert cv2.QRCodeDetectorAruco().detectAndDecode(code)[0] == url


def test_a_private_page_sends_its_own_browsers_camera(served, visit):
    with receiving(served.server, served.camera, phones=False, own=True):
        page = visit(served.server.url("/panel"))
        expect(page.locator("body")).to_contain_text("This browser’s camera is connected")
