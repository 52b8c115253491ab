"""10,000 simulated students on 40 skills in chains, with the chains stated against without.

    python scripts/dev.py python -m tests.benchmarks prerequisites

Each time is the least processor time of three analyses, each with its groups table written.
"""

import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np

from engine.cli.export import write_out
from engine.model.settings import Settings
from engine.pipeline.analysis import analyse
from engine.qmatrix.prerequisites import add_links
from engine.study.simulation import Design, simulate
from tests.samples import project_of

STUDENTS, ITEMS, SKILLS = 10_000, 160, 40
TOLERANCE = 1.1  # for the noise in timing


def cohort(length, single_share):
    rng = np.random.default_rng(1)
    q = simulate(Design(students=1, items=ITEMS, skills=SKILLS, single_share=single_share), seed=1).q
    has = 0.5 * rng.normal(size=(STUDENTS, 1)) + 0.87 * rng.normal(size=(STUDENTS, SKILLS)) > -0.8
    has = np.logical_and.accumulate(has.reshape(STUDENTS, -1, length), axis=2).reshape(has.shape)
    can_answer = ~has @ q.T.astype(float) == 0
    chance = np.where(can_answer, 1 - rng.uniform(0, 0.3, ITEMS), rng.uniform(0, 0.15, ITEMS))
    return project_of(rng.random(chance.shape) < chance, q), has


def timed(project, has, folder):
    seconds = []
    for _ in range(3):
        start = time.process_time()
        analysis = analyse(project)
        write_out(Path(folder) / "groups.csv", analysis, None)
        seconds.append(time.process_time() - start)
    return min(seconds), (analysis.estimate.basis.profiles != has).mean()


def main():
    ratios = []
    for refine, single_share, length in product((False, True), (1, 0.5), (2, 5, 10)):
        project, has = cohort(length, single_share)
        project, skills = project.edited(settings=Settings(refine=refine)), project.q.skills
        stated = add_links(project, [(skills[k], skills[k - 1]) for k in range(SKILLS) if k % length])
        with tempfile.TemporaryDirectory() as folder:
            (free, free_wrong), (ruled, wrong) = (timed(each, has, folder) for each in (project, stated))
        ratios.append(ruled / free)
        case = f"{'refined' if refine else 'published'}, {single_share:.0%} one-skill, chains of {length}"
        errors = f"wrong calls {free_wrong:.1%} to {wrong:.1%}"
        print(f"{case:42} {free:5.2f} s to {ruled:5.2f} s ({ratios[-1]:.2f}x), {errors}", flush=True)
    return max(ratios) > TOLERANCE


if __name__ == "__main__":
    sys.exit(main())
