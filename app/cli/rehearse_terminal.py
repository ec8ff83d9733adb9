"""Rehearsing in the terminal, for a person or for a program."""

import sys
import textwrap
from dataclasses import asdict

from cheney.cli.learner_options import learner_flag
from cheney.cli.output import complain, print_json
from cheney.rehearse.attempt import Attempt, GradedRound
from cheney.rehearse.lesson import Step
from cheney.rehearse.question import Form, Question, Spread
from cheney.rehearse.sitting import Sitting
from cheney.storage.history import HistoryError, Medium, Role
from cheney.storage.learners import Learner
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.skills import Skill
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.five_card.variants import CLASSIC
from cheney.tricks.notation import json_of

_HINT, _QUIT = ("?", "h", "hint", "help"), ("q", "quit", "exit")
_STRIKE, _RESTORE = "strike", "restore"
_ENTRIES = {
    Form.ROW: "row",
    Form.CARD: "card",
    Form.CHOICE: "card",
    Form.DISTANCE: "distance",
    Form.NUMBER: "number",
    Form.CELL: "row and column",
}


class Terminal:
    """Questions go to standard output, and answers come from standard input, a line each."""

    def __init__(self, sitting: Sitting, as_json: bool, learner: Learner) -> None:
        self._sitting, self._as_json = sitting, as_json
        self._afterword = f"See your progress: cheney stats{learner_flag(learner)}"
        if learner.is_guest:
            self._afterword = "Nothing was stored."
        self._last: GradedRound | None = None

    def play(self, role: Role, skill: Skill | None, rounds: int | None) -> None:
        """Ask until the rounds are done, the input ends, or the user quits."""
        self._sitting.vet(role, skill)
        self._say("Type ? for a hint, strike to cancel the last grade, q to stop.")
        try:
            while rounds is None or rounds > 0:
                question = self._sitting.question(role, skill)
                self._put(question)
                if not (result := self._answer(self._sitting.ask(question, Medium.TYPED))):
                    break
                self._show(result)
                self._last, rounds = result, rounds and rounds - 1
        except KeyboardInterrupt:
            self._say("")
        tally = self._sitting.tally
        self._say(f"\n{tally['correct']} right of {tally['rounds']}. {self._afterword}")

    def _answer(self, attempt: Attempt) -> GradedRound | None:
        question = attempt.question
        while (text := self._read(question)) is not None and text.lower() not in _QUIT:
            if text.lower() in _HINT:
                hint = attempt.hint() or "There are no more hints."
                self._again(question, "hint", hint)
            elif text.lower() in (_STRIKE, _RESTORE):
                self._again(question, "note", self._strike(text.lower() == _STRIKE))
            elif not text:
                self._put(question)
            else:
                try:
                    return self._sitting.answer(attempt, text)
                except HistoryError:
                    raise
                except CheneyError as error:
                    if self._as_json:
                        complain(error)
                    self._again(question, "error", f"{error} Try again.")
        return None

    def _strike(self, out: bool) -> str:
        if self._last is None or self._last.number is None:
            return f"There is no grade to {'strike out' if out else 'restore'} yet."
        if not out:
            self._sitting.restore(self._last.number)
            return "The last grade counts again."
        self._sitting.strike(self._last.number)
        return f"The last grade is struck out. Type {_RESTORE} to undo that."

    def _read(self, question: Question) -> str | None:
        if not self._as_json:
            print(f"{_ENTRIES[question.form]}> ", end="", flush=True)
        line = sys.stdin.readline()
        if not (line and sys.stdin.isatty()):  # no echo has ended the prompt's line
            self._say(line.strip())
        return line.strip() if line else None

    def _put(self, question: Question, **extra: str) -> None:
        if self._as_json:
            cards = [json_of(card) for card in question.cards]
            facts = {k: v for k, v in question.facts.items() if k in ("round", "signal", "hidden")}
            if question.role not in (Role.ASSISTANT, Role.MAGICIAN):
                facts["question"] = question.prompt
            print_json({"cards": cards, **facts, **extra})
            return
        print(f"\n{question.prompt}")
        if question.facts.get("turnable"):
            print("Type down for a card that you lay face down.")
        width = 4 if question.form is Form.CELL else len(question.cards)
        for at in range(0, len(question.cards), width):
            print("  ", *(f"{card!s:<4}" for card in question.cards[at : at + width]))

    def _again(self, question: Question, kind: str, text: str) -> None:
        if self._as_json:
            self._put(question, **{kind: text})
        else:
            print(_wrap(text))

    def _show(self, result: GradedRound) -> None:
        if self._as_json:
            print_json(result.as_json())
            return
        print(grade_text(result))

    def _say(self, text: str) -> None:
        if not self._as_json:
            print(text)


def grade_text(result: GradedRound) -> str:
    """A grade for the terminal: the verdict, the reasons and the mended row."""
    grade = result.grade
    verdict = "Right" if grade.correct else f"Wrong: {grade.fault}"
    seconds = None if result.seconds is None else f"{result.seconds:.1f} s"
    facts = "; ".join(filter(None, (seconds, result.remark)))
    lines = [f"{verdict} ({facts})." if facts else f"{verdict}.", *map(_wrap, grade.lines)]
    if grade.swaps and grade.fixed:
        *row, hidden = grade.fixed.cards
        lines.append(f"  The row is then {' '.join(row)}, with {hidden} hidden.")
    return "\n".join(lines)


def print_lesson(steps: list[Step], trick: Trick, as_json: bool) -> None:
    """The lesson as text, or as one object a step."""
    for number, step in enumerate(steps, 1):
        if as_json:
            print_json(asdict(step))
            continue
        print(f"{number}. {step.title}")
        for line in step.text:
            print(_wrap(line))
        if step.layout:
            print(f"\n     {_spread(step.layout)}")
        for distance, three in enumerate(step.table, 1):
            print(f"     {distance}: {_spread(three)}")
        if step.role:
            task = f"--drill {step.skill}" if step.skill else f"--role {step.role}"
            variant = f" --variant {trick.name}" if trick.name != CLASSIC.name else ""
            print(f"\n  Try it: cheney rehearse --typed{variant} {task}")
        print()


def _spread(spread: Spread) -> str:
    captions = spread.captions or [""] * len(spread.cards)
    pairs = zip(spread.cards, captions, strict=True)
    return "   ".join(f"{card} ({caption})" if caption else card for card, caption in pairs)


def _wrap(text: str) -> str:
    return textwrap.fill(text, 88, initial_indent="  ", subsequent_indent="  ")
