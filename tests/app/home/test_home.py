"""The home page's server side."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import cv2
import numpy as np
import pytest

from cheney.cli.commands import start as command
from cheney.demo.scenes import row, scene
from cheney.home import cameras, runner
from cheney.home.choices import Choices, SharedChoices, load_choices, load_shared
from cheney.round import Act, Handling
from cheney.storage import seating
from cheney.storage.conventions import choose_default
from cheney.storage.pairing import served_home, serving_home
from cheney.storage.settings import update_settings
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Seat, View
from tests.answered import answered
from tests.app.home.hosting import hosted, opened
from tests.app.web.clients import get, request
from tests.calibrating import remember
from tests.commands import cheney
from tests.running import running
from tests.waiting import wait_for

SIZE = (960, 540)


def status(served, path):
    return request(served.server.url(path))[0]


def test_all_but_the_audiences_address_needs_the_token(served):
    assert "has not begun" in get(served.server, "/")[1]
    for path in ("", "/line", "/preview", "/read/x", "/mind-reader"):
        assert get(served.server, f"/home{path}")[0] == 403
    assert get(served.server, "/performer")[0] == get(served.server, "/facts")[0] == 403


def test_choices_are_remembered_where_the_commands_find_them(served):
    assert load_shared() == SharedChoices(None, Handling.TABLE, None)
    own = {"camera": "none", "variant": "jokers"}
    shared = {"convention": "suit-first", "handling": "in-turn", "routine": "assistant"}
    for name, value in (own | shared).items():
        served.choose(name, value)
    assert load_choices() == Choices("none", "jokers")
    assert load_shared() == SharedChoices("suit-first", Handling.IN_TURN, Act.ASSISTANT)


def test_a_convention_chosen_elsewhere_is_shown_and_does_not_restart_the_show(served, monkeypatch):
    served.choose("camera", "none")
    served.open("/performer")
    monkeypatch.setattr(runner, "performing", None)
    choose_default("suit-first")
    state = served.until(lambda state: state["shared"]["convention"] == "suit-first")
    assert (state["activity"], state["fault"]) == ("performer", None)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("camera", "/etc/passwd"),
        ("camera", 3),
        ("convention", "x.toml"),
        ("handling", "fan"),
        ("routine", []),
        ("variant", True),
        ("lan", "y"),
        ("x", []),
    ],
)
def test_only_what_is_offered_can_be_chosen(served, name, value):
    assert served.refusal("choose", name=name, value=value)
    assert (load_choices(), load_shared()) == (Choices(), SharedChoices())


def test_a_stored_choice_that_is_gone_or_garbled_falls_back():
    update_settings(start={"deck": "deleted", "variant": 7, "camera": "demo", "other": 1})
    assert load_choices() == Choices("demo")


def test_an_address_with_a_harmless_query_is_remembered(served, camera):
    served.send("choose", name="camera", value=f"{camera.url}?action=stream")
    assert served.until(lambda state: state["camera"]["picture"])["camera"]["unsaved"] == ""
    assert load_choices().camera == f"{camera.url}?action=stream"


@pytest.mark.parametrize("form", ["http://me:hunter2@{}/video", "http://{}/video?pwd=hunter2"])
def test_a_password_is_neither_stored_nor_shown_and_the_page_says_so(home, camera, form):
    with hosted() as served:
        served.send("choose", name="camera", value=form.format(camera.host))
        state = served.until(lambda state: state["camera"]["picture"])
    assert "not remembered after you quit" in state["camera"]["unsaved"]
    assert "hunter2" not in json.dumps(state) + (home / "settings.json").read_text()
    with hosted() as served:
        notice = served.until(lambda state: True)["camera"]["unsaved"]
        assert f"{camera.url} held a password" in notice
        assert served.choose("camera", "none")["camera"]["unsaved"] == ""


def test_nothing_ends_a_show_without_the_users_word(served):
    served.choose("camera", "none")
    token = f"?token={served.server.token}"
    assert served.open("/performer") == f"/performer{token}"
    served.send("leave")
    for guide in ("check", "round", "learn"):
        assert "End it first" in served.refusal("guide", value=guide)
    assert "End it first" in served.refusal("choose", name="variant", value="sum")
    assert served.open("/rehearse") == f"/home{token}#rehearse"
    assert [status(served, f"{page}/line") for page in ("/performer", "/rehearse")] == [204, 404]
    assert served.open("/rehearse", "&agreed") == f"/rehearse{token}"
    assert [status(served, f"{page}/line") for page in ("/performer", "/rehearse")] == [404, 204]
    served.choose("convention", "suit-first", agreed=True)
    wait_for(lambda: "suit-first" in request(served.server.url("/rehearse/crib"))[1])


def test_a_guide_lasts_until_the_last_tab_that_opened_it_leaves(served):
    served.choose("camera", "none")
    served.send("guide", value="round")
    with opened(served.server, "second") as second:
        second.send("leave")
        assert "End it first" in second.refusal("guide", value="check")
        assert second.open("/performer").endswith("#performer")
        second.send("guide", value="round")
        served.until(lambda state: state["tabs"] == ["first", "second"])
        second.send("leave")
        assert served.until(lambda state: state["tabs"] == ["first"])["activity"] == "round"
    served.send("leave")
    served.until(lambda state: state["activity"] is None)


def test_a_page_that_cannot_start_leads_home_with_the_reason(served, home, monkeypatch):
    (home / "decks").mkdir()
    (home / "decks/mine.npz").write_bytes(b"rubbish")
    served.choose("camera", "demo")
    served.choose("deck", "mine")
    assert served.open("/performer").startswith("/home?")
    served.until(lambda state: "damaged" in (state["fault"] or ""))
    served.choose("deck", "")
    served.until(lambda state: state["fault"] is None)
    monkeypatch.setattr(runner, "performing", None)
    assert served.open("/performer").startswith("/home?")
    served.until(lambda state: "unexpected error (TypeError)" in (state["fault"] or ""))


def test_checking_the_set_up_saves_the_seat_of_that_camera(served, camera):
    camera.show(cv2.rotate(scene(row("AS 2H 3C 4D"), SIZE), cv2.ROTATE_180))
    served.choose("camera", camera.url)
    served.send("guide", value="check")
    assert "top edge" in served.until(lambda s: s["guide"] and s["guide"]["seat"])["guide"]["seat"]
    served.send("go-on")
    assert seating.recall(seating.camera_key(camera.url)).seat is Seat.TOP


def test_checking_the_set_up_saves_a_change_of_mirroring_alone(served, camera):
    key = seating.camera_key(camera.url)
    remember(key, View(mirrored=True))
    camera.show(scene(row("AS 2H 3C 4D"), SIZE))
    served.choose("camera", camera.url)
    served.send("guide", value="check")
    served.until(lambda state: state["guide"] and state["guide"]["seat"])
    served.send("go-on")
    assert seating.recall(key) == View(mirrored=False)


@pytest.mark.parametrize("choice", ["none", "demo"])
def test_without_a_camera_no_set_up_is_judged(served, choice):
    served.choose("camera", choice)
    served.send("guide", value="check")
    state = served.until(lambda state: state["activity"] == "check")
    assert (state["camera"]["real"], state["guide"]) == (False, None)
    assert served.refusal("go-on")


@pytest.mark.parametrize(
    ("routine", "steps"), [("magician", "lay reveal"), ("assistant", "deal lay reveal")]
)
def test_the_first_round_is_played_in_the_chosen_routine_and_convention(served, routine, steps):
    answered("suit-first", routine)
    served.choose("camera", "none")
    served.send("guide", value="round")
    for step in steps.split():
        served.until(lambda state, step=step: state["guide"] and state["guide"]["action"] == step)
        served.send("go-on")
    guide = served.until(lambda state: state["guide"]["revealed"])["guide"]
    assert (guide["revealed"], guide["example"]["row"]) == ("9S", ["3S", "7C", "AH", "KD"])


def test_the_first_round_takes_cards_one_by_one_and_needs_no_seat(served, camera):
    answered()
    served.choose("camera", camera.url)
    served.choose("handling", "in-turn")
    served.send("guide", value="round")
    for card in ("3S", "KD", "7C", "AH"):
        camera.show(scene(row(card), SIZE))
        served.until(lambda state, card=card: state["guide"] and card in state["guide"]["so_far"])
    served.send("go-on")
    assert served.until(lambda state: state["guide"]["revealed"])["guide"]["revealed"] == "9S"


def test_a_deck_is_not_learned_over_another_without_the_users_word(served, camera, home):
    shutil.copytree(Path(__file__).parents[2] / "released/home/decks", home / "decks")
    served.choose("camera", camera.url)
    served.send("guide", value="learn")
    served.until(lambda state: state["guide"])
    assert "cannot name a deck" in served.refusal("name-deck", name="../up", replace=False)
    served.send("name-deck", name=" Drawn ", replace=False)
    assert served.until(lambda state: state["guide"]["taken"])["guide"]["stage"] == "naming"
    served.send("name-deck", name="drawn", replace=True)
    served.until(lambda state: state["guide"]["stage"] == "showing")


def test_a_camera_is_previewed_and_is_waited_for_when_it_is_unplugged(monkeypatch):
    plugged = {3: "Desk Cam"}

    def shots():
        while plugged:
            yield Shot(np.full((90, 160, 3), 99, np.uint8), next(clock) / 30)
        raise cameras.SourceError("Gone.")

    clock = iter(range(10**9))
    for module in (cameras, seating):
        monkeypatch.setattr(module, "list_cameras", lambda: dict(plugged))
    monkeypatch.setattr(cameras, "Camera", lambda _: SimpleNamespace(shots=shots))
    with hosted() as served:
        (device,) = served.until(lambda state: state["camera"]["devices"])["camera"]["devices"]
        preview = f"{served.server.url('/home/preview')}&camera={quote(device['value'])}"
        assert request(preview)[2]["content-type"] == "image/jpeg"
        plugged.clear()
        served.choose("camera", device["value"])
        served.until(
            lambda state: "Desk Cam is not plugged in" in (state["camera"]["trouble"] or "")
        )
        plugged[1] = "Desk Cam"
        served.until(lambda state: state["camera"]["picture"])


@pytest.mark.parametrize("convention", [None, "suit-first"])
def test_the_mind_reader_is_the_file_that_the_command_writes(served, tmp_path, convention):
    if convention:
        served.choose("convention", convention)
    _, page, headers = request(served.server.url("/home/mind-reader"))
    assert cheney("mind-reader -o", tmp_path / "reader.html").status == 0
    assert page == (tmp_path / "reader.html").read_text("utf-8")
    assert headers["content-disposition"].startswith("attachment")


def test_a_second_start_opens_the_page_that_is_running(monkeypatch):
    opened = []
    done = SimpleNamespace(join=lambda timeout: None)
    monkeypatch.setattr(command, "open_in_browser", lambda url: opened.append(url) or done)
    with serving_home("http://127.0.0.1:1/home"):
        assert cheney("start").status == 0
    assert (opened, served_home()) == (["http://127.0.0.1:1/home"], None)


def test_the_first_line_is_the_home_pages_address():
    with running("start") as started:
        assert list(started.first) == ["home"]
        facts = request(started.first["home"].replace("/home", "/facts"))[1]
        assert json.loads(facts) == {"home": "/home"}
