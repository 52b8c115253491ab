"""The DINA model of one test, and what it says about a student's answers."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Bools, Floats, label_rows, row_blocks
from engine.methods.centres import distinct_profiles
from engine.methods.refinement.ability import SkillCurves, normalised
from engine.methods.refinement.exact import Exact
from engine.methods.refinement.items import Items
from engine.methods.refinement.posterior import Inference
from engine.methods.refinement.propagation import Propagation
from engine.model.levels import NEAR_THE_LINE

# Up to here exact posteriors cost little more than propagation.
MOST_EXACT_SKILLS, MOST_EXACT_KINDS = 16, 4096
SMALLEST_GAIN = 1e-3


class Structure:
    """A Q-matrix in which every item has a skill and every skill an item, arranged for computing."""

    def __init__(self, q: Bools) -> None:
        self.q = q
        self.demand_of = label_rows(q)
        self.order = np.argsort(self.demand_of, kind="stable")
        self.starts = np.flatnonzero(np.diff(self.demand_of[self.order], prepend=-1))
        self.demands = q[self.order[self.starts]]
        self.inference = choose_inference(self.demands)

    def blocks(self, students: int) -> Iterator[slice]:
        return row_blocks(students, max(self.inference.cells, 4 * len(self.q)))


def choose_inference(demands: Bools) -> Inference:
    if demands.shape[1] <= MOST_EXACT_SKILLS and len(distinct_profiles(demands)) <= MOST_EXACT_KINDS:
        return Exact(demands)
    return Propagation(demands)


@dataclass(frozen=True, eq=False)
class Model:
    structure: Structure
    items: Items
    curves: SkillCurves

    def evidence(self, right: Floats, wrong: Floats) -> Floats:
        """(students, demands): the log likelihood ratio for having all of the demand's skills."""
        by_item = self.items.evidence(right, wrong)
        return np.add.reduceat(by_item[:, self.structure.order], self.structure.starts, axis=1)

    def most_likely(self, evidence: Floats, probabilities: Floats) -> Bools:
        """(students, skills): the most likely profile among those that keep every clear call.

        It starts from each skill's likelier side, and makes the best single change while one gains.
        """
        demands = self.structure.demands.astype(np.float32)
        profiles = probabilities > 0.5
        doubtful = (probabilities >= NEAR_THE_LINE[0]) & (probabilities <= NEAR_THE_LINE[1])
        rows = np.flatnonzero(doubtful.any(axis=1))
        while len(rows):
            gains = np.where(doubtful[rows], self.gains(profiles[rows], evidence[rows], demands), 0)
            gaining = gains.max(axis=1) > SMALLEST_GAIN
            rows = rows[gaining]
            profiles[rows, gains[gaining].argmax(axis=1)] ^= True
        # As in empty k-means, a doubtful skill that helps to answer no item is not credited.
        useful = (~profiles @ demands.T == 0) @ demands > 0
        return profiles & (useful | ~doubtful)

    def gains(self, profiles: Bools, evidence: Floats, demands: Floats) -> Floats:
        """(students, skills): the rise in log posterior from changing that one skill."""
        lacking = ~profiles @ demands.T
        log_odds = self.curves.log_odds
        ability = normalised(profiles @ log_odds.T + self.curves.log_chance_of_no_skill, axis=1)
        evidence = evidence.astype(float)  # rounding must not make a change and its reverse both gain
        by_adding = np.log(ability @ np.exp(log_odds)) + (evidence * (lacking == 1)) @ demands
        by_dropping = np.log(ability @ np.exp(-log_odds)) - (evidence * (lacking == 0)) @ demands
        return np.where(profiles, by_dropping, by_adding)
