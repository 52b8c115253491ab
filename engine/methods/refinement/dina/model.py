"""The DINA model of one test, and what it says about a student's answers."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.common.arrays import NOBODY, Bools, Floats, label_rows, row_blocks
from engine.methods.centres import distinct_profiles
from engine.methods.refinement.dina.ability import SkillCurves, normalised
from engine.methods.refinement.dina.exact import Exact
from engine.methods.refinement.dina.items import Items
from engine.methods.refinement.dina.posterior import Inference
from engine.methods.refinement.dina.propagation import Propagation
from engine.model.fitted import DinaModel
from engine.model.levels import NEAR_THE_LINE
from engine.model.prerequisites import NO_PREREQUISITES, Prerequisites

# Up to here exact posteriors cost little more than propagation.
MOST_EXACT_SKILLS, MOST_EXACT_KINDS = 16, 4096
SMALLEST_GAIN = 1e-3


class QIndex:
    """A Q-matrix in which every item has a skill and every skill an item, arranged for computing."""

    def __init__(self, q: Bools, prerequisites: Prerequisites = NO_PREREQUISITES) -> None:
        self.q, self.prerequisites = q, prerequisites
        q = q & ~prerequisites.before(q)  # whoever has a skill has all that it needs
        self.row_of = label_rows(q)
        self.order = np.argsort(self.row_of, kind="stable")
        self.starts = np.flatnonzero(np.diff(self.row_of[self.order], prepend=-1))
        self.distinct_rows = q[self.order[self.starts]]
        self.inference = choose_inference(self.distinct_rows, prerequisites)

    def blocks(self, students: int) -> Iterator[slice]:
        return row_blocks(students, max(self.inference.cells, 4 * len(self.q)))


def choose_inference(distinct_rows: Bools, prerequisites: Prerequisites) -> Inference:
    if (
        distinct_rows.shape[1] <= MOST_EXACT_SKILLS
        and len(distinct_profiles(prerequisites.completed(distinct_rows))) <= MOST_EXACT_KINDS
    ):
        return Exact(distinct_rows, prerequisites)
    return Propagation(distinct_rows, prerequisites)


@dataclass(frozen=True, eq=False)
class Dina:
    q_index: QIndex
    items: Items
    curves: SkillCurves

    @staticmethod
    def of(model: DinaModel, q: Bools) -> "Dina":
        items = Items(model.slip, model.guess, model.worth)
        return Dina(QIndex(q, model.prerequisites), items, SkillCurves(model.intercepts, model.slopes))

    def evidence(self, right: Floats, wrong: Floats) -> Floats:
        """(students, rows): the log likelihood ratio for having all of the row's skills."""
        by_item = self.items.evidence(right, wrong)
        return np.add.reduceat(by_item[:, self.q_index.order], self.q_index.starts, axis=1)

    def most_likely(self, evidence: Floats, probabilities: Floats) -> Bools:
        """(students, skills): the most likely profile among those that keep every clear call.

        It starts from each skill's likelier side, and makes the best single change while one gains.
        Under prerequisites the likelier sides stand: no skill is likelier than one that it needs.
        """
        distinct_rows = self.q_index.distinct_rows.astype(np.float32)
        profiles = probabilities > 0.5
        doubtful = (probabilities >= NEAR_THE_LINE[0]) & (probabilities <= NEAR_THE_LINE[1])
        prerequisites = self.q_index.prerequisites
        rows = NOBODY if prerequisites else np.flatnonzero(doubtful.any(axis=1))
        while len(rows):
            gains = np.where(doubtful[rows], self.gains(profiles[rows], evidence[rows], distinct_rows), 0)
            gaining = gains.max(axis=1) > SMALLEST_GAIN
            rows = rows[gaining]
            profiles[rows, gains[gaining].argmax(axis=1)] ^= True
        # As in empty k-means, a doubtful skill that helps to answer no item is not credited.
        useful = (~profiles @ distinct_rows.T == 0) @ distinct_rows > 0
        return prerequisites.completed(profiles & (useful | ~doubtful))

    def gains(self, profiles: Bools, evidence: Floats, distinct_rows: Floats) -> Floats:
        """(students, skills): the rise in log posterior from changing that one skill."""
        lacking = ~profiles @ distinct_rows.T
        log_odds = self.curves.log_odds
        ability = normalised(profiles @ log_odds.T + self.curves.log_chance_of_no_skill, axis=1)
        evidence = evidence.astype(float)  # rounding must not make a change and its reverse both gain
        by_adding = np.log(ability @ np.exp(log_odds)) + (evidence * (lacking == 1)) @ distinct_rows
        by_dropping = np.log(ability @ np.exp(-log_odds)) - (evidence * (lacking == 0)) @ distinct_rows
        return np.where(profiles, by_dropping, by_adding)
