"""Fits the DINA model by EM."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints, row_blocks
from engine.clustering.partition import label_rows
from engine.clustering.refinement import exact
from engine.clustering.refinement.ability import SkillCurves, improve_curves, logistic, starting_curves
from engine.clustering.refinement.items import Items, estimate_items, split_credit, starting_items, tally
from engine.clustering.refinement.posterior import Inference
from engine.clustering.refinement.propagation import Propagation
from engine.progress import Progress

MOST_ROUNDS = 200
SETTLED = 1e-3
STEP = "Learning how each item behaves"
FORCE = None
LOG = []


class Test:
    """A Q-matrix in which every item has a skill and every skill an item."""

    def __init__(self, q: Bools) -> None:
        self.q = q
        self.demand_of = label_rows(q)
        self.order = np.argsort(self.demand_of, kind="stable")
        self.starts = np.flatnonzero(np.diff(self.demand_of[self.order], prepend=-1))
        self.demands = q[self.order[self.starts]]

    def by_demand(self, evidence: Floats) -> Floats:
        return np.add.reduceat(evidence[:, self.order], self.starts, axis=1)


@dataclass(frozen=True, eq=False)
class Model:
    test: Test
    inference: Inference
    items: Items
    curves: SkillCurves

    def evidence(self, right: Floats, wrong: Floats) -> Floats:
        return self.test.by_demand(self.items.evidence(right, wrong))

    def blocks(self, students: int) -> Iterator[slice]:
        return row_blocks(students, max(self.inference.cells, len(self.test.q)))


def fit(shares: Floats, q: Bools, mastery: Floats, progress: Progress) -> Model:
    test = Test(q)
    inference = (
        exact.Exact(test.demands)
        if (FORCE or ("e" if q.shape[1] <= 10 else "p")) == "e"
        else Propagation(test.demands)
    )
    model = Model(test, inference, starting_items(len(q)), starting_curves(mastery))
    right, wrong = split_credit(shares)
    for done in range(MOST_ROUNDS):
        before, model = model, improve(model, right, wrong, lambda *_: progress(done / (done + 10), STEP))
        if change(before, model) < SETTLED:
            break
    LOG.append(done)
    return model


def improve(model: Model, right: Floats, wrong: Floats, progress: Progress) -> Model:
    tallies = students = masters = 0
    for rows in model.blocks(len(right)):
        progress(0, STEP)
        posterior = model.inference.posterior(model.evidence(right[rows], wrong[rows]), model.curves)
        tallies += tally(right[rows], wrong[rows], posterior.able[:, model.test.demand_of])
        students += posterior.students_by_ability
        masters += posterior.masters_by_ability
    return Model(
        model.test,
        model.inference,
        estimate_items(tallies, model.test.q),
        improve_curves(model.curves, students, masters),
    )


def change(before: Model, after: Model) -> float:
    return max(
        np.abs(before.items.slip - after.items.slip).max(),
        np.abs(before.items.guess - after.items.guess).max(),
        np.abs(logistic(before.curves.log_odds) - logistic(after.curves.log_odds)).max(),
    )
