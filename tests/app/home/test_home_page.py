"""The home page in a real browser."""

import os

import cv2
import pytest
from playwright.sync_api import expect

from cheney.demo.scenes import row, scene
from cheney.home import drop_routes
from cheney.home.choices import SharedChoices, load_choices, load_shared, save_choice
from cheney.round import Act
from cheney.storage.seating import camera_key, recall
from cheney.tricks.cards import DECK
from cheney.vision.table import Seat
from tests.app.home.hosting import hosted
from tests.app.learn.test_learn import suit_scene
from tests.browser import PHONE
from tests.running import running
from tests.starting import clone
from tests.waiting import wait_for


def click(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for the environment is a shell script")
def test_from_start_py_with_no_camera_to_a_revealed_card_by_clicks_alone(visit, tmp_path):
    with running(program=[str(clone(tmp_path))]) as started:
        page = visit(started.first["home"])
        for name in ("Get started", "Drawn cards", "Continue"):
            click(page, name)
        for name in ("A person does", "I am new", "Deal five cards", "Lay the row", "Reveal"):
            click(page, name)
        expect(page.locator("#revealed [data-card='9S']")).to_be_visible()
        wait_for(lambda: load_choices().welcomed)
        click(page, "Perform it")
        expect(page.locator("#cue")).to_be_visible()
        page.go_back()
        page.locator("#interrupt[open], #guide button").first.wait_for()
        expect(page.locator("#running")).to_contain_text("A show is on")


def test_from_an_empty_home_and_a_camera_opposite_to_the_right_card(visit, camera):
    camera.show(cv2.rotate(scene(row("3S KD 7C AH"), (960, 540)), cv2.ROTATE_180))
    with hosted() as served:
        page = visit(served.url)
        click(page, "Get started")
        page.get_by_text("A camera app").click()
        page.get_by_label("The camera’s address").fill(camera.url)
        for name in ("Use it", "Continue", "cheney does", "I am new"):
            click(page, name)
        expect(page.get_by_text("Which card is first?")).to_be_visible()
        expect(page.get_by_role("button", name="Reveal")).to_have_count(0)
        for name in ("three of spades", "Reveal"):
            click(page, name)
        expect(page.locator("#revealed [data-card='9S']")).to_be_visible()
    assert recall(camera_key(camera.url)).seat is Seat.TOP
    assert load_shared() == SharedChoices("rank-first", routine=Act.MAGICIAN)


def test_the_page_asks_before_it_ends_a_show_and_judges_no_camera_that_is_not_there(visit):
    save_choice("camera", "none")
    with hosted() as served:
        served.open("/performer")
        page = visit(f"{served.url}#check")
        expect(page.locator("#guide")).to_contain_text("There is no camera to check")
        click(page, "Home")
        page.get_by_label("Variant").select_option("sum")
        click(page, "Keep it")
        expect(page.get_by_label("Variant")).to_have_value("classic")
        page.locator("#rehearse").click()
        expect(page.locator("#interrupt")).to_contain_text("A show is on")
        assert served.until(lambda state: state["activity"])["activity"] == "performer"
        click(page, "End it and go on")
        page.wait_for_url(f"**/rehearse?token={served.server.token}")
        page.close()  # or it would fail to load its scripts as the server goes


def test_a_dropped_folder_keeps_its_shape_and_files_past_the_limit_are_mentioned(
    visit, tmp_path, monkeypatch
):
    monkeypatch.setattr(drop_routes, "MAX_FILES", 2)
    folder = tmp_path / "set"
    (folder / "day").mkdir(parents=True)
    picture = cv2.rotate(scene(row("3S KD 7C AH"), (960, 540)), cv2.ROTATE_180)
    for name in "ab":
        cv2.imwrite(str(folder / f"day/{name}.jpg"), picture)
    (folder / "labels.csv").write_text("image,cards,order\nday/a.jpg,3S KD 7C AH,true\n")
    save_choice("camera", "none")
    with hosted() as served:
        page = visit(served.url)
        expect(page.locator("#uses")).to_be_visible()
        data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
        session = page.context.new_cdp_session(page)
        for kind in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": kind, "x": 9, "y": 9, "data": data})
        expect(page.locator("#summary")).to_contain_text("1 wrong answer in 1 photo")
        expect(page.locator("#summary")).to_contain_text("the last 1 of these 3 were left out")
        expect(page.locator("#results")).to_contain_text("set/day/a.jpg")
        click(page, "Read from the top edge")
        expect(page.locator("#summary")).to_contain_text("No wrong answer")
        page.reload()
        expect(page.locator("#drop-seat")).to_have_value("top")
        for name in ("Is that yours?", "The king", "Yes, that is the card"):
            click(page, name)
        expect(page.locator("#summary")).to_contain_text("in the convention suit-first")
        expect(page.locator("#drop-seat")).to_have_value("top")


def test_a_deck_is_learned_by_camera_and_then_chosen(visit, camera):
    save_choice("camera", camera.url)
    with hosted() as served:
        page = visit(served.url)
        click(page, "Teach cheney your deck")
        page.get_by_label("A name for it").fill("Old Vienna")
        click(page, "Begin")
        for start in range(0, 52, 13):
            camera.show(scene([]))
            expect(page.locator("#guide")).to_contain_text("0 of 13")
            expect(page.locator("#guide h1")).to_contain_text(DECK[start].suit.name.lower())
            camera.show(cv2.rotate(suit_scene(DECK[start : start + 13]), cv2.ROTATE_180))
            expect(page.locator("#guide h1")).not_to_contain_text(DECK[start].suit.name.lower())
        expect(page.locator("#guide h1")).to_have_text("The deck is learned", timeout=600_000)
        click(page, "Done")
        expect(page.locator("select[name=deck]")).to_have_value("old-vienna")
    assert load_choices().deck == "old-vienna"


def test_this_browsers_camera_follows_from_page_to_page(visit, lens):
    lens.show(scene(row("9S 7C 3S AH KD"), (960, 540)))
    with hosted() as served:
        page = visit(served.url)
        for name in ("Choose", "This browser", "Done"):
            page.locator("main:visible").get_by_text(name, exact=True).click()
        expect(page.locator("#screen")).to_have_attribute("data-live", "true")
        page.locator("#rehearse").click()
        page.wait_for_url("**/rehearse?*")
        page.wait_for_selector("video.own-camera")
        page.locator(".home-link").click()
        expect(page.locator("#running")).to_contain_text("A rehearsal is open")


def test_quitting_turns_this_browsers_camera_off(visit, lens):
    lens.show(scene([], (640, 360)))
    save_choice("camera", "browser")
    with running("start") as started:
        page = visit(started.first["home"])
        expect(page.locator("#screen")).to_have_attribute("data-live", "true")
        video = "document.querySelector('video.own-camera')"
        track = page.evaluate_handle(f"{video}.srcObject.getVideoTracks()[0]")
        click(page, "Quit cheney")
        wait_for(lambda: track.evaluate("track => track.readyState") == "ended")
        wait_for(lambda: started.process.poll() == 0)


def test_on_a_phone_a_photo_is_chosen_and_read_and_no_view_is_too_wide(visit, tmp_path):
    photo = tmp_path / "hand.jpg"
    cv2.imwrite(str(photo), scene(row("9S 7C 3S AH KD"), (960, 540)))
    save_choice("camera", "none")
    with hosted() as served:
        page = visit(served.url, PHONE)
        page.locator("select[name=convention]").select_option("king-low")
        wait_for(lambda: load_shared().convention == "king-low")
        assert fits(page)
        page.locator("#drop input").set_input_files(photo)
        expect(page.locator("#summary")).to_contain_text("An answer in 1 of 1 file")
        expect(page.locator("#results")).to_contain_text("Hide 9")
        page.wait_for_selector("#results img")
        assert fits(page)
        page.goto(f"{served.url}#camera/tour")
        expect(page.get_by_text("Which camera?")).to_be_visible()
        assert fits(page)


def test_phones_are_let_in_without_a_restart_and_quit_ends_it(visit):
    with running("start") as started:
        page = visit(started.first["home"])
        expect(page.locator("#camera-name")).to_have_text("No camera chosen")
        expect(page.locator("#phones")).to_be_hidden()
        page.get_by_label("Let phones in").check()
        expect(page.locator("#phones")).to_be_visible()
        expect(page.locator("body")).not_to_contain_class("offline")
        wait_for(lambda: load_choices().lan)
        click(page, "Quit cheney")
        expect(page.get_by_text("cheney has closed.")).to_be_visible()
        wait_for(lambda: started.process.poll() == 0)


def test_the_folding_trick_has_a_tile_that_opens_its_lesson(visit):
    save_choice("camera", "none")
    with hosted() as served:
        page = visit(served.url)
        click(page, "The folding trick")
        expect(page.locator("#learn-view h2")).to_have_text("The folding trick")
        expect(page.locator("#learn-view")).to_contain_text("Step 1 of 7")
        wait_for(lambda: page.locator("#learn-view img").evaluate("img => img.naturalWidth"))
        click(page, "Learn the five-card trick")
        expect(page.locator("#learn-view h2")).to_have_text("The five-card trick")
