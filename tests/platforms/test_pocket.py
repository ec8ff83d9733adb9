"""The phone's site in Chromium. It is built from packages that are fetched once."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from benchmarks.hosting import hosting
from pocket.builder.modules import ROOT
from pocket.builder.output import write_site
from pocket.builder.packages import ONNXRUNTIME, unpacked
from pocket.builder.runtime import runtime_files
from pocket.builder.site import site_files
from tests.browser import PHONE
from tests.platforms.cards import HAND, HIDDEN, REVEALED, ROW, answers
from tests.waiting import wait_for

SLOW = {"timeout": 300_000}
LINK = "#convention=rank-first"
REFUSE_THE_CAMERA = """navigator.mediaDevices.getUserMedia = () =>
    Promise.reject(new DOMException("No.", "NotAllowedError"))"""
REFUSE_LARGE_MODULES = """const asUsual = WebAssembly.instantiate;
WebAssembly.instantiate = async (module, imports) => {
    if (imports?.env) throw new RangeError("Out of memory");
    return asUsual(module, imports);
};"""
RUN_THE_NETWORKS = """async (wasm) => {
    const bytes = async (name) => (await fetch(name)).bytes();
    const start = (await import("./ort.js")).default;
    const ort = await start({ numThreads: 1, wasmBinary: await bytes(wasm) });
    const shapes = { locator: [1, 64, 96, 3], reader: [3, 56, 40, 3], checker: [1, 64, 96, 5] };
    const weights = {};
    for (const name in shapes) weights[name] = await bytes(`${name}.onnx`);
    const pixels = new Uint8Array(64 * 96 * 5).map((_, n) => 128 + 127 * Math.sin(n * n / 9999));
    const run = (await import("./bridge.js")).networkService(ort, weights, () => pixels);
    return Object.entries(shapes).flatMap(([name, shape]) => run(name, 0, shape)[1].map((made) => {
        const values = new Float32Array(made.shape.reduce((a, b) => a * b));
        made.copy(new Uint8Array(values.buffer), 0);
        return [...values];
    }));
}"""


def tap(page, name):
    page.get_by_role("button", name=name).first.click(delay=250, **SLOW)


def kept_offline(page):
    expect(page.locator("body")).to_have_attribute("data-offline", "ready", **SLOW)


def overwrite(path, content):
    """The file keeps its date, so the host tells a browser that its cached copy is still good."""
    before = path.stat()
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_both_acts_are_performed_with_the_host_gone(visit, lens, pocket_site):
    lens.show(ROW)
    with hosting(pocket_site.parent) as url:
        page = visit(f"{url}{pocket_site.name}/", PHONE)
        tap(page, "I am new to the trick")
        tap(page, "It cues me")
        kept_offline(page)
    lens.show(HAND)
    page.reload()
    expect(page.locator("#cue h1")).to_have_text("Hide 9", **SLOW)
    order = page.locator("#cue .cards .card").evaluate_all("all => all.map(c => c.dataset.card)")
    assert (page.locator("#cue .lead .card").get_attribute("data-card"), order) == (
        HIDDEN,
        ["3S", "KD", "7C", "AH"],
    )
    tap(page, "Practise")
    expect(page.locator("#marks polygon")).to_have_count(5)
    tap(page, "It reads minds")
    expect(page.locator("#hint")).to_contain_text("Take your card away")
    expect(page.locator("[data-card]:not([data-card=down])")).to_have_count(0)

    lens.show(ROW)
    lines = []
    page.on("console", lambda line: line.type == "log" and lines.append(json.loads(line.text)))
    page.goto(f"{page.url}index.html?lines")
    expect(page.locator(REVEALED)).to_be_visible(**SLOW)
    assert set(answers(lines)) == {("magician", HIDDEN)}
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_the_keypad_works_by_a_links_convention_without_the_camera(visit, pocket_site, tmp_path):
    folder = shutil.copytree(pocket_site, tmp_path / "site")
    (weights,) = folder.glob("*/reader.onnx")
    whole = weights.read_bytes()
    overwrite(weights, whole[:1000])
    with hosting(folder) as url:
        refuse = lambda page: page.add_init_script(REFUSE_THE_CAMERA)  # noqa: E731
        page = visit(f"{url}#convention=suit-first", PHONE, prepare=refuse)
        tap(page, "It reads minds")
        expect(page.locator("#trouble")).to_contain_text("download was cut short")
        for rank, suit in ("3", "spades"), ("K", "diamonds"), ("7", "clubs"), ("A", "hearts"):
            page.get_by_role("button", name=rank, exact=True).click()
            page.get_by_role("button", name=suit, exact=True).click()
        tap(page, "Read my mind")
        expect(page.locator('[data-scene="reveal"] [data-card="5S"]')).to_be_visible()
        tap(page, "Backstage")
        tap(page, "It reads minds")
        expect(page.locator("#go")).to_have_text("Once more")
        expect(page.locator('[data-scene="reveal"] #cards [data-card="5S"]')).to_be_visible()
        overwrite(weights, whole)
        page.reload()
        expect(page.locator("#trouble")).to_contain_text("camera is not allowed", **SLOW)
        expect(page.locator("#rules")).to_contain_text("suit-first")


def test_an_update_waits_for_the_show_and_is_whole_or_absent(visit, pocket_site, tmp_path):
    folder = shutil.copytree(pocket_site, tmp_path / "site")
    update = """async () => {
        const registration = await navigator.serviceWorker.ready;
        await registration.update();
        const worker = registration.installing;
        while (worker?.state === "installing") await new Promise((go) => setTimeout(go, 100));
        return [Boolean(registration.waiting), (await caches.keys()).length];
    }"""
    version = "JSON.parse(document.querySelector('#site').textContent).version"
    with hosting(folder) as url:
        page = visit(url + LINK, PHONE)
        kept_offline(page)
        first = page.evaluate(version)
        write_site(folder, site_files(runtime_files() | {"new.txt": b"new"}))
        (new,) = folder.glob("*/new.txt")
        overwrite(new, b"damaged")
        assert page.evaluate(update) == [False, 1]
        overwrite(new, b"new")
        assert page.evaluate(update) == [True, 2]
        page.reload()
        assert page.evaluate(version) == first
        watcher = page.context.service_workers[-1]
        page.goto("about:blank")
        wait_for(lambda: len(watcher.evaluate("caches.keys()")) == 1)
    page.goto(url)
    assert page.evaluate(version) != first


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("delete window.DecompressionStream", "too old"),
        (
            "window.Worker = function () { throw new RangeError('Out of memory') }",
            "too little memory",
        ),
    ],
)
def test_a_browser_that_cannot_run_it_gets_one_line(visit, pocket_site, script, words):
    with hosting(pocket_site) as url:
        page = visit(url, PHONE, prepare=lambda page: page.add_init_script(script))
        expect(page.locator("#start p")).to_contain_text(words)


def test_python_that_lacks_the_memory_to_start_gets_one_line(visit, pocket_site, tmp_path):
    folder = shutil.copytree(pocket_site, tmp_path / "site")
    (worker,) = folder.glob("*/pocket/worker.js")
    worker.write_text(worker.read_text("utf-8") + REFUSE_LARGE_MODULES, "utf-8")
    with hosting(folder) as url:
        expect(visit(url, PHONE).locator("#start p")).to_contain_text("too little memory")


def test_the_simd_loop_changes_no_output_of_any_network(visit, pocket_site, tmp_path):
    for pattern in ("*/ort.*", "*/*.onnx", "*/pocket/bridge.js"):
        for path in pocket_site.glob(pattern):
            shutil.copy(path, tmp_path)
    (original,) = unpacked(ONNXRUNTIME, lambda name: name.endswith("threaded.wasm")).values()
    (tmp_path / "original.wasm").write_bytes(original)
    (tmp_path / "index.html").write_text("<!doctype html>")
    assert original != (tmp_path / "ort.wasm").read_bytes()
    with hosting(tmp_path) as url:
        page = visit(url)
        wanted = page.evaluate(RUN_THE_NETWORKS, "original.wasm")
        assert page.evaluate(RUN_THE_NETWORKS, "ort.wasm") == wanted
    assert all(len(set(output)) > 20 for output in wanted)


def test_a_folder_that_is_a_file_gets_one_line(pocket_site):
    command = [sys.executable, "-m", "pocket", pocket_site / "index.html"]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
