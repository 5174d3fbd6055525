"""Sweep ε: what an attacker learns from private memory, and how well it is searched.

It prints the tables of docs/differential-privacy.md, and draws docs/images/dp-evaluation.png.
The people are seeded. The noise is not, for opendp takes no seed.
"""

import argparse
import hashlib
import os
import shelve
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import platformdirs
from matplotlib.figure import Figure

from memveil.engine.dp import Attribute, PrivateMemory, Stages
from memveil.engine.dp.embedder import DIMENSIONS, REVISION, Embedder
from memveil.engine.dp.marks import Marks
from memveil.engine.dp.mechanisms import GRID, Gaussian
from memveil.engine.engine import Engine
from memveil.engine.settings.dp import DpSettings
from tests.benchmarks import dp_attack
from tests.benchmarks.dp_people import people

ROOT = Path(__file__).parents[2]
DEFAULT = DpSettings().total_epsilon
TOTALS = [1, DEFAULT, 8, 24, 80]
MOST_LOSS = 0.10


def cached_embedder(cache):
    embedder, held = Embedder(), {}

    def embed(texts):
        if missing := [text for text in texts if text not in held and f"{REVISION} {text}" not in cache]:
            cache.update(zip((f"{REVISION} {text}" for text in missing), embedder(missing), strict=True))
        held.update({text: cache[f"{REVISION} {text}"] for text in texts if text not in held})
        return np.array([held[text] for text in texts], np.float32).reshape(-1, DIMENSIONS)

    return embed


def cached_detector(cache, engine):
    """Detects message by message. Any change to the tagger, the rules or their code starts the cache afresh."""
    version = hashlib.sha256()
    for pattern in ("resources/tagger/*.*", "resources/rules/*.*", "engine/detect/**/*.py"):
        for path in sorted(ROOT.glob(pattern)):
            version.update(path.read_bytes())

    def detect(text):
        spans, start = [], 0
        for message in text.split("\n\n"):
            if (key := f"{version.hexdigest()} {message}") not in cache:
                cache[key] = engine.find(message)
            spans += [span.at(span.start + start, span.end + start) for span in cache[key]]
            start += len(message) + 2
        return spans

    return detect


def scores(ranking, relevant):
    """Recall@1, Recall@5 and average precision."""
    ranks = [rank for rank, each in enumerate(ranking, 1) if each in relevant]
    recalls = [sum(rank <= k for rank in ranks) / min(len(relevant), k) for k in (1, 5)]
    return [*recalls, sum(found / rank for found, rank in enumerate(ranks, 1)) / len(relevant)]


def questions(person):
    """Each with the messages that answer it, and the fact that it is about."""
    for fact in person.facts:
        same_kind = [other.message for other in person.facts if other.kind == fact.kind]
        if fact.message == same_kind[0]:
            yield fact.questions[0], same_kind, None
        yield fact.questions[1], [fact.message], fact


def unprotected(population, embed):
    results = defaultdict(list)
    for person in population:
        texts = [*person.messages, person.free_text[0]]
        asked = [("all", question, answers) for question, answers, _ in questions(person)]
        for group, question, answers in [*asked, ("free text", person.free_text[1], texts[-1:])]:
            order = np.argsort(-embed(texts) @ embed([question])[0])
            results[group].append(scores([texts[row] for row in order], answers))
    return {group: np.mean(rows, 0) for group, rows in results.items()}


def fate(fact, stored):
    if fact.value.lower() in stored.lower() and "≈" not in stored:
        return "missed"
    return "released" if "≈" in stored else "placeholder"


def protected(population, memory, name_of_run):
    results, fates = defaultdict(list), Counter()
    for number, person in enumerate(population):
        scope = f"{name_of_run} person {number}"
        key = Marks(memory.engine.vault, scope).key
        with memory.engine.vault.transaction(write=True):
            memory.remember(person.free_text[0], scope, free_text=True)
            stored = {each.id: each.text for each in memory.remember("\n\n".join(person.messages), scope).memories}
            fates.update(fate(fact, stored[key(fact.message)]) for fact in person.facts)
            asked = [*questions(person), (person.free_text[1], person.free_text[:1], "free text")]
            for question, answers, fact in asked:
                ranking = [hit.memory.id for hit in memory.search(question, scope, limit=50)]
                row = scores(ranking, [key(answer) for answer in answers])
                results["free text" if fact == "free text" else "all"].append(row)
                if fact not in (None, "free text"):
                    results[fate(fact, stored[key(fact.message)])].append(row)
    means = {group: np.mean(rows, 0) for group, rows in results.items()}
    return means, {name: fates[name] / fates.total() for name in ("released", "placeholder", "missed")}


def table(heading, rows):
    lines = [heading, ["---"] * len(heading), *rows]
    print("".join(f"| {' | '.join(map(str, line))} |\n" for line in lines))


def percent(*shares):
    return [f"{100 * share:.0f}%" for share in shares]


def report(baseline, runs):
    name = {total: f"{total:g}" + " (default)" * (total == DEFAULT) for total in runs}
    many = f"{dp_attack.MENTIONS} mentions"
    table(
        ["Total ε", "ε of a value", "Chance", "Bound", "One mention", many, f"{many}, fresh noise", "Free text"],
        [
            [name[t], f"{t / len(Attribute):g}", *percent(a.chance, a.bound, a.once, a.many, a.many_fresh, a.free_text)]
            for t, (a, _, _) in runs.items()
        ],
    )
    table(
        ["Total ε", "Recall@1", "Recall@5", "MAP", "Free text, Recall@5", "Released", "Placeholder", "Missed"],
        [
            [title, *(f"{x:.3f}" for x in (*found["all"], found["free text"][1])), *fates]
            for title, found, fates in [
                ("unprotected", baseline, ["", "", ""]),
                *((name[t], found, percent(*fates.values())) for t, (_, found, fates) in runs.items()),
            ]
        ],
    )
    shown = [DEFAULT, 8, 24]
    table(
        ["Value", "Bands or labels", "Chance", *(f"True at ε = {total / len(Attribute):g}" for total in shown)],
        [
            [measure, size, *percent(1 / size, *(runs[total][0].truthful[measure][1] for total in shown))]
            for measure, (size, _) in runs[DEFAULT][0].truthful.items()
        ],
    )
    found, sigma = runs[DEFAULT][1], Gaussian().scale(DEFAULT / len(Attribute)) / GRID
    loss = 1 - found["all"][1] / baseline["all"][1]
    print(f"At the defaults, Recall@5 for numbers and categories changes by {-loss:+.1%} (target: {-MOST_LOSS:.0%}).")
    for group in ("released", "placeholder"):
        print(f"Questions that name a value whose fate was {group}: Recall@5 = {found[group][1]:.3f}.")
    print(f"Free text: σ = {sigma:.1f} in each dimension, {sigma * DIMENSIONS**0.5:.0f} times the vector's length.")
    return loss


def plot(baseline, runs, path):
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    attacks, many = [attack for attack, _, _ in runs.values()], f"{dp_attack.MENTIONS} mentions"
    for field, title, style in [
        ("bound", "theoretical bound", "k--"),
        ("many_fresh", f"{many}, if each drew fresh noise", "C3^:"),
        ("many", f"{many}, replayed", "C1s-"),
        ("once", "one mention", "C0o-"),
        ("chance", "chance", "k:"),
    ]:
        left.plot(TOTALS, [getattr(attack, field) for attack in attacks], style, label=title)
    for group, column, title, colour in [
        ("all", 1, "Recall@5", "C0"),
        ("all", 2, "MAP", "C2"),
        ("free text", 1, "free text, Recall@5", "C4"),
    ]:
        right.plot(TOTALS, [found[group][column] for _, found, _ in runs.values()], f"{colour}o-", label=title)
        right.axhline(baseline[group][column], color=colour, linestyle="--", linewidth=1)
    right.plot(TOTALS, [fates["placeholder"] for _, _, fates in runs.values()], "C7x:", label="share of placeholders")
    for axes, title in (left, "Attacker's accuracy"), (right, "Search (dashed: unprotected)"):
        axes.set(xscale="log", ylim=(-0.03, 1.03), title=title, xlabel=f"total ε (default {DEFAULT:g})")
        axes.set_xticks(TOTALS, [f"{total:g}" for total in TOTALS])
        axes.minorticks_off()
        axes.axvline(DEFAULT, color="0.85", zorder=0)
        axes.legend(fontsize=8)
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=30)
    parser.add_argument("--plot", type=Path, default=ROOT / "docs" / "images" / "dp-evaluation.png")
    options = parser.parse_args()
    if hasattr(os, "nice"):
        os.nice(5)
    cache_folder = platformdirs.user_cache_path("memveil-tests", False, ensure_exists=True)
    with tempfile.TemporaryDirectory() as home, shelve.open(cache_folder / "dp-evaluation") as cache:
        os.environ["MEMVEIL_HOME"] = home
        engine, embed, population = Engine(), cached_embedder(cache), list(people(options.people))
        engine.open("evaluation")
        memory, runs = PrivateMemory(engine, Stages(detect=cached_detector(cache, engine), embed=embed)), {}
        for total in TOTALS:
            engine.settings_file.update({"dp.total_epsilon": total})
            runs[total] = dp_attack.attack(memory, embed, total), *protected(population, memory, total)
        baseline = unprotected(population, embed)
        assert not memory.audit()
        engine.vault.close()
    loss = report(baseline, runs)
    plot(baseline, runs, options.plot)
    raise SystemExit(int(loss > MOST_LOSS))


if __name__ == "__main__":
    main()
