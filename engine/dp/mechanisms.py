"""The stage that perturbs. All noise comes from opendp, on integers, and costs what opendp says it costs."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from memveil.engine import extras
from memveil.engine.dp.categories import categories
from memveil.engine.dp.embedder import Embed
from memveil.engine.dp.errors import UnavailableError
from memveil.engine.dp.measures import measures
from memveil.engine.dp.values import Output, Value

DELTA = 1e-6  # of each Gaussian release
GRID = 4096  # steps in a score's range, and in a vector's length
_SLACK = 1 + 1e-9  # opendp rounds its answer up


@cache
def opendp() -> Any:
    try:
        import opendp.prelude as library
    except ImportError:
        raise UnavailableError(f"Differential privacy needs the dp extra: {extras.install_command('dp')}") from None
    library.enable_features("contrib")
    return library


def _integers() -> Any:
    return opendp().vector_domain(opendp().atom_domain(T="i64"))


@dataclass(frozen=True)
class Noise:
    """A mechanism at one scale, and the price of one draw."""

    epsilon: float
    delta: float
    draw: Callable[[list[int]], Output]


class Mechanism(ABC):
    """A secret is a list of integers. Any two secrets are neighbours."""

    @abstractmethod
    def scale(self, epsilon: float) -> float:
        """The scale at which a draw costs no more than this."""

    @abstractmethod
    def noise(self, scale: float) -> Noise: ...

    @abstractmethod
    def outputs(self) -> list[int]:
        """How many values each integer of a release can take. Empty if a release is a vector."""


@dataclass(frozen=True)
class Laplace(Mechanism):
    tops: tuple[int, ...]  # each number lies between 0 and its top

    def scale(self, epsilon: float) -> float:
        return sum(self.tops) / epsilon * _SLACK

    def noise(self, scale: float) -> Noise:
        measurement = opendp().m.make_laplace(_integers(), opendp().l1_distance(T="i64"), scale)

        def clamp(numbers: list[int]) -> list[int]:
            return [min(max(number, 0), top) for number, top in zip(numbers, self.tops, strict=True)]

        return Noise(measurement.map(sum(self.tops)), 0, lambda secret: clamp(measurement(clamp(secret))))

    def outputs(self) -> list[int]:
        return [top + 1 for top in self.tops]


@dataclass(frozen=True)
class Selection(Mechanism):
    size: int  # the secret is a score from 0 to GRID for each candidate

    def scale(self, epsilon: float) -> float:
        return 2 * GRID / epsilon * _SLACK  # one score may rise while another falls

    def noise(self, scale: float) -> Noise:
        library = opendp()
        measurement = library.m.make_noisy_max(
            _integers(), library.linf_distance(T="i64"), library.max_divergence(), scale
        )
        return Noise(measurement.map(GRID), 0, lambda secret: [measurement(np.clip(secret, 0, GRID).tolist())])

    def outputs(self) -> list[int]:
        return [self.size]


@dataclass(frozen=True)
class Gaussian(Mechanism):
    """The secret is a vector, which is clipped to length GRID."""

    def scale(self, epsilon: float) -> float:
        return _gaussian_scale(epsilon)

    def noise(self, scale: float) -> Noise:
        library = opendp()
        measurement = library.m.make_gaussian(_integers(), library.l2_distance(T="f64"), scale)
        # Its own map gives zCDP's rho, which is not an epsilon.
        converted = library.c.make_fix_delta(library.c.make_zCDP_to_approxDP(measurement), DELTA)
        epsilon, delta = converted.map(2.0 * GRID)

        def draw(secret: list[int]) -> Output:
            vector = np.array(secret, np.float64)
            clipped = vector / max(1.0, float(np.linalg.norm(vector)) / GRID * _SLACK)
            return list(measurement(clipped.astype(np.int64).tolist()))  # towards 0, so it grows no longer

        return Noise(epsilon, delta, draw)

    def outputs(self) -> list[int]:
        return []


@lru_cache(maxsize=64)
def _gaussian_scale(epsilon: float) -> float:
    low, high = GRID / 100, GRID * 1e5
    while high / low > 1 + 1e-7:
        middle = (low * high) ** 0.5
        low, high = (low, middle) if Gaussian().noise(middle).epsilon <= epsilon else (middle, high)
    return high


def choose(value: Value, embed: Embed) -> tuple[Mechanism, list[int]]:
    """The value's mechanism, which depends on its measure alone, and the secret to give it."""
    if measure := measures().get(value.measure):
        return Laplace(tuple(map(len, measure.edges))), measure.bands(value.exact)
    if category := categories().get(value.measure):
        near = category.similarity(value.exact, embed)
        # Stretched over the whole range, and squared: the noise is paid for either way.
        scores = ((near - near.min()) / max(float(np.ptp(near)), 1e-6)) ** 2
        return Selection(len(scores)), (scores * GRID).round().astype(int).tolist()
    return Gaussian(), (embed([value.exact])[0] * GRID).astype(int).tolist()
