"""The figures and the misses in words, for the terminal and for the report."""

import os
from collections.abc import Iterable, Iterator
from itertools import takewhile
from math import floor
from pathlib import Path

from cheney.evaluate.clips import ClipTally
from cheney.evaluate.intervals import Proportion
from cheney.evaluate.scoresheet import Scored, Scoresheet
from cheney.evaluate.tally import Tally
from cheney.round import Outcome
from cheney.tricks.notation import spell
from cheney.vision.sources.inputs import printable

MEANINGS = {
    "recall": "cards read right, of those present",
    "precision": "cards read right, of those reported",
    "exact": "photos with every card right and none extra",
    "right": "tricks answered correctly",
    "backs": "photos with their backs counted right",
}
CLIP_MEANINGS = (
    "found: states in which the newest line had exactly their cards. "
    "hands, answered: states of five cards, and those that got an answer. "
    "silent: missed states in which no line was printed. "
    "delay: the median time from a state's start until it was found."
)
COLUMNS = tuple(Tally().figures())


def percent(share: float | None) -> str:
    """A share to one decimal. Only a perfect one is shown as 100.0%."""
    if share is None:
        return "-"
    return f"{share:.1%}" if share < 0.999 else f"{floor(share * 1000) / 10:.1f}%"


def span(interval: tuple[float, float] | None) -> str:
    return "" if interval is None else " to ".join(map(percent, interval))


def count(share: Proportion) -> str:
    return f"{share.part} of {share.whole}"


def cells(tally: Tally) -> list[str]:
    """The figures, in the order of `COLUMNS`."""
    return [
        percent(tally.shares[name].value) if name in tally.shares else str(figure)
        for name, figure in tally.figures().items()
    ]


def short_names(folders: Iterable[Path]) -> list[str]:
    """The folders' paths, less the start that they all share."""
    paths = [Path(os.path.abspath(folder)) for folder in folders]  # noqa: PTH100 (keeps links)
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [printable(Path(*path.parts[shared:])) for path in paths]


def said(outcome: Outcome) -> str:
    return f"No answer. {outcome.reason}" if outcome.reason else outcome.headline


def miss_lines(scored: Scored) -> str:
    """A miss, for the terminal."""
    label, table = scored.label, scored.seen.table
    there, read = spell(label.cards) or "no cards", spell(table.cards) or "no cards"
    if label.backs:
        there, read = f"{there} and {label.backs} down", f"{read} and {table.face_down} down"
    answer = said(scored.seen.outcome)
    return f"{scored.tally.miss}: {scored.where}\n  is   {there}\n  read {read}\n  {answer}"


def folder_rows(sheet: Scoresheet) -> Iterator[list[str]]:
    """The headings, a row for each folder, and the totals of several."""
    yield ["folder", *COLUMNS]
    for name, tally in zip(short_names(sheet.folders), sheet.folders.values(), strict=True):
        yield [name, *cells(tally)]
    if len(sheet.folders) > 1:
        yield ["total", *cells(sheet.total)]


def clip_rows(sheet: Scoresheet) -> Iterator[list[str]]:
    """The headings, a row for each folder of clips, and the totals of several."""
    tallies = dict(zip(short_names(sheet.clip_folders), sheet.clip_folders.values(), strict=True))
    yield ["folder", *sheet.clip_total.figures()]
    for name, tally in [*tallies.items(), *[("total", sheet.clip_total)] * (len(tallies) > 1)]:
        *counts, delay = tally.figures().values()
        yield [name, *map(str, counts), "-" if delay is None else f"{delay:.2f} s"]


def interval_rows(total: Tally) -> Iterator[list[str]]:
    """Each total with its interval and its meaning."""
    yield ["", "", "95% interval"]
    for name, share in total.shares.items():
        if share.whole:
            meaning = f"{count(share)} {MEANINGS[name]}"
            yield [name, percent(share.value), span(share.interval()), meaning]
    yield ["wrong", str(total.wrong), span(total.intervals()["wrong_share"]), "of photos"]


def verdict(total: Tally, clips: ClipTally) -> str:
    """The run in one sentence."""
    wrong = {0: "No wrong answer", 1: "1 wrong answer"}.get(total.wrong)
    counts = {"photo": total.photos, "clip": clips.clips}
    scored = " and ".join(f"{n} {kind}{'s' * (n != 1)}" for kind, n in counts.items() if n)
    tricks = f", {count(total.right)} tricks right" if total.right.whole else ""
    states = f", {clips.found} of {clips.states} states found" if clips.states else ""
    return f"{wrong or f'{total.wrong} wrong answers'} in {scored or '0 photos'}{tricks}{states}"
