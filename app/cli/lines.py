"""The line that `read` and `live` print for a picture or a settled state."""

import argparse

from cheney.cli.output import print_json
from cheney.pipeline import Line
from cheney.vision.sources.inputs import printable


def print_line(options: argparse.Namespace, source: str, line: Line) -> None:
    """Print what was read and what came of it, as `--json` and `--explain` ask."""
    if options.json:
        print_json({"source": source, **line.as_json(options.explain)})
        return
    table, outcome, time = line.table, line.outcome, line.time
    counts = {"face down": table.face_down, "unread": table.unread}
    seen = [" ".join(map(str, table.cards)), *(f"{n} {what}" for what, n in counts.items() if n)]
    where = printable(source) + ("" if time is None else f" at {time:.1f} s")
    verdict = f"No answer. {outcome.reason}" if outcome.reason else outcome.headline
    steps = enumerate(outcome.explanation if options.explain else [], 1)
    heading = f"{where}: {', '.join(filter(None, seen)) or 'no cards'}"
    print(
        heading, verdict, *(f"{number}. {step}" for number, step in steps), sep="\n  ", flush=True
    )
