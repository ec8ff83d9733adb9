"""What the overlay says about a line of JSON, which holds the answer but not the reasoning."""

from collections.abc import Mapping
from typing import Any

from cheney.render.overlay.captions import Caption, Mark
from cheney.render.overlay.style import BLUE, GOLD, ORANGE
from cheney.tricks.notation import parse_card
from cheney.vision.table import Sighting


def line_marks(line: Mapping[str, Any]) -> list[Mark]:
    """A mark for each face. In a hand, each has its slot or is the one to hide."""
    answer = line["answer"] or {}
    order = answer.get("order") or answer.get("show", [])
    marks = []
    for face in line["cards"]:
        a, b, c, d = ((float(int(x)), float(int(y))) for x, y in face["outline"])
        middle = (a[0] + c[0]) / 2, (a[1] + c[1]) / 2
        seen = Sighting(parse_card(face["card"]), 1, (a, b, c, d), middle)
        if face["card"] in order:
            slot = order.index(face["card"])
            turn = "TURN" if answer["show"][slot] == "down" else ""
            marks.append(Mark(seen, BLUE, str(slot + 1), turn))
        else:
            marks.append(Mark(seen, GOLD, "HIDE", striped=True) if order else Mark(seen))
    return marks


def line_caption(line: Mapping[str, Any]) -> Caption:
    """The answer, or the reason why there is none."""
    match line["answer"]:
        case {"hide": card, "show": row}:
            return Caption(GOLD, f"Hide {card}", f"Show {' '.join(row)}.", sign="✓")
        case {"hidden": card}:
            return Caption(GOLD, f"The hidden card is {card}", "", sign="✓")
        case {"correct": True}:
            return Caption(BLUE, "The row is right", "", sign="✓")
        case {"correct": False, "fix": fix}:
            remedy = f"Lay {' '.join(fix)}." if fix else ""
            return Caption(ORANGE, "The row is wrong", remedy, sign="!")
        case {"turn_over": bool(turn)}:
            headline = "Turn the pile over" if turn else "Spread it as it lies"
            return Caption(GOLD, headline, "", sign="✓")
        case {"consistent": True}:
            return Caption(BLUE, "Consistent", "", sign="✓")
        case {"consistent": False}:
            return Caption(ORANGE, "Not consistent", "", sign="!")
        case _:
            return Caption(ORANGE, "", str(line["reason"]), sign="?")
