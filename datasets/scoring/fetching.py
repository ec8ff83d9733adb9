"""Fetching the listed originals with git, and making from each the copy that is scored.

A line of the list has `file`, where the copy goes; `repository`, `commit` and `path`, where the
original is; its `licence` and `credit`; the copy's `size`; and its `label`, as `cheney evaluate`
reads it. A photo also has a `fingerprint`, and a clip the `start` and `seconds` of its excerpt.
"""

import json
import os
import subprocess
from collections import defaultdict
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import Any

import cv2
import numpy as np

from cheney.storage.home import drafting, write_atomically
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.film import Film
from cheney.vision.sources.pictures import load_picture
from cheney.vision.sources.shots import Shot
from cheney.vision.sources.videos import Video
from cheney.vision.table import Frame

ListEntry = dict[str, Any]

LIST = Path(__file__).with_name("list.jsonl")
REPOSITORIES = "repositories"
_MOST_BITS_CHANGED = 10
_CLIP_RATE = 30


def read_list(path: Path = LIST) -> list[ListEntry]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def fingerprint(picture: Frame) -> int:
    """A 64-bit perceptual hash, which scaling and compression hardly change."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    small = cv2.resize(grey, (32, 32), interpolation=cv2.INTER_AREA)
    low = cv2.dct(small.astype(np.float32))[:8, :8]
    return int.from_bytes(np.packbits(low > np.median(low)).tobytes())


def fetch(entry: ListEntry, folder: Path, host: str) -> None:
    """Make an entry's copy, unless it is there. Raises if it is not what was labelled."""
    copy = folder / entry["file"]
    if copy.exists():
        if "fingerprint" in entry:
            _check_photo(load_picture(copy), entry)
        return
    original = folder / REPOSITORIES / f"original{PurePosixPath(entry['path']).suffix}"
    write_atomically(original, _original(entry, folder, host))
    try:
        if "fingerprint" in entry:
            picture = _resized(load_picture(original), entry)
            _check_photo(picture, entry)
            jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 92])[1]
            write_atomically(copy, jpeg.tobytes())
        else:
            _cut_clip(original, copy, entry)
    finally:
        original.unlink()


def write_labels(entries: list[ListEntry], folder: Path) -> None:
    """The label file of each source, with the credit for each picture."""
    lines = defaultdict(list)
    for entry in entries:
        file, credit = folder / entry["file"], {key: entry[key] for key in ("credit", "licence")}
        if "fingerprint" in entry:
            labels, name = file.parents[1] / "labels.jsonl", {"image": f"images/{file.name}"}
        else:
            labels, name = file.parent / "clips.jsonl", {"clip": file.name}
        lines[labels].append(json.dumps(name | entry["label"] | credit) + "\n")
    for labels, text in lines.items():
        write_atomically(labels, "".join(text))


def _original(entry: ListEntry, folder: Path, host: str) -> bytes:
    """A file of a commit. Git checks it by its hash, and fetches no other file."""
    clone, commit = folder / REPOSITORIES / entry["repository"], entry["commit"]
    clone.mkdir(parents=True, exist_ok=True)

    def git(*words: str) -> bytes:
        quiet = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
        command = ["git", f"--git-dir={clone}", *words]
        run = subprocess.run(command, capture_output=True, env=quiet, check=False)
        if run.returncode:
            raise CheneyError(run.stderr.decode(errors="replace").strip().split("\n")[0])
        return run.stdout

    git("init", "--bare")
    git("config", "remote.origin.url", f"{host}/{entry['repository']}")
    if not git("for-each-ref", ref := f"refs/listed/{commit}"):
        git("fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", f"{commit}:{ref}")
    return git("cat-file", "blob", f"{commit}:{entry['path']}")


def _resized(picture: Frame, entry: ListEntry) -> Frame:
    width, height = entry["size"]
    if abs(picture.shape[1] / picture.shape[0] * height / width - 1) > 0.02:
        raise CheneyError("its shape is not that of the picture that was labelled")
    return np.asarray(cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA))


def _check_photo(picture: Frame, entry: ListEntry) -> None:
    if (fingerprint(picture) ^ int(entry["fingerprint"], 16)).bit_count() > _MOST_BITS_CHANGED:
        raise CheneyError("it is not the picture that was labelled")


def _cut_clip(original: Path, copy: Path, entry: ListEntry) -> None:
    video, time = Video(original), 0.0
    with drafting(copy) as draft, closing(Film(draft, min(video.rate, _CLIP_RATE))) as film:
        for shot in video.shots():
            if (time := shot.time - entry["start"]) >= entry["seconds"]:
                break
            if time >= 0:
                film.add(Shot(_resized(shot.frame, entry), time))
        if time < entry["seconds"] - 0.5:
            raise CheneyError("it ends before the part that was labelled does")
