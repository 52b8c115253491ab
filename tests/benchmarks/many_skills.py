"""Empty k-means on many skills, against one brute-force pass over every starting centre.

    python scripts/dev.py python -m tests.benchmarks many_skills

The pass is one single-precision matrix product at 10,000 students x 20 skills, timed on a sample.
"""

import sys
import time

import numpy as np

from engine.common.progress import silent
from engine.methods.centres import distinct_profiles, starting_centres
from engine.methods.empty_kmeans import cluster
from engine.study.simulation import Design, simulate
from tests.samples import scores_of

TARGET = 5
SAMPLE = 500
HEADLINE = Design(students=10_000, items=120, skills=20)
OTHERS = (
    Design(students=10_000, items=60, skills=10),
    Design(students=100_000, items=60, skills=10),
    Design(students=100_000, items=90, skills=15),
    Design(students=2_000, items=240, skills=40),
    Design(students=100_000, items=240, skills=40),
    Design(students=200, items=240, skills=40, blanks=0.8),
    Design(students=2_000, items=600, skills=200, single_share=1, blanks=0.9),
    Design(students=1_000, items=60, skills=20, single_share=0),
    Design(students=1_000, items=120, skills=40, single_share=0),
)


def simulated_scores(design):
    simulated = simulate(design, seed=1)
    return scores_of(simulated.shares, simulated.q)


def brute_force_pass(scores):
    centres = starting_centres(distinct_profiles(scores.q), scores.q).astype(np.float32)
    lengths = (centres**2).sum(axis=1)
    start = time.perf_counter()
    for block in np.array_split(-2 * scores.capability[:SAMPLE].astype(np.float32), 16):
        (block @ centres.T + lengths).argmin(axis=1)
    return (time.perf_counter() - start) * len(scores.capability) / SAMPLE


def report(design, one_pass):
    scores = simulated_scores(design)
    start = time.perf_counter()
    notes = cluster(scores, silent).notes
    seconds = time.perf_counter() - start
    size = f"{design.students:,} x {design.items} items x {design.skills} skills"
    kind = f"{design.single_share:.0%} one-skill, {design.blanks:.0%} blank"
    print(f"{size:36} {kind:28} {seconds:6.2f} s  {seconds / one_pass:.3f} of the pass", *notes, flush=True)
    return seconds


def main():
    one_pass = brute_force_pass(simulated_scores(HEADLINE))
    lead = one_pass / report(HEADLINE, one_pass)
    for design in OTHERS:
        report(design, one_pass)
    print(f"The whole method is {lead:.0f} times as quick as the pass; the target is {TARGET}.")
    return lead < TARGET


if __name__ == "__main__":
    sys.exit(main())
