"""How the performer has set the show up."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from cheney.round.deciding import Act
from cheney.round.patter import PATTER, Pace, Patter
from cheney.tricks.errors import CheneyError

LONGEST_LINE = 160
MOST_LINES = 8


@dataclass(frozen=True)
class Staging:
    """The performer's choices, which hold from one show to the next."""

    routine: Act | None = None
    """The routine on which the show opens. None until the performer has been asked."""
    pace: Pace = Pace.STEADY
    table: bool = False
    """The audience's screen shows the row, once it is locked or revealed."""
    lock_first: bool = False
    """The signal locks the row, and a second one reveals."""
    wording: Mapping[Act, Patter] = field(default_factory=dict)
    """The lines that the performer has rewritten."""

    def patter(self, act: Act) -> Patter:
        """The lines of each scene of an act."""
        return {**PATTER[act], **self.wording.get(act, {})}

    def setting(self, name: str, value: object) -> "Staging":
        """The same staging with one choice changed."""
        match name, value:
            case "routine", str(act) if act in tuple(Act):
                return replace(self, routine=Act(act))
            case "pace", str(pace) if pace in tuple(Pace):
                return replace(self, pace=Pace(pace))
            case "table", bool(chosen):
                return replace(self, table=chosen)
            case "lock_first", bool(chosen):
                return replace(self, lock_first=chosen)
        raise CheneyError(f"The show has no such choice of {name[:20]}. Reload the page.")

    def worded(self, act: Act, scene: str, text: str) -> "Staging":
        """The same staging with a scene's lines rewritten. No text brings cheney's own back."""
        lines = tuple(line.strip() for line in text.splitlines() if line.strip())
        if scene not in PATTER[act]:
            raise CheneyError("This routine has no such scene. Reload the page.")
        if len(lines) > MOST_LINES or any(len(line) > LONGEST_LINE for line in lines):
            raise CheneyError(f"Give at most {MOST_LINES} lines of {LONGEST_LINE} characters.")
        scenes = {**self.wording.get(act, {}), scene: lines}
        own = {name: said for name, said in scenes.items() if said not in ((), PATTER[act][name])}
        return replace(self, wording={**self.wording, act: own})
