"""Where each student stands, for telling who is like whom."""

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.model.grouping import Grouping
from engine.model.settings import TeachingPlan

# Where each Level lies between "not yet" and "mastered", for methods that give no probabilities.
LEVEL_POINTS = np.array([0, 0.5, 1, 0.5, 0.5])


def planned_skills(grouping: Grouping, plan: TeachingPlan) -> Ints:
    return np.array([k for k, skill in enumerate(grouping.skills) if not plan.skills or skill in plan.skills])


def skill_points(grouping: Grouping, skills: Ints) -> Floats:
    if grouping.probabilities is None:
        return LEVEL_POINTS[grouping.levels[:, skills]]
    # Rounded, because sums taken in another order of rows differ in their last digits.
    return grouping.probabilities[:, skills].astype(float).round(3)
