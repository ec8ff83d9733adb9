"""Timing a picture from pixels to answer."""

import time

from cheney.pipeline.lines import report
from cheney.round import Round
from cheney.vision.recogniser import Recogniser
from cheney.vision.table import Frame, View


def step_times(recogniser: Recogniser, frame: Frame, view: View) -> dict[str, float]:
    """Milliseconds for each step of one reading, and for the whole as `picture`."""
    before = recogniser.seconds.copy()
    started = time.perf_counter()
    table = recogniser.see(frame, view)
    seen = time.perf_counter()
    report(Round().seeing(table).outcome)
    ended = time.perf_counter()
    steps = {step: spent - before[step] for step, spent in recogniser.seconds.items()}
    steps |= {"act": ended - seen, "picture": ended - started}
    return {step: 1000 * seconds for step, seconds in steps.items()}
