"""Simulated questions on skills that come by degrees."""

from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Bools, Floats
from engine.model.fitted import GradualModel

SLOPES = 0.9, 1.9  # the least and the most
INTERCEPT_SPREAD = 0.7


@dataclass(frozen=True, eq=False)
class GradualItems:
    """An item's log odds are its intercept plus its slope times the mean strength on its skills."""

    intercepts: Floats  # (items,)
    slopes: Floats
    floors: Floats  # the share that guessing earns
    parts: Floats | None = None  # how many are each earned or lost by themselves; else one for each point

    @staticmethod
    def drawn(rng: np.random.Generator, ease: Floats, floors: Floats | float = 0) -> "GradualItems":
        """`ease` is each item's typical log odds for a middling student."""
        intercepts, slopes = rng.normal(ease, INTERCEPT_SPREAD), rng.uniform(*SLOPES, len(ease))
        return GradualItems(intercepts, slopes, np.zeros(len(ease)) + floors)

    @staticmethod
    def fitted(model: GradualModel, items: int) -> "GradualItems":
        """For strengths with a variance of 1. An item that took no part in the fit says nothing."""
        values = np.zeros((4, items))
        slopes = model.slopes * np.sqrt(1 + model.own_variance)
        values[:, model.items] = model.intercepts, slopes, model.floors, model.worth
        return GradualItems(*values)

    def chances(self, strengths: Floats, q: Bools) -> Floats:
        """(students, items): the expected share of each item's points."""
        on_items = strengths @ q.T / np.maximum(q.sum(axis=1), 1)
        return self.floors + (1 - self.floors) / (1 + np.exp(-self.intercepts - self.slopes * on_items))


def true_scores(chances: Floats, q: Bools, points: Floats) -> Floats:
    """(students, skills): the expected share of the points on each skill's items, and 0 if it has none."""
    weights = q * points[:, None]
    on_offer = weights.sum(axis=0)
    return chances @ weights / np.where(on_offer > 0, on_offer, 1)
