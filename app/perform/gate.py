"""All that the audience's page and the overlay for OBS are told. They receive nothing else."""

from dataclasses import asdict, dataclass
from enum import StrEnum, auto

from cheney.perform.presentation import Presentation
from cheney.round import Act, Round
from cheney.round.folding_show import board, prediction
from cheney.tricks.results import Json


class AudienceScene(StrEnum):
    """What the audience's screen shows."""

    WAITING = auto()
    BLIND = auto()
    LOCKED = auto()
    STALLING = auto()
    AGAIN = auto()
    REVEAL = auto()
    EXPLAINING = auto()


@dataclass(frozen=True, slots=True)
class AudienceView:
    """The state of the audience's page."""

    scene: AudienceScene
    aloud: bool
    lines: tuple[str, ...] | None = None
    table: str | None = None
    """The row's photograph, as a data URI."""
    cards: tuple[str, ...] | None = None
    title: str | None = None
    beats: tuple[str, ...] | None = None
    """The lines that build up to the cards. Each lasts `seconds`."""
    seconds: float | None = None
    slide: Json | None = None
    board: Json | None = None
    """The folding trick's sixteen backs, where the folds have taken them."""
    prediction: str | None = None

    def as_json(self) -> Json:
        """The fields that this scene has."""
        return {name: value for name, value in asdict(self).items() if value is not None}


def audience_view(round: Round, presentation: Presentation) -> AudienceView:
    """The scene.

    Until the reveal it follows only the performer's presses and the covering of the lens, never
    the cards. The exceptions are the spectator's own folds, and one that is asked for: the picture
    of a row that the performer has locked.
    """
    round = presentation.timing.revealed or round
    staging, aloud, photo = presentation.staging, presentation.aloud, presentation.photo
    held, table = round.revealed or round.locked, None
    if staging.table and photo and held and held.reading and held.reading.row == photo.row:
        table = photo.uri
    if not (revealed := round.revealed):
        scene, folding = _scene(round, presentation.blind), round.folding
        patter = staging.patter(Act.FOLDING if folding else round.act)
        lines = patter.get(scene, patter[AudienceScene.WAITING])
        return AudienceView(
            scene, aloud, lines, table, board=board(folding.guide) if folding else None
        )
    if round.slide:
        return AudienceView(AudienceScene.EXPLAINING, aloud, slide=revealed.slides[round.slide - 1])
    return AudienceView(
        AudienceScene.REVEAL,
        aloud,
        table=table,
        cards=tuple(map(str, revealed.cards)),
        title=revealed.title,
        beats=staging.pace.beats(revealed.cards),
        seconds=staging.pace.seconds,
        prediction=prediction(revealed.folding.guide) if revealed.folding else None,
    )


def _scene(round: Round, blind: bool) -> AudienceScene:
    scenes = {
        AudienceScene.LOCKED: round.locked,
        AudienceScene.STALLING: round.stalling,
        AudienceScene.AGAIN: round.missed,
        AudienceScene.BLIND: blind,
    }
    return next((scene for scene, holds in scenes.items() if holds), AudienceScene.WAITING)
