"""A class in real Chromium: the teacher's laptop and two phones."""

from urllib.parse import urlsplit

from tests.app.rehearse.pages import downloaded_history, fits, go, lay, press
from tests.browser import PHONE, expect
from tests.running import running

ANNA = "<i>Anna</i>"


def joined(visit, code, name, button="Join"):
    phone = visit(code, PHONE)
    phone.get_by_label("Your name").fill(name)
    press(phone, button)
    return phone


def test_a_class(visit):
    with running("rehearse", "--no-camera", "--lan", "--seed", "3") as ran:
        address = ran.first["class"]
        code = address.replace(urlsplit(address).hostname, "127.0.0.1")
        teacher = visit(ran.first["rehearsal"])
        go(teacher, "Class")
        expect(teacher.locator("#roster")).to_have_text("Nobody has joined yet.")
        if code != address:  # the computer is on a network
            expect(teacher.locator("#joining > img")).to_have_attribute("data-url", address)

        anna, ben = joined(visit, code, ANNA), joined(visit, code, "Ben", "Join as a guest")
        press(ben, "Next")
        press(ben, "Ask for help")
        expect(teacher.locator("#stuck")).to_contain_text("stuck on lesson step 2: Find the pair")
        press(teacher, "Helped")
        expect(ben.get_by_role("button", name="Ask for help")).to_be_visible()
        expect(ben.get_by_role("link", name="Class")).to_be_hidden()

        go(anna, "Practise")
        for button in ("Start", "Next"):
            press(anna, button)
            lay(anna, right=False)
        expect(teacher.locator("#stuck h3")).to_have_text("1 stuck on the six patterns")
        expect(teacher.locator("#stuck li")).to_contain_text(f"{ANNA} missed 2 of the last 2")
        press(teacher, "Set the drill")
        expect(anna.locator("#task h2")).to_contain_text("signal")
        assert fits(anna)
        assert downloaded_history(ben) == []

        anna.goto(code)  # she scans the code again
        go(anna, f"Carry on as {ANNA}")
        expect(anna.locator("#tally")).to_have_text("This sitting: 0 right of 2")

        other = joined(visit, code, ANNA)
        expect(teacher.locator("#knocks")).to_contain_text("Another phone has this name too.")
        press(other, "It is someone else’s: choose another")
        expect(teacher.locator("#knocks")).to_be_empty()
        other.get_by_label("Your name").fill(ANNA)
        press(other, "Join")
        expect(other.locator("#number")).to_be_visible()
        number = other.locator("#number").inner_text()
        other.reload()
        expect(other.locator("#number")).to_have_text(number)
        expect(teacher.locator("#knocks li")).to_contain_text([number])
        press(teacher, "Let in")
        assert len(downloaded_history(other)) == 2
        expect(anna.locator(".offline-note")).to_contain_text("another phone in under your name")

        ben.goto(code)
        press(ben, "Join as a guest")
        expect(ben.locator("#who")).to_contain_text("Ben (guest)")
        expect(teacher.locator("#pupils li")).to_have_count(2)

        teacher.on("dialog", lambda question: question.accept())
        press(teacher, "Send Ben (guest) out")
        expect(ben.locator(".offline-note")).to_contain_text("sent you out of the class")
        assert downloaded_history(teacher) == []
