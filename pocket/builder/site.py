"""Every file of the site. All but three lie in folders that are named by their contents."""

import json
import re
from pathlib import Path

import cv2
import numpy as np

from cheney.render.drawing.suits import draw_suit
from cheney.render.overlay.style import GOLD, NIGHT
from cheney.tricks.cards import Suit
from cheney.web.templates import template
from pocket.builder.modules import ROOT, worker_modules
from pocket.builder.packages import Files, digest
from pocket.builder.runtime import packed

_PAGE = ROOT / "pocket/page"
_FOLDERS = {"static": ROOT / "app/web/static", "pages": ROOT / "app/perform/pages", "pocket": _PAGE}
_STYLES = (
    *("static/theatre.css", "static/questions.css", "static/window.css"),
    *("pages/performer.css", "pages/cue.css", "pages/covert.css", "pages/slides.css"),
    "pocket/pocket.css",
)
_ASSETS = ("pocket/pocket.js", "pocket/worker.js", "static/base.css", "static/icon.svg")
_REFERENCE = re.compile(r'(?:from |import |new URL\()"([./][\w./-]+)"')
_ICON_SIDES = (192, 512)


def site_files(runtime: Files, models: Path = ROOT / "models") -> Files:
    """The whole site, given the runtime's files. `index.html` comes last."""
    weights = {path.name: path.read_bytes() for path in sorted(models.glob("*.onnx"))}
    app = _assets() | {f"icon-{side}.png": _icon(side) for side in _ICON_SIDES}
    app |= {"cheney.bin": packed(worker_modules()), "LICENSE.txt": (ROOT / "LICENSE").read_bytes()}
    files, listing, folders = {}, {}, {}
    for group, members in {"runtime": runtime, "weights": weights, "app": app}.items():
        hashes = {name: digest(content) for name, content in members.items()}
        folders[group] = f"{group}-{_version(hashes)}"
        for name, content in members.items():
            path = f"{folders[group]}/{name}"
            files[path] = content
            listing[name] = {"path": path, "sha256": hashes[name], "size": len(content)}
    files["manifest.webmanifest"] = json.dumps(_web_manifest(folders["app"]), indent=2).encode()

    page = template(_PAGE / "index.html", parts=ROOT / "app/perform")

    def index(version: str) -> bytes:
        used = {name: entry for name, entry in listing.items() if "/" not in name}
        site = {"version": version, "files": used}
        styles = [f"/{style}" for style in _STYLES]
        return page.render(root=folders["app"], styles=styles, site=site).encode()

    hashes = {path: digest(content) for path, content in files.items()}
    version = _version(hashes | {"index.html": digest(index(""))})
    hashes["index.html"] = digest(index(version))
    header = f"self.site = {json.dumps({'version': version, 'hashes': hashes}, indent=2)};\n\n"
    worker = header.encode() + (_PAGE / "offline.js").read_bytes()
    return files | {"offline.js": worker, "index.html": index(version)}


def _version(hashes: dict[str, str]) -> str:
    return digest(json.dumps(hashes, sort_keys=True).encode())[:10]


def _assets() -> Files:
    """The styles, and the scripts with all that they refer to, made to work under any path."""
    assets: Files = {}
    waiting = [*_ASSETS, *_STYLES]
    while waiting:
        if (name := waiting.pop()) in assets:
            continue
        folder, file = name.split("/")
        assets[name] = (_FOLDERS[folder] / file).read_bytes()
        if name.endswith(".js"):
            script = assets[name].decode()
            for path in _REFERENCE.findall(script):
                waiting.append(path[1:] if path[0] == "/" else f"{folder}/{Path(path).name}")
            assets[name] = script.replace('from "/', 'from "../').encode()
    return assets


def _icon(side: int) -> bytes:
    """A gold diamond, small enough for a launcher to cut any shape round it."""
    picture = np.full((side, side, 3), NIGHT, np.uint8)
    draw_suit(picture, Suit.DIAMONDS, (side / 2, side / 2), 0.62 * side, GOLD)
    return cv2.imencode(".png", picture)[1].tobytes()


def _web_manifest(folder: str) -> dict[str, object]:
    icons = [
        {"src": f"{folder}/icon-{n}.png", "sizes": f"{n}x{n}", "purpose": "any maskable"}
        for n in _ICON_SIDES
    ]
    return {
        "name": "cheney",
        "start_url": "index.html",
        "display": "standalone",
        "background_color": "#0c1116",
        "theme_color": "#000000",
        "icons": icons,
    }
