"""`cheney evaluate`, as a user runs it."""

import json
import shlex
import subprocess
import sys
from html.parser import HTMLParser
from itertools import count

import cv2
import pytest

from cheney.camera.recorded import RecordedLive
from cheney.cli.commands import evaluate as command
from cheney.cli.main import main
from cheney.demo import scenes
from cheney.evaluate.progress import ProgressBar
from cheney.evaluate.readings import Stopwatch
from cheney.pipeline import Pipeline, Seating, SeatSource
from cheney.round import Round
from cheney.vision.sources.opening import open_source
from cheney.vision.table import Doubt, Seat, View
from tests.app.evaluate.scripted import Script
from tests.builders import row, scattered
from tests.waiting import wait_for

ROW, HAND = "3S KD 7C AH", "3S 9S AH 7C KD"


@pytest.fixture
def script(monkeypatch):
    script = Script()
    monkeypatch.setattr(command, "recogniser_from", lambda options: script)
    return script


@pytest.fixture
def folder(tmp_path, script):
    """Two right answers, a declined trick, a misread card and a wrong answer."""
    script.picture(tmp_path / f"day/{ROW}.png", row(ROW))
    script.picture(tmp_path / f"day/{HAND}.png", scattered(HAND))
    script.picture(tmp_path / f"night/{ROW}.png", row(ROW, doubts=[Doubt.UNSURE]))
    script.picture(tmp_path / "night/6H.png", row("9H"))
    script.picture(tmp_path / f"night/{HAND} (wrong).png", row(ROW))
    return tmp_path


@pytest.fixture
def evaluate(capsys):
    def run(*words):
        status = main(["evaluate", *map(str, words)])
        out, err = capsys.readouterr()
        return status, json.loads(out.splitlines()[-1]) if "--json" in words and out else out, err

    return run


def test_json_is_one_object_with_totals_intervals_and_folders(folder, capsys):
    assert main(["evaluate", str(folder), "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["photos"], figures["tricks"], figures["wrong"]) == (5, 4, 1)
    assert (figures["recall"], figures["precision"], figures["right"]) == (0.8947, 0.9444, 0.5)
    assert figures["intervals"]["right"] == [0.15, 0.85]
    assert [(each["photos"], each["right"]) for each in figures["folders"]] == [(2, 1), (3, 0)]
    assert figures["complete"] and figures["timing"]["picture_ms"] >= 0


def test_text_has_a_row_a_folder_and_the_misses(folder, evaluate):
    _, out, err = evaluate(folder, "--misses")
    rows = [line.split() for line in out.splitlines()]
    assert ["total", "5", "89.5%", "94.4%", "60.0%", "4", "50.0%", "1", "-"] in rows
    assert "6H.png\n  is   6H\n  read 9H" in out
    assert err == ""


@pytest.mark.parametrize(
    ("flags", "status", "told"),
    [
        ("--min-recall 0.89 --min-right 50% --max-wrong 1", 0, ""),
        ("--min-recall 0.9", 1, "recall is 0.8947, below --min-recall 0.9"),
        ("--max-wrong 0", 1, "wrong is 1, above"),
        ("--min-backs 0.5", 1, "cannot be checked"),
        ("--min-recall 98", 2, "0.98 or 98%"),
        ("--min-recall nan", 2, "0.98 or 98%"),
        ("--max-wrong -1", 2, "not a count"),
    ],
)
def test_thresholds(folder, evaluate, flags, status, told):
    result = evaluate(folder, *flags.split())
    assert result[0] == status and told in result[2]


def test_a_bad_file_is_named_and_the_rest_are_scored(folder, evaluate):
    (folder / "day/AS.png").write_bytes(b"")
    status, figures, err = evaluate(folder, folder / "gone", "--json", "--max-wrong", 0)
    assert (status, figures["photos"], figures["complete"]) == (2, 5, False)
    assert "AS.png: the file is empty" in err and "gone: no such file" in err


def test_stopping_early_keeps_the_figures_but_never_passes(folder, script, evaluate):
    def see_twice(frame, view, calls=count(), see=script.see):  # noqa: B008
        if next(calls) == 2:
            raise KeyboardInterrupt
        return see(frame, view)

    script.see = see_twice
    status, figures, err = evaluate(folder, "--json", "--max-wrong", 0)
    assert (status, figures["photos"], figures["complete"]) == (130, 2, False)
    assert "Stopped early" in err


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_report_stands_alone_with_wrong_answers_first(folder, evaluate):
    assert evaluate(folder, "--report", folder / "new/report.html")[0] == 0
    page = Page(folder / "new/report.html")
    assert sum(address.startswith("data:image/jpeg") for address in page.addresses) == 3
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    misses = page.text.rpartition("Wrong answers (1)")[2]
    assert misses.index("(wrong).png") < misses.index("6H.png") < misses.index(f"{ROW}.png")
    assert "6H read as 9H" in page.text and "1 wrong answer in 5 photos" in page.text


def test_names_stay_text_in_the_report(tmp_path, script, evaluate):
    name = "<script>alert(1)<script> & \"<b>'"
    script.picture(tmp_path / name / f"AS [{name}].png", row("KD"))
    (tmp_path / name / f"KD [{name}].png").write_bytes(b"")
    evaluate(tmp_path, "--report", tmp_path / "report.html")
    page = Page(tmp_path / "report.html")
    assert "script" not in page.tags
    assert f"AS [{name}].png" in page.text and f"KD [{name}].png" in page.text


def test_a_report_replaces_an_earlier_report_and_no_other_page(folder, evaluate):
    (folder / "mine.html").write_text("<title>My notes</title>")
    status, _, complaint = evaluate(folder, "--report", folder / "mine.html")
    assert (status, (folder / "mine.html").read_text()) == (2, "<title>My notes</title>")
    assert "cannot be replaced" in complaint
    assert [evaluate(folder, "--report", folder / "r.html")[0] for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("target", ["night/6H.png", "night", "night/6H.png/report.html"])
def test_a_bad_place_for_the_report_is_refused_before_the_run(folder, script, evaluate, target):
    before = (folder / "night/6H.png").read_bytes()
    assert evaluate(folder, "--report", folder / target)[0] == 2
    assert script.views == [] and (folder / "night/6H.png").read_bytes() == before


def test_a_video_is_scored_at_its_labelled_moments(tmp_path, script, evaluate):
    script.video(tmp_path / "show.mp4", [row(""), row(ROW), row(""), scattered(HAND)])
    sheet = f"video,cards,order,time\nshow.mp4,{ROW},yes,5\nshow.mp4,{HAND},,0:11\nshow.mp4,AS,,60"
    (tmp_path / "labels.csv").write_text(sheet)
    status, figures, err = evaluate(tmp_path, "--json")
    assert (status, figures["tricks"], figures["right"], figures["recall"]) == (2, 2, 1, 1)
    assert "labelled at 60 s, but it ends at 11.9 s" in err


def test_a_draft_is_corrected_and_then_scored(tmp_path, script, evaluate):
    script.picture(tmp_path / "=1+1.png", row("9H down"))
    script.picture(tmp_path / "é/desk.png", row(""))
    script.video(tmp_path / "show.avi", [row(""), row(ROW)])
    assert evaluate(tmp_path, "--draft", "--json")[1]["rows"] == 3
    sheet = tmp_path / "labels.csv"
    assert sheet.read_text("utf-8").splitlines()[1] == "./=1+1.png,9H,true,1,"
    sheet.write_bytes(corrected := sheet.read_bytes().replace(b"9H", b"6H"))
    status, figures, _ = evaluate(tmp_path, "--json")
    assert (status, figures["photos"], figures["recall"], figures["right"]) == (0, 3, 0.8, 1)
    assert evaluate(tmp_path, "--draft")[0] == 2 and sheet.read_bytes() == corrected


def test_a_draft_never_overrules_the_cards_in_file_names(folder, evaluate):
    status, _, err = evaluate(folder, "--draft")
    assert status == 2 and "labelled already" in err and not (folder / "labels.csv").exists()


def test_a_recording_is_scored_as_it_was_seen(tmp_path, script, evaluate):
    script.video(tmp_path / "camera.avi", [row(ROW)], seconds_each=1)
    view, source = View(Seat.TOP, mirrored=True), open_source(str(tmp_path / "camera.avi"))
    pipeline = Pipeline(script, Round(), Seating(view, SeatSource.GIVEN))
    with RecordedLive(source, pipeline, tmp_path / "recordings", print) as live:
        wait_for(lambda: live.ended)
    script.video(
        live.folder / "video.avi", [row(ROW)], seconds_each=1
    )  # a busy machine drops frames
    for flags in [], ["--replay"]:
        script.views.clear()
        status, figures, err = evaluate(tmp_path / "recordings", "--json", *flags)
        assert (status, figures["photos"], figures["right"]) == (0, 1, 1)
        assert set(script.views) == {view} and (len(script.views) > 1) == bool(flags)
        assert err.count("\n") == 1 and "what cheney itself read" in err

    labels, log = live.folder / "labels.jsonl", live.folder / "read.jsonl"
    labels.write_text(labels.read_text().replace("AH", "8H"))
    log.write_text(log.read_text() + '{"version": 1, "ti')
    status, figures, err = evaluate(live.folder, "--json")
    assert (status, figures["wrong"], err) == (0, 1, "")
    log.write_text('{"version": 99}\n')
    assert "newer cheney" in evaluate(live.folder)[2]


def test_progress_is_shown_now_and_then_on_standard_error(capsys):
    now = 0
    progress = ProgressBar(30, clock=lambda: now)
    for now in range(1, 26):  # noqa: B007 (the clock reads it)
        progress.advance()
    out, err = capsys.readouterr()
    assert out == ""
    assert [(words[0], words[-2]) for words in map(str.split, err.splitlines())] == [
        ("10/30", "0:00:20"),
        ("20/30", "0:00:10"),
    ]


def test_quantiles_of_the_timing():
    watch = Stopwatch()
    assert watch.quantile(0.5) is None
    watch.counts.update({30.0: 9, 20.0: 10, 90.0: 1})
    assert [watch.quantile(share) for share in (0.5, 0.95, 1)] == [20, 30, 90]


def test_the_shipped_weights_on_drawn_cards(tmp_path, evaluate):
    for cards in ROW, HAND:
        cv2.imwrite(str(tmp_path / f"{cards}.jpg"), scenes.scene(scenes.row(cards)))
    assert evaluate(tmp_path, "--min-right", 1, "--max-wrong", 0)[0] == 0


def test_the_figures_are_those_of_the_reference_scorer(photos, evaluate):
    folders = [photos / "dev" / name for name in ("b1naya", "krtg", "filipciesielski-jumbo")]
    read = shlex.join([sys.executable, "-m", "cheney", "read", "--json"])
    scorer = [sys.executable, photos.parent / "score.py", "--command", read, *folders]
    printed = subprocess.run(scorer, capture_output=True, text=True, check=True).stdout
    theirs, ours = json.loads(printed.splitlines()[-1]), evaluate(*folders, "--json")[1]
    assert {name: ours[name] for name in theirs} == theirs
    assert theirs["tricks"] > 0
