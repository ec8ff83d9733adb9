import doctest

import pytest

import cheney
from cheney.render.folding_pictures import as_svg
from cheney.tricks.folding.figures import figures
from tests.manual import DOCS, assert_examples_hold


@pytest.mark.parametrize("page", ["tricks.md", "commands.md", "folding.md"])
def test_the_commands_print_what_the_manual_shows(page):
    assert_examples_hold(DOCS / page)


def test_the_api_does_what_the_manual_shows():
    results = doctest.testfile(str(DOCS / "api.md"), module_relative=False, encoding="utf-8")
    assert results.attempted > 0
    assert results.failed == 0


def test_every_public_name_is_in_the_manual():
    page = (DOCS / "api.md").read_text(encoding="utf-8")
    assert [name for name in cheney.__all__ if name not in page] == []


def test_the_pictures_are_those_of_the_run_in_the_manual():
    steps = figures(cheney.fold(seed=4, pairs="FAAAAFAA", folds="TLTLTL"))
    for name, step in zip(("pairs", "snake", "parity", "distances"), steps[2:6], strict=True):
        stored = (DOCS / "images" / f"folding-{name}.svg").read_text(encoding="utf-8")
        assert stored == as_svg(step)
