"""The delay from cards appearing to the cue: a browser's camera over https, and a loopback stream.

Both show the same two pictures at 30 frames a second, in turns, to the real live loop. The
browser's camera is a canvas, so that the moment of change is known, and the rest is the real
page. Exits 1 if the browser's median is over 0.15 s longer. Needs the `test` extra and Chromium.
"""

import argparse
import base64
import os
import shutil
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from queue import Queue
from urllib.parse import urlsplit

import cv2
from playwright.sync_api import sync_playwright

from cheney.camera.live import Live
from cheney.demo.scenes import row, scene
from cheney.pipeline import Pipeline, Snapshot
from cheney.round import Assist, Round
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.browser import BrowserCamera
from cheney.vision.sources.shots import Source
from cheney.vision.sources.streams import Stream
from cheney.web.camera import receiving
from cheney.web.network import LOOPBACK
from cheney.web.server import Server

RATE = 30
MOST_EXTRA = 0.15
_CANVAS_CAMERA = """
const canvas = Object.assign(document.createElement("canvas"), { width: 1280, height: 720 });
const pictures = %r.map((data) => Object.assign(new Image(), { src: "data:image/jpeg;base64," + data }));
window.showing = 0;
setInterval(() => canvas.getContext("2d").drawImage(pictures[showing], 0, 0), 1000 / %d);
navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
"""  # noqa: E501

Rigged = tuple[Source, Callable[[int], float]]
"""A source, and a function that shows it a picture and says when it did."""


@contextmanager
def stream(jpegs: list[bytes]) -> Iterator[Rigged]:
    showing = 0

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response_only(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=f")
            self.end_headers()
            with suppress(OSError):
                while True:
                    jpeg = jpegs[showing]
                    head = f"--f\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                    self.wfile.write(head.encode() + jpeg + b"\r\n")
                    time.sleep(1 / RATE)

    def show(picture: int) -> float:
        nonlocal showing
        showing = picture
        return time.time()

    with HTTPServer((LOOPBACK, 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        yield Stream(f"http://{LOOPBACK}:{server.server_port}/video"), show


@contextmanager
def browser(jpegs: list[bytes]) -> Iterator[Rigged]:
    camera = BrowserCamera()
    with ExitStack() as stack:
        url = stack.enter_context(receiving(stack.enter_context(Server(0)), camera, phones=True))
        launcher = stack.enter_context(sync_playwright()).chromium
        chromium = stack.enter_context(launcher.launch(executable_path=shutil.which("chromium")))
        page = chromium.new_page(ignore_https_errors=True, viewport={"width": 390, "height": 780})
        pictures = [base64.b64encode(jpeg).decode() for jpeg in jpegs]
        page.add_init_script(_CANVAS_CAMERA % (pictures, RATE))
        page.goto(url.replace(str(urlsplit(url).hostname), LOOPBACK))
        yield camera, lambda n: float(page.evaluate("(n) => (showing = n, Date.now() / 1000)", n))


def delays(rigged: Rigged, recogniser: Recogniser, deals: int) -> list[float]:
    """For each deal on a bare table, the seconds until the cue."""
    source, show = rigged
    news: Queue[tuple[int, float]] = Queue()

    def hear(snapshot: Snapshot) -> None:
        if snapshot.issued and not snapshot.issued.table.sightings:
            news.put((0, time.time()))
        elif snapshot.issued and isinstance(snapshot.outcome, Assist):
            news.put((1, time.time()))

    def when_seen(picture: int) -> float:
        while (heard := news.get(timeout=60))[0] != picture:
            pass
        return heard[1]

    found = []
    live = Live(source, Pipeline(recogniser, Round()))
    live.subscribe(hear)
    with live:
        for _ in range(deals):
            when_seen(0)
            time.sleep(0.5)
            shown = show(1)
            found.append(when_seen(1) - shown)
            show(0)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=16, help="for each source")
    deals = parser.parse_args().deals
    tables = (scene([]), scene(row("9S 7C 3S AH KD")))
    jpegs = [cv2.imencode(".jpg", table)[1].tobytes() for table in tables]
    recogniser = Recogniser()
    found: dict[str, list[float]] = {"stream": [], "browser": []}
    with tempfile.TemporaryDirectory() as home:
        os.environ["CHENEY_HOME"] = home
        for rig in (stream, browser) * 2:
            with rig(jpegs) as rigged:
                found[rig.__name__] += delays(rigged, recogniser, deals // 2)
    medians = {name: statistics.median(each) for name, each in found.items()}
    for name, each in found.items():
        print(f"{name:<8} median {medians[name]:.3f} s, from {min(each):.3f} to {max(each):.3f}")
    extra = medians["browser"] - medians["stream"]
    print(f"The browser takes {extra:+.3f} s ({medians['browser'] / medians['stream']:.2f} times).")
    return int(extra > MOST_EXTRA)


if __name__ == "__main__":
    sys.exit(main())
