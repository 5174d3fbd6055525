"""An attacker who knows the mechanisms, and guesses which band or label a person's value has.

Each band or label is equally likely beforehand. The attacker names the one under which what it saw is likeliest.
"""

import math
import random
from dataclasses import dataclass

import numpy as np

from memveil.engine.dp import Attribute
from memveil.engine.dp.allocation import UNIT, allocate
from memveil.engine.dp.categories import MATCHED, categories
from memveil.engine.dp.labels import label
from memveil.engine.dp.measures import measures
from memveil.engine.dp.mechanisms import Laplace, choose
from memveil.engine.dp.values import Value
from memveil.engine.spans import Span
from memveil.engine.taxonomy import TYPES
from tests.benchmarks.dp_people import FREE_TEXTS

MENTIONS = 10
DRAWS = 1200  # for each measure
PEOPLE = 60
VECTORS = 160

# measure: the words before a value, its form, and the detector's type and finer name
FORMS = {
    "age": ("I am ", "{} years old", "Demographic", ""),
    "USD": ("I earn ", "${}", "Assets_Income", ""),
    "weight": ("I weigh ", "{} kg", "Health_Info", ""),
    "condition": ("I have ", "{}", "Health_Info", ""),
    "occupation": ("I am a ", "{}", "Background", ""),
    "region": ("I live in ", "{}", *MATCHED[Attribute.REGION]),
    "mood": ("I feel ", "{}", *MATCHED[Attribute.MOOD]),
}


@dataclass(frozen=True)
class Attack:
    chance: float
    bound: float
    once: float
    many: float  # through the pipeline
    many_fresh: float  # if each mention drew fresh noise
    free_text: float
    free_text_chance: float
    truthful: dict[str, tuple[int, float]]  # by measure: its bands or labels, and how often the true one comes out


def _classes(name):
    """For each band or label, the values that belong to it."""
    if measure := measures().get(name):
        inside = [measure.edges[0][0] - 1, *measure.edges[0]]
        return [[Value(measure.attribute, name, str(n), str(n), "")] for n in inside]
    terms = categories()[name].terms
    return [[Value(Attribute(name), name, term[0], term[0].lower(), "") for term in each[:4]] for each in terms]


def _price(memory, value):
    return allocate(memory.engine.settings.dp, value.attribute, 0).price / UNIT


def _noise(memory, value, embed):
    mechanism, secret = choose(value, embed)
    return mechanism.noise(mechanism.scale(_price(memory, value))), secret


def _log_likelihoods(memory, values, embed):
    """Of each release, up to a term that all values share. A softmax stands in for permute-and-flip."""
    rows = []
    for value in values:
        mechanism, secret = choose(value, embed)
        scale = mechanism.scale(_price(memory, value))
        if isinstance(mechanism, Laplace):
            return -abs(np.arange(mechanism.outputs()[0]) - secret[0]) / scale
        odds = np.exp(np.array(secret) / scale)
        rows.append(odds / odds.sum())
    return np.log(np.mean(rows, 0))


def _draws(memory, values, count, embed):
    prepared = [_noise(memory, value, embed) for value in values]
    return [noise.draw(secret)[0] for noise, secret in (prepared[n % len(values)] for n in range(count))]


def _through_the_pipeline(memory, scope, classes, likelihoods, rng):
    """How many of one person's attributes the attacker gets from all the mentions, each in a message of its own."""
    truths = {name: rng.randrange(len(classes[name])) for name in FORMS}
    text, spans = "", []
    for name, (before, form, kind, finer) in FORMS.items():
        written = form.format(rng.choice(classes[name][truths[name]]).original)
        for _ in range(MENTIONS):
            start = len(text) + len(before)
            text += f"{before}{written}.\n\n"
            spans.append(Span(start, start + len(written), kind, TYPES[kind], finer=finer))
    messages, right = memory.protect(text, scope, spans=spans).text.split("\n\n"), 0
    for number, (name, (before, *_)) in enumerate(FORMS.items()):
        labels = [f"{before}{label(classes[name][0][0], [n])}." for n in range(len(classes[name]))]
        seen = [labels.index(message) for message in messages[number * MENTIONS :][:MENTIONS]]
        right += likelihoods[name][:, seen].sum(1).argmax() == truths[name]
    return right / len(FORMS)


def _free_text(memory, embed):
    texts = [text for pairs in FREE_TEXTS.values() for text, _ in pairs][:4]
    prepared = [_noise(memory, Value(Attribute.TEXT, "text", text, text, ""), embed) for text in texts]
    truths = [n % len(texts) for n in range(VECTORS)]
    released = np.array([noise.draw(secret) for noise, secret in (prepared[truth] for truth in truths)])
    return float(np.mean((released @ embed(texts).T).argmax(1) == truths)), 1 / len(texts)


def attack(memory, embed, name_of_run):
    rng, classes = random.Random(0), {name: _classes(name) for name in FORMS}
    likelihoods, truthful, once, fresh, bounds = {}, {}, [], [], []
    for name, values in classes.items():
        size = len(values)
        drawn = np.array([_draws(memory, each, DRAWS // size, embed) for each in values])
        likelihoods[name] = table = np.array([_log_likelihoods(memory, each, embed) for each in values])
        truths = np.arange(size)[:, None]
        truthful[name] = size, float(np.mean(drawn == truths))
        once.append(np.mean(table.argmax(0)[drawn] == truths))
        groups = drawn[:, : drawn.shape[1] // MENTIONS * MENTIONS].reshape(size, -1, MENTIONS)
        fresh.append(np.mean(table[:, groups].sum(-1).argmax(0) == truths))
        odds = math.exp(_noise(memory, values[0][0], embed)[0].epsilon)
        bounds.append(odds / (odds + size - 1))
    with memory.engine.vault.transaction(write=True):
        many = [_through_the_pipeline(memory, f"{name_of_run} {n}", classes, likelihoods, rng) for n in range(PEOPLE)]
    chance = [1 / len(values) for values in classes.values()]
    means = (float(np.mean(each)) for each in (chance, bounds, once, many, fresh))
    return Attack(*means, *_free_text(memory, embed), truthful)
