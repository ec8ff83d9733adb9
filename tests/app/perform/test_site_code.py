import pytest
from playwright.sync_api import expect

from cheney.perform.site_code import site_code
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.convention import PRESETS
from tests.running import running

LINK = "https://example.org/tricks/#convention=suit-first"


@pytest.mark.parametrize("typed", [" example.org/tricks/ ", "HTTPS://example.org/tricks/#old"])
def test_an_address_is_taken_as_people_type_it(typed):
    assert site_code(typed, PRESETS["suit-first"])["url"] == LINK


@pytest.mark.parametrize("typed", ["", "http://example.org", "javascript://x", "[", "a" * 5000])
def test_an_address_that_cannot_work_is_refused(typed):
    with pytest.raises(CheneyError, match="https address"):
        site_code(typed, PRESETS["suit-first"])


def test_the_set_up_shows_the_code_with_the_shows_convention(visit):
    with running("live", "--source", "browser", "--convention", "suit-first") as live:
        page = visit(live.first["performer"])
        page.click("#open-setup")
        page.click("#pairing > summary")
        page.fill("#site", "example.org/tricks/")
        page.click("#show-site-code")
        expect(page.locator("#site-code a:has(img)")).to_have_attribute("href", LINK)
