"""Posteriors at any number of skills, by belief propagation between ability, skills and demands.

Arrays here have the students on their last axis, so that picking out skills copies whole rows.
"""

import numpy as np

from engine.arrays import Bools, Floats
from engine.clustering.refinement.ability import ABILITIES, LOG_WEIGHTS, SkillCurves, logistic
from engine.clustering.refinement.posterior import CERTAIN, Posterior

MOST_ROUNDS = 30
SETTLED = 0.01
TINY = np.float32(1e-30)
DAMP = 0.7


class Propagation:
    def __init__(self, demands: Bools) -> None:
        self.demands = demands.astype(np.float32)
        sizes = demands.sum(axis=1)
        self.single = np.flatnonzero(sizes == 1)
        self.single_skills = demands[self.single].argmax(axis=1)
        self.batches = []
        for size in sorted(set(sizes.tolist()) - {1}):
            chosen = np.flatnonzero(sizes == size)
            members = np.nonzero(demands[chosen])[1].reshape(-1, size).T
            gather = np.eye(demands.shape[1], dtype=np.float32)[:, members.ravel()]
            self.batches.append((chosen, members, gather))
        self.cells = 4 * (int(sizes.sum()) + len(ABILITIES) * demands.shape[1])

    def posterior(self, evidence: Floats, curves: SkillCurves) -> Posterior:
        evidence = bounded(np.ascontiguousarray(evidence.T))
        ratios = np.exp(evidence)
        students = evidence.shape[1]
        prior = logistic(curves.log_odds).astype(np.float32)[..., None]
        from_items = np.zeros((self.demands.shape[1], students), np.float32)
        from_items[self.single_skills] = evidence[self.single]
        messages = [np.zeros((*members.shape, students), np.float32) for _, members, _ in self.batches]
        able = np.empty_like(evidence)
        skills = 0
        for n in range(MOST_ROUNDS):
            ratio = np.exp(bounded(from_items))
            likelihood = prior * ratio + (1 - prior)
            ability = np.log(likelihood).sum(axis=1) + LOG_WEIGHTS[:, None].astype(np.float32)
            ability = np.exp(np.maximum(ability - ability.max(axis=0), -CERTAIN))
            ability /= ability.sum(axis=0)
            weights = ability[:, None] / likelihood
            has, lacks = (
                np.einsum("gk,gkn->kn", prior[..., 0], weights),
                np.einsum("gk,gkn->kn", 1 - prior[..., 0], weights),
            )
            from_ability = np.log((has + TINY) / (lacks + TINY))
            before, skills = skills, has * ratio
            if n and np.abs(skills - before).max(axis=0).mean() < SETTLED:
                break
            for (chosen, members, gather), message in zip(self.batches, messages, strict=True):
                each = logistic(bounded((from_items + from_ability)[members] - message))
                every = each.prod(axis=0)
                others = np.minimum(every / each, 1)
                change = np.log(others * ratios[chosen] + (1 - others)) - message
                if n:
                    change *= DAMP
                message += change
                from_items += gather @ change.reshape(-1, students)
                met = every * ratios[chosen]
                able[chosen] = met / (met + (1 - every))
        self.rounds = n
        able[self.single] = skills[self.single_skills]
        masters = prior[..., 0] * np.einsum("gkn,kn->gk", weights, ratio)
        return Posterior(skills.T, able.T, ability.sum(axis=1), masters)

    def most_likely(self, evidence: Floats, curves: SkillCurves, skills: Floats) -> Bools:
        return skills >= 0.5


def bounded(log_odds: Floats) -> Floats:
    return np.clip(log_odds, -CERTAIN, CERTAIN)
