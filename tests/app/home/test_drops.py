"""Files that are dropped on the home page."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import pytest

from cheney.demo.scenes import row as drawn_row
from cheney.demo.scenes import scene
from cheney.home import drop_folder, drops, page
from cheney.home.drop_folder import DropFolder, delete_abandoned_folders
from cheney.pipeline import Pipeline
from cheney.round import Round
from cheney.vision.sources.videos import Video
from cheney.vision.table import Doubt, Seat, Table, View
from tests.app.evaluate.scripted import Script
from tests.app.web.clients import request
from tests.builders import row
from tests.calibrating import remember
from tests.waiting import wait_for

ROW, HAND = "3S KD 7C AH", "9S 7C 3S AH KD"
RECORDING = Path(__file__).parents[2] / "released/recording"


class Files(Script):
    """Makes the bytes of files that show written tables."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def photo(self, cards):
        return cv2.imencode(".png", self.frame(row(cards)))[1].tobytes()

    def clip(self, *states, seconds=3):
        tables = [state if isinstance(state, Table) else row(state) for state in states]
        self.video(self.folder / "clip.mp4", tables, seconds)
        return (self.folder / "clip.mp4").read_bytes()


@pytest.fixture
def files(tmp_path, monkeypatch):
    files = Files(tmp_path)
    monkeypatch.setattr(page, "recogniser_for", lambda deck: files)
    return files


def upside_down(cards):
    picture = cv2.rotate(scene(drawn_row(cards), (960, 540)), cv2.ROTATE_180)
    return cv2.imencode(".jpg", picture)[1].tobytes()


def words(file):
    return [line["words"] for line in file["lines"]]


def test_each_file_gets_its_overlay_and_a_bad_one_a_reason(served, files):
    dropped = {"a.png": files.photo(HAND), "notes.jpg": b"words", "b.mp4": files.clip(ROW)}
    report = served.drop([*dropped.items(), ("cut.mp4", dropped["b.mp4"][:200])])
    photo, bad, clip, cut = report["files"]
    assert words(photo)[0].startswith("Hide 9S") and "9S" in words(clip)[0]
    assert bad["fault"].startswith("notes.jpg: ") and cut["fault"].startswith("cut.mp4: ")
    assert (report["scores"], report["notes"]) == (None, [])
    kinds = [served.fetch(file["overlay"])[2]["content-type"] for file in (photo, clip)]
    assert kinds == ["image/jpeg", "video/mp4"]


@pytest.mark.parametrize("variant", ["classic", "sum"])
def test_a_file_is_recognised_once_for_its_overlay_lines_scores_and_review(served, files, variant):
    clip = files.clip(HAND, ROW)
    list(Pipeline(files, Round()).play(Video(files.folder / "clip.mp4").shots()))
    one_pass, files.views = len(files.views), []
    served.choose("variant", variant)
    sheet = f"image,cards,order,time\nb.mp4,{HAND},true,1\nb.mp4,{ROW},true,4\na.png,{ROW},true,\n"
    report = served.drop(
        [("labels.csv", sheet.encode()), ("a.png", files.photo(ROW)), ("b.mp4", clip)]
    )
    assert len(files.views) == one_pass + 1
    photo, video = report["files"]
    assert all((video["overlay"], video["review"], video["lines"], photo["overlay"]))
    assert report["verdict"] == "No wrong answer in 3 photos, 3 of 3 tricks right"
    assert (report["variant"], photo["mark"], video["mark"]) == (variant, "right", "right")
    said_so = "scores are for the classic trick" in served.fetch(report["scores"])[1]
    assert said_so == (variant != "classic")
    assert ("9S" in words(photo)[0]) == (variant == "classic")


@pytest.mark.parametrize(
    "failing", ["Video", "Film", "reviewing", "add_overlay", "is_video", "DropScores", "ReportPage"]
)
def test_whatever_fails_the_reading_ends_with_a_message(served, files, monkeypatch, failing):
    monkeypatch.setattr(drops, failing, lambda *_, **__: 1 / 0)
    report = served.drop([("b.mp4", files.clip(ROW, seconds=1))])
    assert all(file["done"] for file in report["files"])
    assert "unexpected error (ZeroDivisionError)" in json.dumps(report)


def test_a_video_that_breaks_off_is_read_that_far_and_says_so(served, files):
    files.video(files.folder / "whole.avi", [row(ROW)], seconds_each=6)
    whole = (files.folder / "whole.avi").read_bytes()
    (video,) = served.drop([("cut.avi", whole[: len(whole) * 2 // 3])])["files"]
    assert video["overlay"] and "9S" in words(video)[0] and "cut off after" in video["fault"]


def test_wrong_answers_lead_the_summary_with_a_cure_that_names_no_flag(served, tmp_path):
    rows = (ROW, "7S QH 8C 3D")
    report = served.drop([(f"set/{cards}.jpg", upside_down(cards)) for cards in rows])
    assert report["verdict"].startswith("2 wrong answers in 2 photos")
    assert [file["mark"] for file in report["files"]] == ["wrong answer"] * 2
    (tip,) = report["tips"]
    scores = served.fetch(report["scores"])[1].partition("<main>")[2]
    assert tip["words"] in scores and f"<h3>set/{ROW}.jpg</h3>" in scores
    for text in (json.dumps(report), scores):
        assert "--" not in text and str(tmp_path.name) not in text
    assert served.read(seat=tip["seat"])["verdict"].startswith("No wrong answer in 2 photos")


def test_a_refusal_is_drawn_and_listed_in_the_pages_words(served, files, monkeypatch):
    drawn = []
    monkeypatch.setattr(drops, "overlay_of", lambda now, frame, _: drawn.append(now) or frame)
    mirrored = cv2.imencode(".png", files.frame(row(ROW, doubts=[Doubt.MIRRORED])))[1].tobytes()
    report = served.drop([(f"{ROW}.png", mirrored)])
    assert words(report["files"][0]) == [drawn[0].outcome.reason]
    assert True in [tip["mirrored"] for tip in report["tips"]]
    assert "--" not in json.dumps(report) + served.fetch(report["scores"])[1].partition("<main>")[2]


def test_a_folder_keeps_its_subfolders_and_mistakes_in_its_labels_are_shown(served, files):
    sheet = (
        f"image,cards,order\nday/a.png,{ROW},true\nnight/a.png,6H,\nday/b.png,3S KX,\nc.png,AS,\n"
    )
    photos = {"day/a.png": ROW, "day/b.png": ROW, "night/a.png": "9H"}
    dropped = [(f"set/{name}", files.photo(cards)) for name, cards in photos.items()]
    report = served.drop([("set/labels.csv", sheet.encode()), *dropped])
    marks = {file["name"]: file["mark"] for file in report["files"]}
    assert marks == {"set/day/a.png": "right", "set/day/b.png": None, "set/night/a.png": "misread"}
    first, second = report["notes"]
    assert first.startswith("set/labels.csv: line 4: 'KX' is not a card")
    assert second.startswith("set/labels.csv: line 5: there is no file 'c.png'")


def test_labels_may_name_the_originals_but_open_no_file_that_was_not_dropped(served, files):
    for name in ("a.png", "b.png"):
        (files.folder / name).write_bytes(files.photo(ROW))
    sheet = f"image,cards,order\n{files.folder}/a.png,{ROW},1\n{files.folder}/b.png,{ROW},1\n"
    report = served.drop([("labels.csv", sheet.encode()), ("a.png", files.photo(ROW))])
    assert ([file["mark"] for file in report["files"]], len(files.views)) == (["right"], 1)
    assert report["notes"] == ["The labels name b.png, which was not dropped."]


def test_names_are_kept_whole_and_apart_and_inside_the_drop(served, files):
    long = "three of spades, king of diamonds, seven of clubs, ace of hearts (by the window).png"
    names = ["2", "a.png", "a.png", "../../b.png", "/c/./d.png", "aux.png", "e:f.png", long]
    report = served.drop([(name, files.photo(ROW)) for name in names])
    kept = ["2", "a.png", "a (2).png", "b.png", "c/d.png", "_aux.png", "e_f.png", long]
    assert [file["name"] for file in report["files"]] == kept
    assert report["files"][-1]["mark"] == "right"


def test_a_file_that_cannot_be_copied_is_refused_at_once_with_the_cause(served, monkeypatch):
    served.drop([("2", b"x")])

    def refusal(name, **headers):
        return request(f"{served.server.url('/home/drop')}&name={name}", b"", **headers)[:2]

    too_large = refusal("film.mov", **{"Content-Length": str(5 * 10**9)})
    assert too_large == (413, "It is larger than 4 GB. Trim it first.")
    for name in ("2/a.jpg", "n" * 300):
        assert refusal(name)[0] == 400 and "cannot be copied" in refusal(name)[1]
    monkeypatch.setattr(drop_folder, "MAX_FILES", 1)
    assert refusal("b.jpg") == (400, "Drop at most 1 files at a time.")


def test_a_drop_is_read_as_the_camera_is_calibrated_until_the_user_chooses(served, files):
    served.choose("camera", "browser")
    remember("browser", View(Seat.TOP, mirrored=True))
    report = served.drop([("a.png", files.photo(ROW))])
    assert (report["files"][0]["edge"], report["mirrored"]) == ("top edge, as calibrated", True)
    assert served.read(seat="left")["files"][0]["edge"] == "left edge"
    assert served.read(mirrored=False)["mirrored"] is False
    assert files.views == [View(Seat.TOP, True), View(Seat.LEFT, True), View(Seat.TOP, False)]


def test_a_recording_is_read_and_scored_with_the_seat_that_it_stored(served):
    paths = sorted(path for path in RECORDING.rglob("*") if path.is_file())
    report = served.drop(
        [(f"run/{p.relative_to(RECORDING).as_posix()}", p.read_bytes()) for p in paths]
    )
    assert {file["edge"] for file in report["files"]} == {"top edge, as recorded"}
    assert report["verdict"].startswith("No wrong answer in 2 photos")
    assert "5H" not in words(report["files"][-1])[-1]


def test_a_rehearsal_shows_its_answers_and_not_each_pause_in_the_dealing(served, files):
    second = ["3D", "8C", "QH", "7S", "KS"]
    dealing = [" ".join(second[:count]) for count in range(1, 6)]
    doubted = row("7S QH 8C 3D", doubts=[Doubt.TUCKED])
    (video,) = served.drop([("b.mp4", files.clip(HAND, ROW, "", *dealing, doubted, seconds=2))])[
        "files"
    ]
    assert [line["answered"] for line in video["lines"]] == [True, True, True, False]
    assert [len(line["cards"]) for line in video["lines"]] == [5, 4, 5, 4]
    assert "Spread the cards apart" in words(video)[-1]


def test_a_video_of_cards_shown_one_by_one_is_read_so_when_that_is_chosen(served, files):
    clip = files.clip(*ROW.split(), seconds=2)
    assert [line["answered"] for line in served.drop([("b.mp4", clip)])["files"][0]["lines"]] == [
        False
    ]
    served.choose("handling", "in-turn")
    (line,) = served.drop([("b.mp4", clip)])["files"][0]["lines"]
    assert (line["cards"], "9S" in line["words"]) == (ROW.split(), True)


def test_copies_do_not_outlive_a_killed_process(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    code = (
        "from cheney.home.drop_folder import *; folder = DropFolder(); print(flush=True); input()"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", code], stdin=pipe, stdout=pipe) as process:
        process.stdout.readline()
        assert list(tmp_path.glob("cheney-*"))
        process.kill()
    wait_for(lambda: not list(tmp_path.glob("cheney-*")))


def test_a_start_deletes_the_copies_that_no_cheney_is_using(served, tmp_path):
    in_use = DropFolder()
    shutil.copytree(in_use.inputs.parent, tmp_path / "cheney-drop-abandoned")
    delete_abandoned_folders()
    assert list(tmp_path.glob("cheney-*")) == [in_use.inputs.parent]
    in_use.delete()
