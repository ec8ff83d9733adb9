import csv
import io
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from fsrs import Rating

from cheney.storage.history import (
    History,
    HistoryError,
    NoSuchRoundError,
    Origins,
    Role,
    Stored,
    rate_skills,
)
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.skills import Skill
from tests.app.storage.rounds import a_round
from tests.commands import cheney


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "history.sqlite3"


def exported(history):
    text = io.StringIO()
    history.export(text)
    return list(csv.DictReader(io.StringIO(text.getvalue())))


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_a_round_is_there_when_the_file_is_opened_again(path):
    History(path).add(a_round(correct=False, fault="off by one", hints=2), {})
    assert exported(History(path)) == [
        {
            "id": "1",
            "played": "2026-03-01T12:00:00+00:00",
            "role": "assistant",
            "medium": "typed",
            "variant": "classic",
            "convention": "rank-first",
            "cards": "3S 9S AH 7C KD",
            "answer": "3S KD 7C AH",
            "correct": "0",
            "fault": "off by one",
            "seconds": "8.0",
            "hints": "2",
            "struck": "0",
        }
    ]


def test_the_export_crosses_its_batches(path, monkeypatch):
    monkeypatch.setattr("cheney.storage.history.log._EXPORT_BATCH", 2)
    history = History(path)
    for _ in range(5):
        history.add(a_round(), {})
    assert [row["id"] for row in exported(history)] == list("12345")


@pytest.mark.parametrize("name", ["=1+1", "+x", "-x", "@x", "\t=x"])
def test_a_conventions_name_is_no_formula_in_a_spreadsheet(path, name):
    history = History(path)
    history.add(a_round(convention=name), {})
    assert exported(history)[0]["convention"] == f"'{name}"


@pytest.mark.parametrize("struck", [1, 2, 3])
def test_striking_a_round_leaves_the_schedule_as_if_never_played_until_restored(tmp_path, struck):
    plays = {
        1: {Skill.PAIR: Rating.Good},
        2: {Skill.PAIR: Rating.Again, Skill.KING: Rating.Again},
        3: {Skill.PAIR: Rating.Easy, Skill.HML: Rating.Hard},
    }
    with_it, without = History(tmp_path / "with"), History(tmp_path / "without")
    for number, ratings in plays.items():
        with_it.add(a_round(days=number), ratings)
        if number != struck:
            without.add(a_round(days=number), ratings)
    assert with_it.memories() != without.memories()
    with_it.strike(struck)
    with_it.strike(struck)
    assert with_it.memories() == without.memories()
    assert [row["id"] for row in exported(with_it) if row["struck"] == "1"] == [str(struck)]

    whole = History(tmp_path / "whole")
    for number, ratings in plays.items():
        whole.add(a_round(days=number), ratings)
    with_it.restore(struck)
    with_it.restore(struck)
    assert (with_it.memories(), exported(with_it)) == (whole.memories(), exported(whole))


def test_striking_an_unknown_round_names_it(path):
    with pytest.raises(NoSuchRoundError, match="no round 7"):
        History(path).strike(7)


WRITER = """
import sys, pathlib, fsrs
from cheney.storage.history import History
from tests.app.storage.rounds import a_round
print("ready", flush=True)
input()
history = History(pathlib.Path(sys.argv[1]))
for _ in range(40):
    history.add(a_round(convention=sys.argv[2]), {"pair": fsrs.Rating.Good})
"""


def test_two_processes_create_and_write_one_history_at_once(path):
    writers = [
        subprocess.Popen(
            [sys.executable, "-c", WRITER, path, name],
            cwd=Path(__file__).parents[3],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for name in "ab"
    ]
    assert [writer.stdout.readline() for writer in writers] == ["ready\n"] * 2
    for writer in writers:
        print(file=writer.stdin, flush=True)
    for writer in writers:
        writer.communicate()
        assert writer.returncode == 0
    assert sorted(row["convention"] for row in exported(History(path))) == ["a"] * 40 + ["b"] * 40
    assert execute(path, "SELECT count(*) FROM reviews") == [(80,)]


def overwrite(path):
    path.write_bytes(b"Not a database at all. " * 100)


def truncate(path):
    path.write_bytes(path.read_bytes()[:5000])


def scribble_on_the_last_page(path):
    path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096)


def replace_with_another_database(path):
    path.unlink()
    execute(path, "CREATE TABLE recipes (name)")


def make_newer(path):
    execute(path, "PRAGMA user_version = 2")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (overwrite, "damaged"),
        (truncate, "damaged"),
        (scribble_on_the_last_page, "damaged"),
        (replace_with_another_database, "not cheney's"),
        (make_newer, "newer cheney"),
    ],
)
def test_a_damaged_or_newer_file_is_named_and_left_alone(path, spoil, cause):
    History(path).add(a_round(), {Skill.PAIR: Rating.Good})
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(HistoryError, match=cause) as refusal:
        History(path)
    assert str(path) in str(refusal.value)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_file_that_a_newer_cheney_upgrades_meanwhile_is_not_written(path):
    history = History(path)
    make_newer(path)
    with pytest.raises(HistoryError, match="newer"):
        history.add(a_round(), {})
    assert execute(path, "SELECT count(*) FROM rounds") == [(0,)]


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(HistoryError, match="CHENEY_HOME"):
        History(tmp_path / "file" / "history.sqlite3")


ROUND_CELLS = [
    *("seconds = " + value for value in ("'fast'", "x'00'", "9e999", "-1")),
    *("played = 'yesterday'", "played = 7", "role = x'ff'", "fault = x'00'", "cards = x'00'"),
    *("correct = 'yes'", "correct = 2", "hints = 'two'", "hints = 1.5", "struck = 'no'"),
]
REVIEW_CELLS = [
    *("rating = 9", "state = 'new'", "state = 1, step = NULL", "stability = 0"),
    *("stability = NULL", "difficulty = 'hard'", "reviewed = 1e300", "due = 'soon'"),
]


@pytest.mark.parametrize(
    ("table", "change"),
    [*(("rounds", cell) for cell in ROUND_CELLS), *(("reviews", cell) for cell in REVIEW_CELLS)],
)
def test_an_impossible_value_is_named_in_one_line(home, table, change):
    History().add(a_round(), {Skill.PAIR: Rating.Good})
    execute(home / "history.sqlite3", f"UPDATE {table} SET {change}")
    before = (home / "history.sqlite3").read_bytes()
    ran = cheney("stats")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert f"the column {change.split()[0]} of the table {table}, at round 1" in ran.err
    assert (home / "history.sqlite3").read_bytes() == before


def test_a_value_spoilt_while_the_history_is_open_is_named_too(path):
    history = History(path)
    history.add(a_round(), {Skill.PAIR: Rating.Good})
    execute(path, "UPDATE reviews SET reviewed = 'Monday'")
    with pytest.raises(HistoryError, match="column reviewed"):
        history.add(a_round(), {Skill.PAIR: Rating.Good})
    assert execute(path, "SELECT count(*) FROM rounds") == [(1,)]


def test_a_huge_file_is_refused_unread(path):
    History(path)
    with path.open("ab") as file:
        file.truncate(1001 * 10**6)
    with pytest.raises(CheneyError, match="limit of 1000 MB"):
        History(path)


@pytest.fixture
def film(tmp_path):
    (tmp_path / "film.mp4").write_bytes(b"one evening's rehearsal")
    return tmp_path / "film.mp4"


def replayed(history, film, *rounds):
    origins = Origins(film)
    return [
        history.add_once(origins, one, rate_skills({Skill.PAIR: one.correct}, 8)) for one in rounds
    ]


def test_a_recording_counts_once_under_any_name(path, film):
    history, hand, other = History(path), a_round(), a_round(cards="2H 5H 9C JD KS")
    assert replayed(history, film, hand, other) == [(1, Stored.ADDED), (2, Stored.ADDED)]
    history.strike(2)
    before = history.memories()
    film = film.rename(film.with_name("copy.mp4"))
    shuffled = a_round(days=1, cards="KD 7C AH 9S 3S", seconds=8.1)
    assert replayed(history, film, shuffled, other) == [(1, Stored.KNOWN), (2, Stored.KNOWN)]
    assert (history.memories(), history.struck()) == (before, {2})
    assert replayed(history, film, hand, other, hand)[-1] == (
        3,
        Stored.ADDED,
    )  # dealt a second time
    film.write_bytes(b"the next evening's film")
    assert replayed(history, film, hand) == [(4, Stored.ADDED)]


@pytest.mark.parametrize(("role", "stands"), [(Role.ASSISTANT, "1"), (Role.MAGICIAN, "0")])
def test_a_replay_that_reads_the_row_otherwise_corrects_its_grade(path, film, role, stands):
    history = History(path)
    replayed(history, film, a_round(role=role, correct=False, answer="AH 7C KD 3S"))
    wrong = history.memories()
    replayed(history, film, a_round(role=role))
    assert [row["correct"] for row in exported(history)] == [stands]
    assert (history.memories() == wrong) == (stands == "0")


@pytest.mark.parametrize("rules", [{"convention": "suit-first"}, {"variant": "sum"}])
def test_other_rules_regrade_a_recording_only_once_it_is_struck_out(path, film, rules):
    history, otherwise = History(path), a_round(correct=False, fault="wrong pattern", **rules)
    replayed(history, film, a_round())
    before = exported(history), history.memories()
    assert replayed(history, film, otherwise) == [(1, Stored.OTHER_RULES)]
    assert (exported(history), history.memories()) == before
    history.strike(1)
    assert replayed(history, film, otherwise) == [(1, Stored.REGRADED)]
    assert [(row["correct"], row["struck"]) for row in exported(history)] == [("0", "0")]
