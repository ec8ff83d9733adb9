"""The folding trick in the words of the performer's page."""

from dataclasses import replace

from cheney.round.cue import Choice, Cue, GridPlace, Tone, warning
from cheney.round.folding import FoldingAct
from cheney.round.outcomes import Declined
from cheney.tricks.folding.following import SHOW_A_FACE
from cheney.tricks.folding.grid import Judgement, name_group
from cheney.tricks.folding.slips import SlipKind, say_which

_STEPS = ("shuffle", "deal", "pairs", "snake", "fold", "reveal")
_SECOND_PICTURE = "To check every card, turn each row end over end before the first fold."
_UNCOVER = "Uncover a face"
_MENDED = Choice("It is mended: go on", "vouch")


def folding_cue(folding: FoldingAct) -> Cue:
    """The step to take, or the repair to make."""
    fault, step, outcome = folding.fault, folding.guide.step, folding.outcome
    if fault and fault.progress:
        cue = warning("Stop folding", fault.headline).offering(_MENDED)
        return replace(cue, steps=_STEPS, step="fold")
    cue = _repair(fault.judgement) if fault else _step(folding)
    # Once the folds are next, a grid with a row missing is only the first fold being made.
    if isinstance(outcome, Declined) and folding.sees_grid and (fault or step in _STEPS[:4]):
        cue = replace(cue, warnings=(outcome.on_page(),))
    return replace(cue, steps=_STEPS, step="snake" if fault else step)


def _step(folding: FoldingAct) -> Cue:
    guide = folding.guide
    tone = Tone.READY if guide.step == "reveal" else Tone.CUE
    cue = Cue(tone, guide.title, guide.instruction, guide.title)
    if folding.wants_face:
        peek = f"Or peek, and turn the pile if {name_group(guide.group)} lie face down."
        detail = f"{SHOW_A_FACE} Put them back at the next cue."
        return Cue(Tone.CUE, _UNCOVER, detail, _UNCOVER, why=peek)
    if guide.step != "fold":
        return cue
    rows, columns = guide.shape
    choices = tuple(Choice(label, "fold", name) for name, label in guide.choices.items())
    cue = replace(cue, grid=rows * (columns * (GridPlace("down"),),), choices=choices)
    if (progress := folding.folded and folding.folded.progress) and progress.unsure:
        unsure = "The camera cannot tell which fold that was. Tap it"
        return replace(cue, warnings=(f"{unsure}{', or signal and peek' * progress.one_pile}.",))
    if folding.is_lost and guide.folds == (progress.folds if progress else ()):
        return replace(
            cue, warnings=("The camera has lost the folds. Tap them, or signal and peek.",)
        )
    if folding.has_hand:
        return replace(cue, why="Take your hands away for a moment, so the camera sees the piles.")
    if guide.folds:
        seen = "The camera is following. " if progress and progress.folds == guide.folds else ""
        return replace(cue, why=f"{seen}The top row is the one farthest from the seat.")
    if folding.judged is None:
        return replace(cue, why="The camera has not checked this grid.")
    judgement = folding.judged.judgement
    why = judgement.advice if judgement.cards else f"{judgement.advice} {_SECOND_PICTURE}"
    return replace(cue, headline="Consistent. Now fold", spoken=judgement.advice, why=why)


def _repair(judgement: Judgement) -> Cue:
    marked = judgement.suspects or judgement.to_turn
    grid = tuple(
        tuple(GridPlace(str(slot), (r, c) in marked) for c, slot in enumerate(row))
        for r, row in enumerate(judgement.cards or judgement.grid)
    )
    cue = warning("Do not fold yet", judgement.advice)
    if judgement.to_turn and (judgement.cards or not judgement.suspects):
        cause = f"{say_which(judgement.slips)} " if len(marked) > 1 and judgement.slips else ""
        cue = replace(cue, detail=f"{cause}Turn each marked card over where it lies.")
    elif marked and all(slip.kind is SlipKind.REVERSED for slip in judgement.slips):
        which = "The marked card" if len(marked) == 1 else "One of the marked cards"
        cue = replace(cue, detail=f"{which} may be reversed. {_SECOND_PICTURE}")
    return replace(cue, grid=grid).offering(_MENDED)
