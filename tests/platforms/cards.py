"""The deal that every platform is shown, and the answers to it."""

from cheney.demo.scenes import row, scene

SIZE = (960, 540)
HAND = scene(row("9S 7C 3S AH KD"), SIZE)
ROW = scene(row("3S KD 7C AH"), SIZE)
HIDDEN = "9S"
LIVE = ("live", "--seat", "bottom", "--convention", "rank-first")
SAFE_CUE = f'#cue[data-tone="ready"] [data-card="{HIDDEN}"]'
REVEALED = f'[data-scene="reveal"] [data-card="{HIDDEN}"]'
_CARD_FIELD = {"assistant": "hide", "magician": "hidden", "check": "signals"}


def answers(lines):
    """The act and the hidden card of each JSON line that has an answer."""
    given = filter(None, (line.get("answer") for line in list(lines)))
    return [(answer["act"], answer[_CARD_FIELD[answer["act"]]]) for answer in given]
