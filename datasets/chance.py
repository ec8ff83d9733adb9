"""The random choices that every part of the generator makes."""

import colorsys
import math
import random
from typing import Any

import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
Colour = tuple[int, ...]


class Chance(random.Random):
    """A seeded source of numbers, coin tosses and colours."""

    def odds(self, probability: float) -> bool:
        """True with this probability."""
        return self.random() < probability

    def scale(self, low: float, high: float) -> float:
        """A number that is as likely to double as to halve within its range."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def colour(
        self,
        hue: tuple[float, float] = (0, 1),
        saturation: tuple[float, float] = (0, 1),
        value: tuple[float, float] = (0.05, 1),
    ) -> Colour:
        """A blue-green-red colour from these ranges."""
        red, green, blue = colorsys.hsv_to_rgb(
            self.uniform(*hue) % 1, self.uniform(*saturation), self.uniform(*value)
        )
        return int(blue * 255), int(green * 255), int(red * 255)

    def array(self, *shape: int) -> Image:
        """Normal noise."""
        return np.random.default_rng(self.getrandbits(32)).standard_normal(shape, np.float32)
