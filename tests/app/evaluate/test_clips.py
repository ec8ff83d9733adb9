import json
from pathlib import Path

import pytest

from cheney.cli.commands import evaluate as command
from cheney.cli.main import main
from cheney.evaluate.clips import judge_clip
from cheney.evaluate.labels.clips import read_clips
from cheney.evaluate.readings import Prediction
from cheney.round import Round
from cheney.vision.table import Table, View
from tests.app.evaluate.scripted import Script
from tests.builders import row

ROW, HAND, OTHER = "3S KD 7C AH", "3S 9S AH 7C KD", "7S QH 8C 3D"


def labelled(folder, states, **more):
    listed = [
        {"from": a, "to": b, "cards": cards.split(), **more} for (a, b), cards in states.items()
    ]
    (folder / "clips.jsonl").write_text(json.dumps({"clip": "a.mp4", "states": listed}))
    return folder / "clips.jsonl"


def figures(folder, states, printed, **more):
    (folder / "a.mp4").touch()
    [clip] = read_clips(labelled(folder, states, **more), pytest.fail)
    tables = [(0, Table()), *((time, row(cards)) for time, cards in printed.items())]
    lines = [Prediction(None, View(), t, Round().seeing(t).outcome, time) for time, t in tables]
    found = judge_clip(clip, lines, 5, lambda *miss: None).figures()
    return {name: n for name, n in found.items() if n and name not in ("clips", "states")}


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ({2.5: HAND}, {"found": 1, "answered": 1, "delay": 0.5}),
        ({1: HAND, 2.1: "3S"}, {"found": 1, "answered": 1}),
        ({4.3: HAND}, {"found": 1, "answered": 1, "delay": 2.3}),
        ({4.5: HAND}, {"silent": 1}),
        ({}, {"silent": 1}),
        ({0.5: HAND, 1.5: "3S"}, {"silent": 1}),
        ({3: "3S 9S"}, {}),
        ({3: ROW}, {"wrong": 1}),
        ({2.2: ROW}, {}),
        ({9: OTHER}, {"silent": 1, "wrong": 1}),
    ],
)
def test_the_figures_of_one_state(tmp_path, printed, expected):
    assert figures(tmp_path, {(2, 4): HAND}, printed) == {"hands": 1, **expected}


def test_a_row_read_in_another_order_is_wrong_only_if_the_label_gives_the_order(tmp_path):
    swapped = {3: "3S 7C KD AH"}
    assert "wrong" not in figures(tmp_path, {(2, 4): ROW}, swapped)
    assert figures(tmp_path, {(2, 4): ROW}, swapped, order=True)["wrong"] == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[1", "not a clip"),
        ('{"clip": "b.mp4", "states": []}', "no file 'b.mp4'"),
        ('{"clip": "a.mp4", "states": [3]}', "not a JSON object"),
        ('{"clip": "a.mp4", "states": [{"from": 2, "to": 1, "cards": []}]}', 'a later "to"'),
        ('{"clip": "a.mp4", "states": [{"to": 1, "cards": []}]}', '"from"'),
        ('{"clip": "a.mp4", "states": [], "all_cards": 5}', "must list the cards"),
    ],
)
def test_a_bad_line_is_named_and_the_rest_are_read(tmp_path, line, cause):
    (tmp_path / "a.mp4").touch()
    (tmp_path / "clips.jsonl").write_text(f'{line}\n{{"clip": "a.mp4", "states": []}}')
    errors = []
    assert len(list(read_clips(tmp_path / "clips.jsonl", errors.append))) == 1
    assert "line 1" in str(errors[0]) and cause in str(errors[0])


def test_evaluate_scores_a_folder_of_clips(tmp_path, monkeypatch, capsys):
    script = Script()
    monkeypatch.setattr(command, "recogniser_from", lambda options: script)
    monkeypatch.chdir(tmp_path)
    script.video(tmp_path / "a.mp4", [row(HAND), row(OTHER)])
    labelled(tmp_path, {(0, 3): HAND, (3, 6): ROW})
    assert main(["evaluate", ".", "--json", "--max-wrong", "0", "--report"]) == 1
    totals = json.loads(capsys.readouterr().out)
    assert [totals[name] for name in ("states", "found", "answered", "wrong")] == [2, 1, 1, 1]
    assert "1 wrong answer in 1 clip, 1 of 2 states found" in Path("report.html").read_text("utf-8")
    assert main(["evaluate", "clips.jsonl", "--misses"]) == 0
    assert "misread: " in (out := capsys.readouterr().out) and "silent" in out
