"""Storing a recording's rounds in a learner's history, once however often it is reviewed."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from cheney.review.findings import FilmedRound, FoldingGrade
from cheney.storage.history import History, Medium, Origins, PlayedRound, Role, Stored, rate_skills
from cheney.tricks.five_card.skills import skills_shown
from cheney.tricks.notation import spell


def store(
    history: History, video: Path, rounds: Sequence[FilmedRound], convention: str
) -> dict[Stored, list[int]]:
    """Store the graded rounds, and return their ids, grouped by what was done with each.

    As in rehearsal, it is the first finished row that counts: mending it comes too late.
    """
    origins, ids = Origins(video), defaultdict(list)
    for found in rounds:
        for row in found.rows[:1]:
            trick, verdict, seconds = row.check.trick, row.check.verdict, found.seconds_to(row)
            played = PlayedRound(
                played=datetime.now().astimezone(),
                role=Role.ASSISTANT,
                medium=Medium.CAMERA,
                variant=trick.name,
                convention=convention,
                cards=spell(found.hand),
                answer=spell(verdict.row),
                correct=verdict.correct,
                fault=verdict.fault and verdict.fault.value,
                seconds=seconds,
                hints=0,
            )
            ratings = rate_skills(skills_shown(trick, verdict), seconds)
            number, stored = history.add_once(origins, played, ratings)
            ids[stored].append(number)
        if grade := found.folding_grade:
            number, stored = history.add_once(origins, _folding_round(grade), {})
            ids[stored].append(number)
    return ids


def _folding_round(grade: FoldingGrade) -> PlayedRound:
    return PlayedRound(
        played=datetime.now().astimezone(),
        role=Role.FOLDING,
        medium=Medium.CAMERA,
        variant="folding",
        convention="",
        cards=grade.cards,
        answer=grade.folds,
        correct=grade.fault is None,
        fault=grade.fault,
        seconds=grade.seconds,
        hints=0,
    )
