import json

from cheney.camera.recorded import RecordedLive
from cheney.demo.scenes import row, scene
from cheney.pipeline import Pipeline, Seating, SeatSource, SetSeating
from cheney.round import Round
from cheney.vision.sources.opening import open_source
from cheney.vision.table import Seat, View
from tests.vision.staging import SIZE, Brightness
from tests.waiting import wait_for

ROW = row("3S KD 7C AH")


def recorder(camera, folder, report=print):
    camera.show(scene(ROW, SIZE))
    pipeline = Pipeline(Brightness(ROW), Round(), Seating(View(Seat.TOP), SeatSource.GIVEN))
    return RecordedLive(open_source(camera.url), pipeline, folder, report)


def test_what_was_read_is_saved_with_its_view_and_no_recording_replaces_another(camera, tmp_path):
    live, other = recorder(camera, tmp_path), recorder(camera, tmp_path)
    assert live.folder != other.folder
    with live:
        wait_for(lambda: live.snapshot.settled)
        wait_for((live.folder / "labels.jsonl").exists)
    line = json.loads((live.folder / "read.jsonl").read_text())
    assert (line["version"], line["seat"], line["cards"][0]["card"]) == (1, "top", "AH")
    assert (live.folder / line["image"]).is_file()


def test_a_disk_that_fails_ends_the_recording_but_not_the_show(camera, tmp_path):
    reports = []
    live = recorder(camera, tmp_path, reports.append)
    (live.folder / "images").write_text("in the way")
    with live:
        wait_for(lambda: reports)
        live.send(SetSeating(Seating(source=SeatSource.GIVEN)))
        wait_for(
            lambda: live.snapshot.settled and str(live.snapshot.settled.table.cards[0]) == "3S"
        )
    assert len(reports) == 1 and "Recording has stopped" in reports[0]
