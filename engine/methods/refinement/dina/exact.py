"""Exact posteriors, by visiting every allowed profile that the test can tell apart."""

import numpy as np

from engine.common.arrays import Bools, Floats
from engine.methods.refinement.dina.ability import SkillCurves
from engine.methods.refinement.dina.posterior import Posterior
from engine.model.prerequisites import NO_PREREQUISITES, Prerequisites

NEGLIGIBLE = -40  # smaller log weights are raised to this, as arithmetic on tiny floats is slow


class Exact:
    """Profiles that meet the same rows are of one kind. Only the prior tells them apart."""

    def __init__(self, distinct_rows: Bools, prerequisites: Prerequisites = NO_PREREQUISITES) -> None:
        bits = 1 << np.arange(distinct_rows.shape[1])
        numbers, masks = np.arange(2 * bits[-1]), distinct_rows @ bits
        # (profiles, skills that need another): it lacks something that the skill needs.
        self.later, self.waiting = (
            np.flatnonzero(prerequisites.needs.any(axis=1)),
            np.zeros((len(numbers), 0)),
        )
        if prerequisites:
            profiles = numbers[:, None] & bits > 0
            waiting = prerequisites.after(~profiles)
            allowed = ~(profiles & waiting).any(axis=1)
            numbers, self.waiting = numbers[allowed], waiting[np.ix_(allowed, self.later)].astype(float)
        useful = np.zeros_like(numbers)
        for mask in masks:
            useful |= mask * (numbers & mask == mask)
        kinds, self.kind_of = np.unique(useful, return_inverse=True)
        self.profiles = (numbers & bits[:, None] > 0).astype(float)  # (skills, profiles)
        self.meets = (kinds[:, None] & masks == masks).astype(np.float32)  # (kinds, rows)
        self.cells = len(kinds)
        self.curves: SkillCurves | None = None

    def weights(self, evidence: Floats, curves: SkillCurves) -> Floats:
        """(students, kinds): the posterior, times a factor for each student."""
        if curves is not self.curves:
            self.set_prior(curves)
        weights = np.insert(evidence, 0, 1, axis=1) @ self.terms
        weights -= weights.max(axis=1, keepdims=True)
        return np.exp(weights.clip(NEGLIGIBLE, 0, out=weights), out=weights)

    def skill_chances(self, evidence: Floats, curves: SkillCurves) -> Floats:
        sums = self.weights(evidence, curves) @ self.features[:, : 1 + len(self.profiles)]
        return sums[:, 1:] / sums[:, :1]

    def posterior(self, evidence: Floats, curves: SkillCurves) -> Posterior:
        weights = self.weights(evidence, curves)
        sums = weights @ self.features
        scale = 1 / sums[:, 0]
        skills, able = np.split(sums[:, 1:] * scale[:, None], [len(self.profiles)], axis=1)
        counts = self.within_kind * (scale @ weights)[self.kind_of]
        ready = np.repeat(counts.sum(axis=1, keepdims=True), len(self.profiles), axis=1)
        ready[:, self.later] -= counts @ self.waiting
        return Posterior(skills, able, ready, counts @ self.profiles.T)

    def set_prior(self, curves: SkillCurves) -> None:
        """The part of the work that every block of students shares."""
        joint = curves.log_odds @ self.profiles + curves.log_chance_of_no_skill[:, None]
        if len(self.later):  # whoever is not ready for a skill is sure to lack it
            joint += np.logaddexp(0, curves.log_odds[:, self.later]) @ self.waiting.T
        joint = np.exp(joint)
        prior = np.bincount(self.kind_of, joint.sum(axis=0))
        self.within_kind = joint / prior[self.kind_of]  # (abilities, profiles)
        has = [np.bincount(self.kind_of, row) for row in self.profiles * self.within_kind.sum(axis=0)]
        self.features = np.column_stack([np.ones_like(prior), *has, self.meets]).astype(np.float32)
        self.terms = np.vstack([np.log(prior), self.meets.T], dtype=np.float32)  # of the log weights
        self.curves = curves
