"""Refinement on simulated students: its errors, its honesty and its Q-matrix suggestions.

    python scripts/dev.py python -m tests.benchmarks accuracy

It prints the tables of docs/refinement.md. The seeds are fixed.
"""

from dataclasses import replace
from itertools import product
from statistics import NormalDist

import numpy as np

from engine.common.progress import silent
from engine.methods.refinement.suggestions import suggest
from engine.model.levels import Level
from engine.model.settings import Settings
from engine.study.simulation import Design, simulate
from tests.samples import grouping_of, scores_of

MULTIPLE_CHOICE = Design(
    20, 24, 6, slip=np.resize([0.1, 0.2, 0.3], 24), guess=np.resize([0.2, 0.3, 0.5, 0.25, 0.4], 24)
)
# What is special about each design, the design, and the number of draws.
CASES = (
    ("", Design(20, 24, 4), 100),
    ("", Design(250, 30, 3), 20),
    ("", Design(1000, 40, 7), 5),
    ("", Design(1000, 60, 10), 5),
    ("60% blank", Design(344, 135, 13, blanks=0.6), 10),
    ("86% blank", Design(1000, 174, 9, blanks=0.86), 5),
    ("", Design(1000, 240, 40), 1),
    ("NIDA answers", Design(1000, 40, 7, model="nida"), 10),
    ("guesses of 20% to 50%", MULTIPLE_CHOICE, 100),
    ("guesses of 20% to 50%", replace(MULTIPLE_CHOICE, students=250), 20),
)
SUGGESTION_CASES = ((Design(28, 30, 5), 40), (Design(150, 30, 5), 40), (Design(1000, 40, 7), 10))
MOST_SKILLS_FOR_THE_LIMIT = 13


def best_possible(made, correlation):
    """The most probable profiles under the true DINA parameters, which no method beats on average."""
    profiles = np.array(list(product([False, True], repeat=made.q.shape[1])))
    abilities = [NormalDist().inv_cdf(share) for share in np.arange(0.005, 1, 0.01)]
    has = np.array([NormalDist().cdf(a * np.sqrt(correlation / (1 - correlation))) for a in abilities])
    held, lacked = profiles.sum(axis=1, keepdims=True), (~profiles).sum(axis=1, keepdims=True)
    prior = (has**held * (1 - has) ** lacked).mean(axis=1)
    right = np.where(~profiles @ made.q.T, made.guess, 1 - made.slip).T
    fit = (made.shares == 1) @ np.log(right) + (made.shares == 0) @ np.log(1 - right)
    return profiles[(fit + np.log(prior)).argmax(axis=1)]


def one_draw(design, seed):
    made = simulate(design, seed)
    scores = scores_of(made.shares, made.q)
    published = grouping_of(scores, Settings(refine=False))
    refined = grouping_of(scores)
    before, after = ((result.calls == Level.MASTERED) == made.profiles for result in (published, refined))
    limit = np.nan
    if design.model == "dina" and design.skills <= MOST_SKILLS_FOR_THE_LIMIT:
        limit = (best_possible(made, design.skills_correlation) != made.profiles).any(axis=1).mean()
    wrong = (1 - right.all(axis=1).mean() for right in (before, after))
    return *wrong, limit, refined.fit.expected_right.mean(), after[scores.answered > 0].mean()


def size_of(design):
    return f"{design.students:,} x {design.items} x {design.skills}"


def measure():
    """Rows of: case; profiles wrong before, after and at the limit; calls right, as expected and really."""
    for remark, design, draws in CASES:
        means = np.mean([one_draw(design, seed) for seed in range(draws)], axis=0)
        yield ", ".join(filter(None, [size_of(design), remark])), *means


def measure_suggestions():
    """Rows of: case, tags made wrong (one in every tenth item), tags mended, and other suggestions."""
    for design, draws in SUGGESTION_CASES:
        planted = mended = others = 0
        for seed in range(draws):
            made, rng = simulate(design, seed), np.random.default_rng(seed)
            q = made.q.copy()
            for item in rng.choice(len(q), len(q) // 10, replace=False):
                extra, missing = (rng.choice(np.flatnonzero(q[item] == ticked)) for ticked in (False, True))
                mistakes = [[extra], [extra, missing], [missing]][: 2 + (q[item].sum() > 1)]
                q[item, mistakes[rng.integers(len(mistakes))]] ^= True
            found = suggest(scores_of(made.shares, q), silent)
            hits = sum(each.skills == tuple(np.flatnonzero(made.q[each.item])) for each in found)
            planted, mended, others = planted + len(q) // 10, mended + hits, others + len(found) - hits
        yield size_of(design), planted, mended, others


def main():
    print("| Students x items x skills | Empty k-means | Refined | Limit | Expected right | Really right |")
    print("|---" * 6 + "|")
    for case, *shares in measure():
        print("|", " | ".join([case, *("" if np.isnan(share) else f"{share:.1%}" for share in shares)]), "|")
    print("\n| Students x items x skills | Wrong tags | Mended | False alarms |")
    print("|---" * 4 + "|")
    for row in measure_suggestions():
        print("|", " | ".join(map(str, row)), "|")


if __name__ == "__main__":
    main()
