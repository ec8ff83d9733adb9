"""A window on this screen as the camera. A canvas stands in for the browser's own picker."""

import pytest
from playwright.sync_api import expect

from cheney.vision.sources.browser import BrowserCamera
from cheney.web.camera import receiving
from cheney.web.server import Server
from tests.app.web.test_camera_page import add_panel
from tests.waiting import wait_for

CALL = """navigator.mediaDevices.getDisplayMedia = async () => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 800, height: 400 });
    const context = canvas.getContext("2d");
    setInterval(() => ["#f00", "#00f"].forEach((colour, n) => {
        context.fillStyle = colour;
        context.fillRect(400 * n, 0, 400, 400);
    }), 50);
    return (window.call = canvas.captureStream());
}"""


@pytest.mark.parametrize("own", [False, True])
def test_only_the_cropped_part_is_sent_until_the_sharing_ends(visit, own):
    camera = BrowserCamera()
    with Server(0) as server, receiving(server, camera, phones=False, own=own) as url:
        add_panel(server)
        page = visit(server.url("/panel") if own else url)
        page.evaluate(f"() => {{ {CALL} }}")
        page.get_by_role("button", name="A window on this screen").click()
        video = page.locator("dialog video")
        expect(video).to_have_js_property("videoWidth", 800)
        box = video.bounding_box()
        page.mouse.move(box["x"] + 500, box["y"] + 100)
        page.mouse.down()
        page.mouse.move(box["x"] + 900, box["y"] + 300)
        page.mouse.up()
        page.get_by_role("button", name="Use this part").click()
        wait_for(lambda: camera._newest and camera._newest.frame.shape == (200, 300, 3))
        assert camera._newest.frame.mean(axis=(0, 1)) == pytest.approx((255, 0, 0), abs=5)
        page.evaluate("call.getTracks()[0].stop()")
        expect(page.get_by_text("The window is no longer shared")).to_be_visible()
