"""The state that the home page is sent."""

from dataclasses import dataclass, field, replace

from cheney.home import cameras
from cheney.home.choices import (
    DEMO,
    NO_CAMERA,
    Choices,
    Offer,
    SharedChoices,
    is_stream,
    load_shared,
    offers,
)
from cheney.home.deck_lesson import LessonState
from cheney.home.drop_report import DropReport
from cheney.home.guides import CheckState, FirstRoundState
from cheney.home.runner import Activity, Runner
from cheney.pipeline.order import describe
from cheney.storage.seating import recall
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.addresses import public_name
from cheney.vision.sources.shots import SourceState


@dataclass(frozen=True, slots=True)
class SystemState:
    """The connected cameras and the stored choices. They are slow to read, and so are polled."""

    devices: list[Offer]
    offers: dict[str, list[Offer]]
    shared: SharedChoices = field(default_factory=SharedChoices)
    seat: str | None = None
    fault: str | None = None

    @classmethod
    def now(cls, camera: str) -> "SystemState":
        found = cls(cameras.devices(), offers())
        try:
            view = recall(cameras.calibration_key(camera))
            return replace(found, shared=load_shared(), seat=describe(view) if view else None)
        except CheneyError as error:
            return replace(found, fault=str(error))


@dataclass(frozen=True, slots=True)
class ChosenCamera:
    """The chosen camera, and the others on offer."""

    name: str
    real: bool
    """Whether there is a camera that looks at real cards."""
    picture: bool
    trouble: str | None
    seat: str | None
    unsaved: str
    """The notice that a stream's address is not remembered."""
    devices: list[Offer]


@dataclass(frozen=True, slots=True)
class HomeState:
    """All that the page shows. It holds no password."""

    choices: Choices
    shared: SharedChoices
    offers: dict[str, list[Offer]]
    camera: ChosenCamera
    phones_let_in: bool
    """Whether the server is open to phones yet. It restarts a moment after that is chosen."""
    activity: Activity | None
    tabs: list[str]
    guide: CheckState | FirstRoundState | LessonState | None
    fault: str | None
    drop: DropReport | None


def home_state(runner: Runner, system: SystemState, drop: DropReport | None) -> HomeState:
    """The state as things stand."""
    plan, live, guide = runner.plan, runner.live, runner.guide
    choices, camera = plan.choices, plan.choices.camera
    return HomeState(
        choices=replace(choices, camera=public_name(camera)) if is_stream(camera) else choices,
        shared=system.shared,
        offers=system.offers,
        camera=ChosenCamera(
            name=cameras.label(camera),
            real=camera not in (DEMO, NO_CAMERA) and bool(camera or system.devices),
            picture=live is not None and live.snapshot.state is SourceState.LIVE,
            trouble=live.snapshot.trouble if live else None,
            seat=system.seat,
            unsaved=_unsaved_notice(choices),
            devices=system.devices,
        ),
        phones_let_in=runner.phones_let_in,
        activity=plan.activity,
        tabs=sorted(plan.tabs),
        guide=guide.state() if guide and runner.is_up_to_date else None,
        fault=runner.fault or system.fault,
        drop=drop,
    )


def _unsaved_notice(choices: Choices) -> str:
    if not choices.unsaved_camera:
        return ""
    if choices.camera:
        return "This address holds a password or a key, so it is not remembered after you quit."
    return (
        f"The address of {choices.unsaved_camera} held a password or a key, so it was not "
        "remembered. Enter it again, or choose another camera."
    )
