"""A class on loopback, with plain clients for its phones."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from urllib.parse import unquote, urlencode

import pytest

from benchmarks.channel_client import StreamClosedError
from benchmarks.classroom import dial, join, play
from cheney.rehearse.page import rehearsing
from cheney.rehearse.sitting import Sitting
from cheney.storage.history import History
from cheney.storage.learners import add_learner, all_learners, find_learner, rename_learner
from cheney.tricks.five_card.variants import CLASSIC
from cheney.web.certificate import kept_certificate
from cheney.web.server import Server
from tests.app.storage.rounds import a_round
from tests.app.web.clients import hear, request

HOST_PAGES = ["", "/progress", "/history.csv", "/crib", "/learners", "/line", "/board"]


class Room:
    def __init__(self, server, stack):
        self.server, self.stack = server, stack
        self.code = server.phone_url("/class", "127.0.0.1")
        self.board = self.teacher("/rehearse/board")

    def teacher(self, path):
        return self.stack.enter_context(dial(self.server.url(path), path, self.server.token))

    def dial(self, path, token):
        return self.stack.enter_context(dial(self.code, path, token))

    def fetch(self, path, token, method="GET", **query):
        address = f"{self.code.split('/class')[0]}{path}?{urlencode({'token': token} | query)}"
        return request(address, method=method, trust=kept_certificate())

    def ask(self, path, token, method="GET", **query):
        return self.fetch(path, token, method, **query)[:2]

    def at_the_door(self, path, **query):
        status, text = self.ask(path, self.code.split("=")[1], "POST", **query)
        return json.loads(text) if status == 200 else text

    def knock(self, name, **query):
        return self.at_the_door("/class/join", name=name, **query)

    def wait(self, phone):
        return self.at_the_door("/class/wait", **{"pass": phone["pass"]})

    def rounds(self, token):
        return json.loads(self.ask("/pupil/progress", token)[1])["rounds"]

    def teach(self, command, **fields):
        self.board.send(json.dumps({"do": command, **fields}))

    def sees(self, wanted):
        while not wanted(state := hear(self.board)["state"]):
            pass
        return state


@contextmanager
def classroom():
    sitting = Sitting(History(), CLASSIC, "rank-first")
    with Server(0, lan=True) as server, rehearsing(server, None, sitting), ExitStack() as stack:
        yield Room(server, stack)


@pytest.fixture
def room(monkeypatch):
    monkeypatch.setattr("cheney.rehearse.pupils.SHOWN_SECONDS", 600)
    with classroom() as room:
        yield room


def cut_off(line):
    with pytest.raises(StreamClosedError):
        while True:
            line.recv(60)
    return True


def test_thirty_join_and_play_at_once_and_each_round_goes_to_its_own_history(room):
    together = threading.Barrier(30, timeout=120)

    def pupil(number):
        together.wait()
        line = room.dial("/pupil/line", join(room.code, f"Pupil {number:02}"))
        together.wait()
        for _ in range(2 + number % 3):
            play(line, right=number >= 4)

    with ThreadPoolExecutor(30) as pool:
        list(pool.map(pupil, range(30)))
    board = room.sees(lambda state: sum(one["rounds"] for one in state["pupils"]) == 90)
    assert [one["present"] for one in board["pupils"]] == [True] * 30
    stuck = [one["name"] for hurdle in board["stuck"] for one in hurdle["pupils"]]
    assert sorted(stuck) == ["Pupil 00", "Pupil 01", "Pupil 02", "Pupil 03"]
    for number in range(30):
        stored = find_learner(f"Pupil {number:02}").history().latest(9)
        assert [one["correct"] for one in stored] == [number >= 4] * (2 + number % 3)
    assert History().latest(1) == []


def test_neither_the_code_nor_a_pass_opens_anything_of_the_teachers(room):
    anna, code = join(room.code, "Anna"), room.code.split("=")[1]
    for token in (anna, code):
        for path in [*(f"/rehearse{page}" for page in HOST_PAGES), "/pupil/picture", "/facts"]:
            assert room.ask(path, token)[0] == 403, path
        assert room.ask("/unpair", token, "POST")[0] == 403
        for path in ("/rehearse/line", "/rehearse/board"):
            with pytest.raises(StreamClosedError):
                room.dial(path, token)
    assert room.ask("/pupil/progress", code)[0] == 403
    assert room.ask("/class/join", anna, "POST", name="Ben")[0] == 403


def test_a_pupil_hears_of_nobody_else_and_can_change_nothing_of_theirs(room):
    History().add(a_round(), {})
    anna, ben = join(room.code, "Anna"), join(room.code, "Ben")
    play(room.dial("/pupil/line", anna))
    line = room.dial("/pupil/line", ben)
    said = json.dumps(hear(line))
    assert not any(secret in said for secret in ("Anna", anna, room.server.token, "token="))
    for command in ("learner", "remove-learner", "rename-learner", "end", "strike"):
        line.send(json.dumps({"do": command, "name": "Anna", "round": 1}))
        while "error" not in hear(line):
            pass
    assert (room.rounds(anna), room.rounds(ben), History().latest(1)[0]["struck"]) == (1, 0, False)
    assert room.ask("/pupil/history.csv", ben)[1].count("\n") == 1


def test_a_name_that_is_taken_opens_only_when_the_teacher_agrees(room):
    anna = join(room.code, "Anna")
    old_phone = room.dial("/pupil/line", anna)
    play(old_phone)
    stranger, new_phone = room.knock("anna "), room.knock("Anna")
    assert room.ask("/pupil/progress", stranger["pass"])[0] == 403
    knocks = room.sees(lambda state: len(state["requests"]) == 2)["requests"]
    for knock in knocks:
        room.teach("answer", id=knock["id"], let_in=knock["number"] == new_phone["number"])
    room.sees(lambda state: not state["requests"])
    assert room.wait(new_phone)["name"] == "Anna"
    assert "did not let" in room.wait(stranger)
    assert room.rounds(new_phone["pass"]) == 1
    assert "another phone" in room.ask("/pupil", anna)[1]
    assert [room.ask("/pupil", token)[0] for token in (stranger["pass"], anna)] == [403, 403]
    assert cut_off(old_phone)
    assert "teacher's name" in room.knock("me")


def test_a_guest_pupil_leaves_no_trace(room, home):
    def stored():
        return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}

    before = stored()
    guest = room.knock("Anna", guest=1)
    play(room.dial("/pupil/line", guest["pass"]))
    assert (guest["name"], room.rounds(guest["pass"])) == ("Anna (guest)", 1)
    assert room.ask("/pupil/leave", guest["pass"], "POST")[0] == 204
    assert room.ask("/pupil", guest["pass"])[0] == 403
    assert stored() == before


def test_a_pass_outlasts_a_restart_until_the_class_is_ended(home):
    with classroom() as room:
        anna, ben = join(room.code, "Anna"), join(room.code, "Ben")
        play(room.dial("/pupil/line", anna))
    assert anna not in (home / "learners.json").read_text()
    with classroom() as room:
        assert room.rounds(anna) == 1
        line = room.dial("/pupil/line", anna)
        room.sees(lambda state: state["pupils"])
        room.teach("end")
        room.sees(lambda state: not state["pupils"])
        assert cut_off(line)
        assert room.server.phone_url("/class", "127.0.0.1") != room.code
    with classroom() as room:
        assert [room.ask("/pupil", token)[0] for token in (anna, ben)] == [403, 403]
    assert find_learner("Anna").history().latest(1)


def test_removing_a_learner_cuts_off_their_phone(room):
    line = room.dial("/pupil/line", join(room.code, "Anna"))
    host = room.teacher("/rehearse/line")
    host.send(json.dumps({"do": "remove-learner", "name": "Anna"}))
    assert cut_off(line)


def test_a_full_class_and_a_bad_name_are_refused_in_words(room, monkeypatch):
    monkeypatch.setattr("cheney.rehearse.pupils.MOST_PUPILS", 2)
    add_learner("Ben")
    assert "at most 40" in room.knock("x" * 41)
    assert "pass" in room.knock("Anna").keys() & room.knock("Ben").keys()
    assert "full" in room.knock("Cleo")
    assert [learner.name for learner in all_learners()] == ["Me", "Ben", "Anna"]


def until(line, wanted):
    while not wanted(state := hear(line)["state"]):
        pass
    return state


def test_a_new_name_reaches_the_board_and_the_phone(room):
    phone = room.dial("/pupil/line", join(room.code, "Ana"))
    play(phone)
    rename_learner("Ana", "Anna")
    until(phone, lambda state: state["learner"]["name"] == "Anna")
    (row,) = room.sees(lambda state: "Anna" in str(state["pupils"]))["pupils"]
    assert (row["name"], row["rounds"]) == ("Anna", 1)


def test_the_teachers_view_of_a_pupil_follows_the_phone_and_a_strike_reaches_the_board(room):
    phone = room.dial("/pupil/line", join(room.code, "Anna"))
    play(phone)
    host = room.teacher("/rehearse/line")
    host.send(json.dumps({"do": "learner", "name": "Anna"}))
    seen = until(host, lambda state: state["learner"]["name"] == "Anna")["revision"]
    for _ in range(3):  # the page reads the progress again at each new revision
        play(phone, right=False)
        seen = until(host, lambda state, seen=seen: state["revision"] > seen)["revision"]
    room.sees(lambda state: [row["rounds"] for row in state["pupils"]] == [4])
    host.send(json.dumps({"do": "strike", "round": 2}))
    (row,) = room.sees(lambda state: state["pupils"][0]["rounds"] == 3)["pupils"]
    assert row["latest"] == [True, False, False]
    until(phone, lambda state: state["tally"]["rounds"] == 3)


def test_a_request_whose_phone_has_gone_leaves_the_board_and_displaces_nobody(room, monkeypatch):
    anna = join(room.code, "Anna")
    room.knock("Anna")
    (request,) = room.sees(lambda state: state["requests"])["requests"]
    monkeypatch.setattr("cheney.rehearse.pupils.SHOWN_SECONDS", 0)
    room.sees(lambda state: not state["requests"])
    room.teach("answer", id=request["id"], let_in=True)
    assert room.ask("/pupil", anna)[0] == 200


def test_a_phone_that_joins_again_is_the_same_pupil(room):
    for name, how in (("", {"guest": 1}), ("Ben", {"guest": 1}), ("Anna", {})):
        first = room.knock(name, **how)
        assert room.knock(name, **how, **{"pass": first["pass"]}) == first
    guest = room.knock("Cleo", guest=1)
    room.knock("Cleo", **{"pass": guest["pass"]})
    names = ["Anna", "Ben (guest)", "Cleo", "Guest 1"]
    room.sees(lambda state: [row["name"] for row in state["pupils"]] == names)
    assert room.ask("/pupil", guest["pass"])[0] == 403


@pytest.mark.parametrize(
    ("name", "written"), [("Anna", "Anna"), ("Zoë B.", "Zoë-B"), ('../a"; b\\c', "a-;-b-c")]
)
def test_an_export_is_named_for_its_learner_and_its_day(room, name, written):
    header = room.fetch("/pupil/history.csv", join(room.code, name))[2]["Content-Disposition"]
    kind, _, quoted = header.partition("; filename*=UTF-8''")
    assert (kind, re.search(r"""[;"\s]""", quoted)) == ("attachment", None)
    assert re.fullmatch(rf"cheney-history-{written}-\d{{4}}-\d\d-\d\d\.csv", unquote(quoted))
