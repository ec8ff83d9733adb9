"""The cues around the reveal: the lock, the outs, the second try and the camera's return."""

from dataclasses import replace

from cheney.round.cue import Choice, Cue, Tone
from cheney.round.deal import has_row, is_clear, laid
from cheney.round.engine import Round
from cheney.round.events import Intake, Out, TableSettled
from cheney.round.position import Phase
from cheney.round.revelation import Revelation

_OUTS = {Out.BEST: "Reveal {} anyway", Out.OTHER_END: "From the other end: {}"}


def revealed_cue(round: Round, revealed: Revelation) -> Cue:
    """What the audience sees now, and what may follow it."""
    if round.slide:
        title = str(revealed.slides[round.slide - 1]["title"])
        count = f"Slide {round.slide} of {len(revealed.slides)}"
        return Cue(Tone.WAIT, title, count, choices=(Choice("Stop explaining", "explain"),))
    if round.folding:
        cue = Cue(Tone.WAIT, "Revealed", revealed.title)
        return cue.offering(Choice("Explain this grid", "explain")) if revealed.slides else cue
    cue = Cue(Tone.WAIT, "Revealed", revealed.title, card=str(revealed.cards[0]))
    cue = cue.offering(Choice("Wrong card: try again", "again"))
    return cue.offering(Choice("Explain this hand", "explain")) if revealed.slides else cue


def locked_cue(round: Round, ready: Cue) -> Cue:
    """The cue of a row that is held. Laying its cards another way does not change it."""
    cue = replace(
        ready, spoken=f"Locked. {ready.headline}", why="Gather the cards, or cover the lens."
    )
    table, reading = round.cards.deal.table, round.position.reading
    in_view = is_clear(table) and table.row and has_row(table, round.trick)
    if reading and in_view and laid(table, round.trick) != reading.row:
        changed = "The row has changed. To read it anew, unlock it."
        return replace(cue, warnings=(changed,), spoken=f"{cue.spoken}. {changed}", why="")
    return cue


def with_outs(round: Round, cue: Cue) -> Cue:
    """The cue with a button for each out that is open."""
    if not round.stuck:
        return cue
    readings = [
        Choice(_OUTS[out].format(one.cards[0]), out, str(one.cards[0]))
        for out, one in round.outs.items()
    ]
    return replace(cue, outs=(*readings, Choice("I name the card…", "name")))


def with_the_camera(round: Round, cue: Cue) -> Cue:
    """The cue with a word on a camera that has come back."""
    if not isinstance(round.camera, TableSettled) and round.camera.trouble:
        return cue
    if round.standing_in:
        back = replace(cue, why="The camera is back. It takes over at the next round.")
        return back.offering(Choice("Use the camera now", "intake", Intake.TABLE))
    if round.resumed and round.position.phase in (Phase.WAITING, Phase.SPENT, Phase.HAND):
        return replace(cue, why="Back on the camera.")
    return cue
