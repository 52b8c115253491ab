"""Where each student stands, for telling who is like whom."""

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.model.grouping import Grouping
from engine.model.settings import TeachingPlan

# Where each Level lies between "not yet" and "mastered", for methods that give no probabilities.
LEVEL_POINTS = np.array([0, 0.5, 1, 0.5, 0.5])
SHARE_WEIGHT = 0.5


def planned_skills(grouping: Grouping, plan: TeachingPlan) -> Ints:
    return np.array([k for k, skill in enumerate(grouping.skills) if not plan.skills or skill in plan.skills])


def skill_points(grouping: Grouping, skills: Ints) -> Floats:
    """Where everyone needs everything the chances and levels are all alike, and the shares decide."""
    sure = LEVEL_POINTS[grouping.levels] if grouping.probabilities is None else grouping.probabilities
    shares = grouping.scores.capability if grouping.estimates is None else grouping.estimates
    points = sure[:, skills] + SHARE_WEIGHT * np.nan_to_num(shares[:, skills], nan=0.5)
    # Rounded, because sums taken in another order of rows differ in their last digits.
    return points.astype(float).round(3)
