"""What the functions that read frames give."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cheney.round import Outcome
    from cheney.vision.table import Frame, Table, View


class FrameResult(dict[str, Any]):
    """The object that `cheney read --json` prints, as a dictionary."""

    frame: "Frame | None" = None
    """The frame that was read, if it came in a run of frames. None while the picture is lost."""
    _drawing: "tuple[Table, Outcome, View]"
