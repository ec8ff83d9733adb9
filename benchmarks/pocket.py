"""The phone's site in headless Chromium, beside the native pipeline on one thread. Linux only.

Every time is processor time, so that the ratios hold on a busy machine. A clip is played by that
clock too: the frames that pass while one is being read are dropped.
"""

import base64
import gzip
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import cv2
import numpy as np
import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.hosting import hosting
from benchmarks.material import dev_photos, material_parser
from cheney.evaluate.clips import ClipTally, judge_clip
from cheney.evaluate.labels import find_labelled
from cheney.evaluate.labels.clips import Clip
from cheney.evaluate.readings import Prediction
from cheney.pipeline import Pipeline
from cheney.round import Round, table_of, words
from cheney.tricks.notation import parse_cards
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.pictures import load_picture
from cheney.vision.sources.videos import Video
from cheney.vision.table import Frame, Table, View
from pocket.builder.output import write_site
from pocket.builder.runtime import runtime_files
from pocket.builder.site import site_files

PARTS = ("photos", "start", "memory", "clips")
_FRAME_SECONDS = 1 / 15
_WARM_UP = 6  # pictures, while the browser optimises its WebAssembly
_START = """async () => {
  const script = document.querySelector("script[src]").src;
  const { site, startWorker } = await import(new URL("engine.js", script));
  window.ask = startWorker();
  await ask({ do: "start-python", site });
  await ask({ do: "start-camera" });
}"""
_BARE_START = """() => new Promise((resolve, reject) => {
  const { files } = JSON.parse(document.querySelector("#site").textContent);
  const folder = new URL(".", new URL(files["pyodide.js"].path, location.href));
  const worker = new Worker(`bare.js?${folder}`, { type: "module" });
  Object.assign(worker, { onmessage: () => resolve(), onerror: reject });
})"""
_BARE_WORKER = b"""const indexURL = location.search.slice(1);
const { loadPyodide } = await import(`${indexURL}pyodide.js`);
const createPyodideModule = (await import(`${indexURL}pyodide.asm.js`)).default;
postMessage((await loadPyodide({ indexURL, createPyodideModule })).runPython("1"));"""
_DECODE = """async (text) => {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const bitmap = await createImageBitmap(new Blob([bytes]), { colorSpaceConversion: "none" });
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  window.picture = { data: context.getImageData(0, 0, width, height).data, width, height };
}"""
_MEMORY_FRAMES = 60
_COUNT_FRAMES = b"""const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (message, ...rest) {
  if (message.picture) console.log("frame taken");
  post.call(this, message, ...rest);
};"""
_WITH_A_FAKE_CAMERA = (
    *("--headless", "--disable-gpu", "--no-first-run", "--enable-logging=stderr"),
    *("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND,EXCLUDE 127.0.0.1"),
    *("--window-size=390,780", "--force-prefers-reduced-motion"),
    *("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"),
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
)


def _renderers() -> list[psutil.Process]:
    found = []
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [child] * ("--type=renderer" in " ".join(child.cmdline()))
    return found


def _timed(page: Page, script: str, argument: object = None) -> tuple[Any, float]:
    """What a script gives, and the seconds that all the page's threads spent on it."""
    clocks = [~one.pid << 3 | 2 for one in _renderers()]  # as clock_getcpuclockid(3) gives them

    def spent() -> float:
        return sum(map(time.clock_gettime, clocks))

    before = spent()
    return page.evaluate(script, argument), spent() - before


@contextmanager
def _chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield browser
        browser.close()


def _idle_page(browser: Browser, url: str) -> Page:
    """The site's page without its own script, so that only the worker is measured."""
    page = browser.new_page()
    page.goto(f"{url}idle.html")
    return page


def _read(page: Page, picture: bytes, request: dict[str, object]) -> tuple[Any, float]:
    page.evaluate(_DECODE, base64.b64encode(picture).decode())
    return _timed(page, "(request) => ask(request, picture)", request)


def _verdict(line: dict[str, Any]) -> tuple[list[str], object]:
    return [seen["card"] for seen in line["cards"]], line["answer"]


def photos(url: str, paths: list[Path], models: Path) -> None:
    """Agreement with the native pipeline, and the time for a picture."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})  # onnxruntime takes a thread for each core
    native = Pipeline(Recogniser(models=models), Round())
    os.sched_setaffinity(0, cores)
    cv2.setNumThreads(1)
    same, misnamed, times = 0, 0, []
    with _chromium() as browser:
        page = _idle_page(browser, url)
        page.evaluate(_START)
        for path in paths[:_WARM_UP] + paths:
            frame, began = load_picture(path), time.process_time()
            line, ours = native.still(frame).line, time.process_time() - began
            assert line
            answered, theirs = _read(page, path.read_bytes(), {"do": "still"})
            times.append((ours, theirs))
            if len(times) > _WARM_UP:
                want, got = _verdict(line.as_json()), _verdict(answered)
                same += want == got
                misnamed += bool(want[1] and got[1] and want[1] != got[1])
                if want != got:
                    print(f"  {path}: native {want}, browser {got}", flush=True)
    ours, theirs = (1000 * median(column) for column in zip(*times[_WARM_UP:], strict=True))
    print(f"photos: {same} of {len(paths)} the same; {misnamed} with another card named")
    print(f"a picture: {theirs:.0f} ms against {ours:.0f} ms, {theirs / ours:.1f}×", flush=True)


def start(url: str) -> None:
    """A start from the cache, beside Pyodide's alone."""
    times: dict[str, list[float]] = {_START: [], _BARE_START: []}
    with _chromium() as browser:
        page = _idle_page(browser, url)
        for script in (_START, _BARE_START) * 4:
            page.reload()
            times[script].append(_timed(page, script)[1])
    whole, bare = (median(spent[1:]) for spent in times.values())
    print(f"a cached start: {whole:.1f} s against {bare:.1f} s, {whole / bare:.1f}×", flush=True)


def memory(url: str, clip: Clip, folder: Path) -> None:
    """The peak of the page's process, on a first visit, with a camera of 1080p.

    No driver is attached, since its developer tools would keep a copy of every download.
    """
    film = folder / "camera.mjpeg"
    frames = (cv2.resize(shot.frame, (1920, 1080)) for shot in Video(clip.path).shots())
    film.write_bytes(b"".join(_jpeg(np.asarray(frame, np.uint8)) for frame in frames))
    files = f"--use-file-for-fake-video-capture={film}", f"--user-data-dir={folder / 'profile'}"
    command = ["chromium", *_WITH_A_FAKE_CAMERA, *files, f"{url}counted.html?lines"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as browser:
        assert browser.stderr
        try:
            taken = (line for line in browser.stderr if "frame taken" in line)
            next(islice(taken, _MEMORY_FRAMES, None))
            statuses = [Path(f"/proc/{one.pid}/status").read_text() for one in _renderers()]
        finally:
            browser.terminate()
            browser.communicate()
    peak, own = max(
        [int(status.split(f"{field}:")[1].split()[0]) * 1024 / 1e6 for field in ("HWM", "RssAnon")]
        for status in statuses
    )
    print(f"memory at 1080p: {peak:.0f} MB at the peak, with Chromium's code and video buffers")
    print(f"  {own:.0f} MB of it is private at the end", flush=True)


def clips(url: str, labelled: list[Clip]) -> None:
    """States found in real clips, with frames dropped."""
    tally, offset = ClipTally(), 0.0
    with _chromium() as browser:
        page = _idle_page(browser, url)
        page.evaluate(_START)
        for clip in labelled:
            lines: list[Prediction] = []
            free_at = 0.0
            for shot in Video(clip.path).shots():
                lines = lines or [Prediction(shot.frame, View(), Table(), words.MOVING, 0.0)]
                if shot.time >= free_at:
                    request: dict[str, object] = {"do": "frame", "time": offset + shot.time}
                    state, spent = _read(page, _jpeg(shot.frame), request)
                    free_at = max(free_at + _FRAME_SECONDS, free_at + spent)
                    if state and state["line"]:
                        lines.append(_prediction(state["line"], shot.frame, shot.time + spent))
            score = judge_clip(clip, lines, 5, lambda *_: None)
            print(
                f"  {clip.path}: {score.found} of {score.states}; {score.wrong} wrong", flush=True
            )
            tally, offset = tally + score, offset + free_at + 60
            page.evaluate("() => ask({ do: 'lose', value: 'The clip has ended.' })")
    print(f"clips: {tally.found} of {tally.states} states found; {tally.wrong} wrong", flush=True)


def _prediction(line: dict[str, Any], frame: Frame, seconds: float) -> Prediction:
    """A line as the scorer takes it: its cards, and whether it has an answer."""
    table = table_of([parse_cards(seen["card"])[0] for seen in line["cards"]])
    outcome = Round().seeing(table).outcome if line["answer"] else words.MOVING
    return Prediction(frame, View(), table, outcome, seconds)


def _jpeg(frame: Frame) -> bytes:
    return cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()


def main() -> None:
    parser = material_parser(__doc__)
    parser.add_argument("--every", type=int, default=1, help="take every Nth photo and clip")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    files = site_files(runtime_files(), options.models)
    size = sum(len(gzip.compress(content, 6)) for content in files.values())
    print(f"download: {size / 1e6:.1f} MB, gzipped", flush=True)
    videos = [c for one in find_labelled([options.material / "video"], print) for c in one.clips]
    page, script = files["index.html"], b'<script type="module"'
    files["idle.html"] = page.replace(script, b'<script type="unused"')
    files["counted.html"] = page.replace(script, b'<script src="count.js"></script>' + script)
    with tempfile.TemporaryDirectory() as name, hosting(Path(name)) as url:
        write_site(Path(name), files | {"count.js": _COUNT_FRAMES, "bare.js": _BARE_WORKER})
        if "photos" in options.parts:
            paths = [label.path for label in dev_photos(options.material / "photos")]
            photos(url, paths[:: options.every], options.models)
        if "start" in options.parts:
            start(url)
        if "memory" in options.parts:
            memory(url, videos[0], Path(name))
        if "clips" in options.parts:
            clips(url, videos[:: options.every])


if __name__ == "__main__":
    main()
