"""Proportions that are summed photo by photo, and their confidence intervals."""

from dataclasses import dataclass
from math import sqrt

_Z = 1.959964  # 95%, both sides


@dataclass(frozen=True, slots=True)
class Proportion:
    """`part` out of `whole`, with the sums over photos that its confidence interval needs."""

    part: int = 0
    whole: int = 0
    part_squares: int = 0
    products: int = 0
    whole_squares: int = 0

    @classmethod
    def of_one_photo(cls, part: int, whole: int) -> "Proportion":
        """The share of one photo: `part` of its `whole` cards, or 0 or 1 of 1."""
        return cls(int(part), int(whole), part * part, part * whole, whole * whole)

    @classmethod
    def of_photos(cls, part: int, whole: int) -> "Proportion":
        """`part` photos out of `whole`."""
        return cls(part, whole, part, part, whole)

    def __add__(self, other: "Proportion") -> "Proportion":
        return Proportion(
            self.part + other.part,
            self.whole + other.whole,
            self.part_squares + other.part_squares,
            self.products + other.products,
            self.whole_squares + other.whole_squares,
        )

    @property
    def value(self) -> float | None:
        return self.part / self.whole if self.whole else None

    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval, widened by as much as the misses bunch in the same photos.

        One dim photo loses all its cards at once, so cards are not independent trials. Their
        number is replaced by that of the independent trials that would vary as the photos do.
        """
        if (share := self.value) is None:
            return None
        trials = float(self.whole)
        scatter = self.part_squares - 2 * share * self.products + share**2 * self.whole_squares
        if 0 < share < 1 and scatter > 0:
            trials = min(trials, share * (1 - share) * self.whole**2 / scatter)
        middle = share + _Z**2 / (2 * trials)
        reach = _Z * sqrt(share * (1 - share) / trials + _Z**2 / (4 * trials**2))
        scale = 1 + _Z**2 / trials
        return round(max(0, middle - reach) / scale, 4), round((middle + reach) / scale, 4)
