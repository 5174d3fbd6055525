"""Each mechanism's ε is measured from its output.

The neighbours are seeded. opendp takes no seed, so each bound is wide enough to be wrong once in 10⁹ runs.
"""

import math
import random
import subprocess
import sys
from collections import Counter
from statistics import NormalDist

import numpy as np
import pytest

from memveil.engine import extras
from memveil.engine.dp import Attribute
from memveil.engine.dp.categories import categories
from memveil.engine.dp.mechanisms import DELTA, GRID, Gaussian, Laplace, Selection, choose
from memveil.engine.dp.values import Value

EPSILON, DRAWS, SURPRISE = 2, 4000, math.log(1e11)
_GRID_OF_CHANCES = np.linspace(1e-6, 1 - 1e-6, 20_000)


def chance_between(count):
    """Chernoff's bounds on the chance of what was seen `count` times."""
    seen, p = min(max(count / DRAWS, 1e-12), 1 - 1e-12), _GRID_OF_CHANCES
    plausible = p[DRAWS * (seen * np.log(seen / p) + (1 - seen) * np.log((1 - seen) / (1 - p))) < SURPRISE]
    return plausible[0], plausible[-1]


def least_epsilon(noise, secrets):
    """The ε that the counts prove, over every output and every pair of secrets."""
    counts = [Counter(tuple(noise.draw(secret)) for _ in range(DRAWS)) for secret in secrets]
    bounds = [[chance_between(count[output]) for count in counts] for output in set().union(*counts)]
    return max(math.log(max(low for low, _ in row) / min(high for _, high in row)) for row in bounds)


def least_gaussian_epsilon(noise):
    """Events as rare as δ cannot be counted. So bound σ, and take the exact ε of a Gaussian that wide."""
    direction = np.random.default_rng(0).standard_normal(384)
    far_too_long = direction / np.linalg.norm(direction) * 50 * GRID
    draws = np.array([[noise.draw((sign * far_too_long).astype(int).tolist()) for _ in range(20)] for sign in (1, -1)])
    freedom = draws.size - 2 * 384
    sigma = math.sqrt(draws.var(1).mean() * 20 / 19 / (1 - 2 * math.sqrt(SURPRISE / freedom)))
    along = draws @ (direction / np.linalg.norm(direction))
    assert along[0].mean() - along[1].mean() < 2 * GRID + 7 * sigma * math.sqrt(2 / 20), "not clipped"
    shift, cdf = 2 * GRID / sigma, NormalDist().cdf
    return next(
        e
        for e in np.arange(0, 20, 0.01)
        if cdf(shift / 2 - e / shift) - math.exp(e) * cdf(-shift / 2 - e / shift) <= DELTA
    )


def scores(seed):
    return [random.Random(seed + n).randint(0, GRID) for n in range(7)]


CASES = {
    "laplace": (Laplace((5,)), lambda noise: least_epsilon(noise, [[-40], [random.Random(0).randint(1, 4)], [900]])),
    "two numbers": (Laplace((3, 3)), lambda noise: least_epsilon(noise, [[0, 0], [3, 3]])),
    "selection": (Selection(7), lambda n: least_epsilon(n, [[9 * GRID] + [0] * 6, [-GRID] + [GRID] * 6, scores(0)])),
    "gaussian": (Gaussian(), least_gaussian_epsilon),
}


@pytest.mark.parametrize("name", CASES)
def test_the_measured_epsilon_is_within_the_charge(name):
    mechanism, measure = CASES[name]
    noise = mechanism.noise(mechanism.scale(EPSILON))
    assert EPSILON * 0.999 < noise.epsilon <= EPSILON
    assert EPSILON / 4 < measure(noise) <= noise.epsilon


@pytest.mark.parametrize("name", CASES)
def test_the_same_measurement_fails_when_the_noise_is_halved(name):
    mechanism, measure = CASES[name]
    assert measure(mechanism.noise(mechanism.scale(EPSILON) / 2)) > EPSILON


def test_the_gaussian_is_charged_epsilon_and_not_rho():
    noise = Gaussian().noise(10 * GRID)  # ρ = 0.02
    assert noise.epsilon > 0.8
    assert noise.delta == DELTA


@pytest.mark.parametrize("exact", ["asthma", "fabry disease", "qwxz"])
def test_every_label_can_come_from_any_value(exact, embed):
    mechanism, secret = choose(Value(Attribute.CONDITION, "condition", exact, exact, "Health_Info"), embed)
    noise = mechanism.noise(mechanism.scale(1))
    assert {noise.draw(secret)[0] for _ in range(500)} == set(range(len(categories()["condition"].terms)))


@pytest.mark.parametrize(
    ("measure", "exact", "nearest"),
    [
        ("condition", "chronic lung infection", "breathing or allergy trouble"),
        ("condition", "心肌梗塞", "heart or circulation trouble"),
        ("occupation", "web developer", "technical worker"),
        ("region", "shanghai", "southern China"),
    ],
)
def test_a_near_label_scores_highest(measure, exact, nearest, embed):
    _, secret = choose(Value(Attribute(measure), measure, exact, exact, ""), embed)
    assert categories()[measure].labels["en"][np.argmax(secret)] == nearest


def test_opendp_loads_only_when_needed_and_its_absence_names_the_fix():
    program = """if True:
        import sys
        from memveil.engine import PrivacyStore
        from memveil.engine.dp import PrivateMemory
        memory = PrivateMemory(PrivacyStore())
        memory.budget()
        assert "opendp" not in sys.modules
        sys.modules["opendp"] = None
        memory.protect("hello", spans=[])
    """
    last = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr.splitlines()[-1]
    assert last.endswith(f"needs the dp extra: {extras.install_command('dp')}")
