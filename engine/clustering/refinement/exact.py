"""Exact posteriors, by visiting every profile that the test can tell apart."""

import numpy as np

from engine.arrays import Bools, Floats
from engine.clustering.refinement.ability import LOG_WEIGHTS, SkillCurves
from engine.clustering.refinement.posterior import CERTAIN, Posterior

MOST_SKILLS = 16


class Exact:
    """Profiles that meet the same demands are of one kind, named after the one with the fewest skills."""

    def __init__(self, demands: Bools) -> None:
        bits = 1 << np.arange(demands.shape[1])
        numbers, masks = np.arange(2 * bits[-1]), demands @ bits
        useful = np.zeros_like(numbers)
        for mask in masks:
            useful[numbers & mask == mask] |= mask
        self.kinds, self.kind_of = np.unique(useful, return_inverse=True)
        self.profiles = (numbers[:, None] & bits > 0).astype(np.float32)
        self.meets = (self.kinds[:, None] & masks == masks).astype(np.float32)
        self.cells = len(self.kinds)
        self.curves: SkillCurves | None = None

    def posterior(self, evidence: Floats, curves: SkillCurves) -> Posterior:
        weights = self.log_weights(evidence, curves)
        weights -= weights.max(axis=1, keepdims=True)
        np.exp(np.maximum(weights, -CERTAIN, out=weights), out=weights)
        sums = weights @ self.features
        scale = 1 / sums[:, :1]
        skills, able = np.split(sums[:, 1:] * scale, [self.profiles.shape[1]], axis=1)
        counts = self.within_kind * (scale[:, 0] @ weights)[self.kind_of]
        return Posterior(skills, able, counts.sum(axis=1), counts @ self.profiles)

    def most_likely(self, evidence: Floats, curves: SkillCurves, skills: Floats) -> Bools:
        return self.profiles[self.kinds[self.log_weights(evidence, curves).argmax(axis=1)]] > 0

    def log_weights(self, evidence: Floats, curves: SkillCurves) -> Floats:
        """(students, kinds): the log posterior, up to a constant for each student."""
        if curves is not self.curves:
            self.set_prior(curves)
        weights = evidence @ self.meets.T
        weights += self.log_prior
        return weights

    def set_prior(self, curves: SkillCurves) -> None:
        log_odds = curves.log_odds
        with_no_skill = LOG_WEIGHTS - np.logaddexp(0, log_odds).sum(axis=1)
        joint = np.exp(log_odds @ self.profiles.T + with_no_skill[:, None])
        prior = np.bincount(self.kind_of, joint.sum(axis=0))
        self.within_kind = joint / prior[self.kind_of]  # (abilities, profiles)
        share = self.within_kind.sum(axis=0)
        has = [np.bincount(self.kind_of, share * skill) for skill in self.profiles.T]
        self.features = np.column_stack([np.ones_like(prior), *has, self.meets]).astype(np.float32)
        self.log_prior = np.log(prior).astype(np.float32)
        self.curves = curves
