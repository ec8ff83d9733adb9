"""Taking a video's frame gives what Chromium's own drawing of it gives, without drawing it."""

import pytest

from cheney.web.server import Server
from tests.app.web.test_camera_page import add_panel

TAKE = """async ([rotation, flip, side, crop]) => {
    const { frameGrabber } = await import("/static/grabber.js");
    const [codedWidth, codedHeight] = [80, 40];
    const ramps = new Uint8Array(4 * codedWidth * codedHeight).map((_, n) =>
        [3 * ((n >> 2) % codedWidth), 6 * Math.floor(n / 4 / codedWidth), 0, 255][n % 4]);
    const camera = new MediaStreamTrackGenerator({ kind: "video" });
    const writer = camera.writable.getWriter();
    const layout = { format: "RGBA", codedWidth, codedHeight, rotation, flip };
    const frame = () => new VideoFrame(ramps, { ...layout, timestamp: 1000 * Date.now() });
    setInterval(() => writer.write(frame()), 30);
    const video = document.createElement("video");
    await Object.assign(video, { muted: true, srcObject: new MediaStream([camera]) }).play();

    const { drawImage } = CanvasRenderingContext2D.prototype;
    const drawn = [];
    CanvasRenderingContext2D.prototype.drawImage = function (source, ...rest) {
        drawn.push(source.constructor.name);
        drawImage.call(this, source, ...rest);
    };
    const { data, width, height } = await frameGrabber(video).pixels(side, crop ?? undefined);

    const part = crop ?? { x: 0, y: 0, width: 1, height: 1 };
    const [across, down] = [width / part.width, height / part.height];
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(video, -part.x * across, -part.y * down, across, down);
    const wanted = context.getImageData(0, 0, width, height).data;
    const error = Math.max(...wanted.map((level, at) => Math.abs(level - data[at])));
    return { size: [width, height], error, drawn };
}"""
PART = {"x": 0.25, "y": 0.1, "width": 0.5, "height": 0.8}


@pytest.mark.parametrize(
    ("rotation", "flip", "side", "crop", "size"),
    [
        (0, False, 80, None, [80, 40]),
        (0, False, 40, None, [40, 20]),
        (0, False, 80, PART, [40, 32]),
        (90, False, 80, None, [40, 80]),
        (90, True, 80, PART, [20, 64]),
        (180, False, 80, PART, [40, 32]),
        (270, False, 32, PART, [10, 32]),
    ],
)
def test_a_frame_is_turned_cropped_and_scaled(visit, rotation, flip, side, crop, size):
    with Server(0) as server:
        add_panel(server)
        taken = visit(server.url("/panel")).evaluate(TAKE, [rotation, flip, side, crop])
    assert taken["size"] == size
    assert taken["error"] <= 3
    assert set(taken["drawn"]) <= {"HTMLCanvasElement"}, "Chromium caches a frame that is drawn"
