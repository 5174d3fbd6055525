"""What masking costs a memory system: is a question's source retrieved, and can its answer be read after restoring?"""

import argparse
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks.wrappers.people import DEVELOPMENT, HELD_OUT, crowded, memprivacy, model_written
from tests.benchmarks.wrappers.trial import TOP, Condition, prepare, run

TARGET = 2  # points below no protection
STORED = 50  # messages of each MemPrivacy user: they are long, and embedding them is most of the work
LEVELS = {"PL2,PL3,PL4": "PL2–4", "PL3,PL4": "PL3–4"}
ALL = next(iter(LEVELS))
PLAIN = Condition("no protection")
CONDITIONS = [
    PLAIN,
    Condition("placeholders", ALL, "type_specific"),
    Condition("placeholders, finer names", ALL, "type_specific", finer_names=True),
    Condition("placeholders, no reordering", ALL, "type_specific", reorder=False),
    Condition("generic", ALL, "generic"),
    Condition("complete", ALL, "complete"),
    Condition("***", ALL, "generic"),
    Condition("placeholders", "PL3,PL4", "type_specific"),
]


def hits(outcomes, *groups, top=TOP):
    chosen = [outcome for outcome in outcomes if outcome.groups.issuperset(groups)]
    return np.array([100.0 * (outcome.rank is not None and outcome.rank <= top) for outcome in chosen])


def resampled(scores):
    """Means over questions drawn with replacement. Differences are paired, as both sides answer the same questions."""
    return np.random.default_rng(0).choice(scores, (10_000, len(scores))).mean(1)


def change(results, condition, group):
    """Points gained over no protection, and the ends of the 95% interval."""
    difference = hits(results[condition], group) - hits(results[PLAIN], group)
    return difference.mean(), *np.percentile(resampled(difference), [2.5, 97.5])


def table(results):
    def mean(*groups, top=TOP):
        return lambda condition: f"{hits(results[condition], *groups, top=top).mean():.1f}"

    def against_plain(group):
        return lambda c: "" if c == PLAIN else "{:+.1f} ({:+.1f} to {:+.1f})".format(*change(results, c, group))

    columns = {
        "Masking": lambda condition: f"`{condition.name}`" if condition.name == "***" else condition.name,
        "Levels": lambda condition: LEVELS.get(condition.levels, ""),
        f"Held out {len(hits(results[PLAIN], HELD_OUT))}": mean(HELD_OUT),
        "Change (95% interval)": against_plain(HELD_OUT),
        "Private": mean(HELD_OUT, "private"),
        "Other": mean(HELD_OUT, "public"),
        "First result": mean(HELD_OUT, top=1),
    }
    if count := len(hits(results[PLAIN], DEVELOPMENT)):
        columns[f"Development {count}: change"] = against_plain(DEVELOPMENT)
    if count := len(hits(results[PLAIN], "memprivacy")):
        columns |= {f"MemPrivacy {count}": mean("memprivacy"), "MemPrivacy: change": against_plain("memprivacy")}
    rows = [list(columns), ["---"] * len(columns), *([cell(c) for cell in columns.values()] for c in results)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def plot(results, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 4.6), layout="constrained")
    left, right = figure.subplots(1, 2)
    palette = ["#333333", "#0072b2", "#56b4e9", "#cc79a7", "#009e73", "#e69f00", "#d55e00"]
    colours = dict(zip(dict.fromkeys(condition.name for condition in results), palette, strict=False))
    masked = [condition for condition in results if condition != PLAIN]
    for row, condition in enumerate(masked):
        middle, low, high = change(results, condition, HELD_OUT)
        left.errorbar(middle, row, xerr=[[middle - low], [high - middle]], fmt="o", color=colours[condition.name])
    left.set_yticks(range(len(masked)), [f"{condition.name}, {LEVELS[condition.levels]}" for condition in masked])
    left.invert_yaxis()
    left.axvline(0, color="#333333", linewidth=0.8)
    left.set(title="Against no protection", xlabel="Change in points, with 95% interval")
    shares = np.linspace(0, 1, 21)
    for condition in results:
        if condition.levels in ("", ALL):
            private, public = (hits(results[condition], HELD_OUT, group) for group in ("private", "public"))
            mixed = np.outer(resampled(private), shares) + np.outer(resampled(public)[::-1], 1 - shares)
            line = shares * private.mean() + (1 - shares) * public.mean()
            style = {"linestyle": "--", "zorder": 3} if condition == PLAIN else {}
            right.plot(100 * shares, line, color=colours[condition.name], label=condition.name, **style)
            band = np.percentile(mixed, [2.5, 97.5], axis=0)
            right.fill_between(100 * shares, *band, color=colours[condition.name], alpha=0.12, linewidth=0)
    right.set(title="PL2–4 masked", xlabel="Questions about a private value (%)", xlim=(0, 100), ylim=(0, 101))
    right.set_ylabel(f"Answer readable in the top {TOP} (%)")
    right.legend(loc="lower left", fontsize="small", frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memprivacy", nargs="?", type=Path, help="MemPrivacy-Bench users, as JSON lines")
    parser.add_argument("--plot", type=Path, default=Path(__file__).parents[3] / "docs/images/memory-utility.png")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 4), help="conditions to run at once")
    parser.add_argument("--default", action="store_true", help="only the default options and no protection; no plot")
    parser.add_argument("--whole", action="store_true", help=f"store all of a MemPrivacy user's messages, not {STORED}")
    parser.add_argument("--crowded", action="store_true", help="put all messages of a language in one memory; no plot")
    parser.add_argument("--development", action="store_true", help="add the people whom the search was developed on")
    options = parser.parse_args()
    size = None if options.whole else STORED
    people = crowded(model_written()) if options.crowded else model_written()
    if not options.development:
        asked = (replace(each, questions=tuple(q for q in each.questions if HELD_OUT in q.groups)) for each in people)
        people = [person for person in asked if person.questions]
    people += memprivacy(options.memprivacy, size) if options.memprivacy else []
    trial, conditions = partial(run, people=people), CONDITIONS[:2] if options.default else CONDITIONS
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
        list(pool.map(prepare, people))
        results = {}
        for condition, outcomes in zip(conditions, pool.map(trial, conditions), strict=True):
            results[condition] = outcomes
            print(table(results).splitlines()[-1], file=sys.stderr)
    if not options.crowded and not options.default:
        plot(results, options.plot)
    print(table(results))
    typed = change(results, CONDITIONS[1], HELD_OUT)[0]
    print(f"\nTyped placeholders at PL2–4, held out: {typed:+.1f} points (target: no worse than -{TARGET})")


if __name__ == "__main__":
    main()
