"""The shipped weights must score what the model card says that they score."""

import re

from benchmarks.accuracy import loaded, score
from benchmarks.cases import photo_case
from benchmarks.drawn import drawn_scenes
from benchmarks.fans import turned_fans
from benchmarks.material import dev_photos, hard_photos, kept_out_photos, more_photos
from tests.manual import DOCS


def leeway(count):
    """Processors round differently, which can tip a doubtful card or two either way."""
    return 1 + (count > 400)


def stated(column):
    """One column of the model card's accuracy table, by the first word of each row."""
    page = (DOCS / "model-card.md").read_text(encoding="utf-8")
    section = page.split("## Accuracy")[1].split("\n\n")[2]
    heads, _, *rows = (line.split("|")[1:-1] for line in re.findall(r"(?m)^\|.*", section))
    at = [head.strip() for head in heads].index(column)
    return {row[0].split()[0]: float(row[at]) for row in rows}


def assert_scores_as_stated(recogniser, pictures, column):
    tally, _, phantoms = score(recogniser, pictures)
    figures = stated(column)
    assert tally.photos == figures["pictures"]
    assert tally.wrong <= figures["wrong"]
    assert phantoms <= figures["phantom"]
    for name, share in tally.shares.items():
        assert share.part + leeway(share.whole) >= round(figures[name] * share.whole), (
            name,
            share.value,
        )


def test_drawn_scenes(recogniser):
    assert_scores_as_stated(recogniser, drawn_scenes(), "Drawn")


def test_dev_photos(recogniser, photos):
    assert_scores_as_stated(recogniser, loaded(dev_photos(photos)), "Dev")


def test_hard_photos(recogniser, photos):
    assert_scores_as_stated(recogniser, loaded(hard_photos(photos)), "Hard")


def test_more_photos(recogniser, photos):
    assert_scores_as_stated(recogniser, loaded(more_photos(photos)), "More")


def test_no_real_fan_is_answered_wrongly_or_put_out_of_order(recogniser, photos):
    cases = (photo_case(label, picture) for label, picture in turned_fans(photos))
    verdicts = [case.verdict(recogniser.see(case.picture)) for case in cases]
    assert "wrong" not in verdicts
    assert verdicts.count("right") > 0.9 * len(verdicts)


def test_kept_out_photos(recogniser, photos):
    assert_scores_as_stated(recogniser, loaded(kept_out_photos(photos)), "Kept out")
