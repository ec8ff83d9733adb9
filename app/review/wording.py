"""A round in words, for the terminal and the page alike."""

from cheney.review.findings import FilmedRound, LaidRow, Moment
from cheney.review.mismatch import is_reversed, other_convention
from cheney.review.reviewer import SET_THE_VIEW, Reviewer
from cheney.tricks.notation import spell
from cheney.vision.sources.videos import Video

_SET_SEAT = "Set --seat to the edge of the picture at which the row's reader sits."


def verdict_on(found: FilmedRound) -> str:
    """The grade, or why there is none."""
    if found.row is None:
        return f"{found.ending.label.capitalize()}. {found.reason}"
    verdict = found.row.check.verdict
    if found.slips and verdict.correct:
        return f"Mended: the row now signals {verdict.hidden}."
    return str(verdict)


def advice_on(found: FilmedRound) -> list[str]:
    """The fault and its fix."""
    return found.row.check.verdict.explanation if found.row else []


def story_of(found: FilmedRound) -> list[Moment]:
    """What happened between the deal and the graded row, in order."""
    earlier = map(_earlier_row, found.rows[:-1])
    return sorted([*found.moments, *earlier], key=lambda moment: moment.start)


def warnings(review: Reviewer, video: Video) -> list[str]:
    """Why the grades may be wrong or incomplete."""
    said = []
    if is_reversed(review):
        remedy = SET_THE_VIEW if review.on_page else _SET_SEAT
        said.append(
            f"Most rows are right from their other end, so do not trust these grades. {remedy}"
        )
    elif name := other_convention(review):
        remedy = "Choose it on the home page." if review.on_page else f"Add --convention {name}."
        said.append(
            f"Every row is right under the {name} convention, so do not trust these grades. "
            + remedy
        )
    if video.cut_off_at is not None:
        said.append(
            f"The recording is cut off after {video.cut_off_at:.1f} s, and was read that far."
        )
    return said


def _earlier_row(row: LaidRow) -> Moment:
    verdict = row.check.verdict
    lay = f"{spell(verdict.row)} lay for {row.resting.seconds:.1f} s, and was changed."
    return Moment("row" if row.correct else "slip", row.time, row.resting.until, f"{lay} {verdict}")
