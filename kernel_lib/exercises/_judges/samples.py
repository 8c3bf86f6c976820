"""Trial inputs with nothing special about them, to follow those that can be worked by hand.

Neat inputs hide slips: abs passes on a positive matrix, and a clip passes on small numbers.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from kernel_lib._arrays import Array


@dataclass
class Sample:
    """Draws for ``n`` points, of either sign and of about the size ``scale``."""

    n: int
    scale: float
    rng: np.random.Generator

    def numbers(self, *shape: int) -> Array:
        return self.scale * self.rng.normal(size=shape)

    def positive(self, *shape: int) -> Array:
        return self.scale * np.exp(self.rng.normal(size=shape))

    def gram(self, extra: int = 0) -> Array:
        """For n + ``extra`` points: invertible, with negative entries and an uneven diagonal."""
        features = self.numbers(self.n + extra, self.n + extra + 1)
        features *= self.rng.uniform(0.3, 2, (self.n + extra, 1))
        return features @ features.T / self.scale


def samples(case: Callable[[Sample], dict[str, Any]]) -> list[dict[str, Any]]:
    """The same cases every time. The small ones come first, since a reply can print those."""
    rng = np.random.default_rng(0)
    return [case(Sample(n, scale, rng)) for n in (3, 4, 13) for scale in (1, 0.02, 40)]
