"""The separate skills of the five-card trick."""

from enum import StrEnum


class Skill(StrEnum):
    """One thing to practise, in the order in which a beginner meets them."""

    PAIR = "pair"
    KING = "king"
    LMH = "LMH"
    LHM = "LHM"
    MLH = "MLH"
    MHL = "MHL"
    HLM = "HLM"
    HML = "HML"
    TIES = "ties"

    @property
    def label(self) -> str:
        """The skill in words, to follow "Practise"."""
        return _LABELS.get(self) or f"the pattern {spell(self)}"


_LABELS = {
    Skill.PAIR: "finding the pair",
    Skill.KING: "counting round the king",
    Skill.TIES: "ties in rank",
}
_HEIGHTS = {"L": "low", "M": "middle", "H": "high"}

PATTERNS = tuple(skill for skill in Skill if skill not in _LABELS)


def spell(pattern: str) -> str:
    """`HLM` as "high, low, middle"."""
    return ", ".join(_HEIGHTS[letter] for letter in pattern)
