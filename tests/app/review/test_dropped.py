"""A rehearsal dropped on the home page is reviewed, and the review leads to the drill."""

from playwright.sync_api import expect

from cheney.home.choices import save_choice
from tests.app.home.hosting import hosted
from tests.app.review.scripts import HAND, WRONG
from tests.commands import cheney
from tests.waiting import wait_for


def test_from_a_drop_to_the_drill(visit, record):
    save_choice("camera", "none")
    with hosted() as served:
        home = visit(served.url)
        home.locator("#drop input").set_input_files(record((HAND, 1), ("", 1), (WRONG, 1)))
        with home.context.expect_page() as opened:
            home.get_by_role("link", name="Review this rehearsal").click()
        page = opened.value
        expect(page.locator("h1")).to_have_text("1 round: 1 wrong")
        assert wait_for(lambda: page.evaluate("document.querySelector('video').duration || 0")) == 3
        page.get_by_role("link", name="Start this drill").first.click()
        expect(page.locator("body")).to_contain_text("high, middle, low")
    assert cheney("stats --json").lines[0]["rounds"] == 0
