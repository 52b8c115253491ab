"""What to expect of a student before seeing their answers: one general ability links the skills."""

from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Floats
from engine.methods.refinement.logistic import logistic, logit

# Ability is standard normal, on a grid.
ABILITIES = np.linspace(-2.7, 2.7, 7)
LOG_WEIGHTS = -(ABILITIES**2) / 2 - np.log(np.exp(-(ABILITIES**2) / 2).sum())

# Weak normal priors, so that one class is enough.
USUAL_SLOPE, USUAL_SLOPE_SD = 1.2, 1.0
SLOPE_SD = 0.4  # of one skill's slope about the mean of them all
INTERCEPT_SD = 1.4


@dataclass(frozen=True, eq=False)
class SkillCurves:
    """The log odds of having a skill are its intercept plus its slope times the student's ability.

    That is for a student who has all that the skill needs first. Any other lacks it.
    """

    intercepts: Floats  # (skills,)
    slopes: Floats  # (skills,)

    @property
    def log_odds(self) -> Floats:
        """(abilities, skills)"""
        return self.intercepts + ABILITIES[:, None] * self.slopes

    @property
    def log_chance_of_no_skill(self) -> Floats:
        """(abilities,): jointly with the ability. Any other profile adds its skills' log odds to this."""
        return LOG_WEIGHTS - np.logaddexp(0, self.log_odds).sum(axis=1)


def normalised(log_weights: Floats, axis: int) -> Floats:
    weights = np.exp(log_weights - log_weights.max(axis=axis, keepdims=True))
    return weights / weights.sum(axis=axis, keepdims=True)


def starting_curves(mastery: Floats) -> SkillCurves:
    return SkillCurves(logit(mastery), np.full(len(mastery), USUAL_SLOPE))


def newton_step(curves: SkillCurves, students: Floats, masters: Floats) -> SkillCurves:
    """One Newton step, from the expected `students` who are ready and `masters`, by ability and skill."""
    chance = logistic(curves.log_odds)
    surplus = masters - students * chance
    variance = students * chance * (1 - chance)
    doubt = (SLOPE_SD / USUAL_SLOPE_SD) ** 2
    mean_slope = (curves.slopes.sum() + doubt * USUAL_SLOPE) / (len(curves.slopes) + doubt)

    terms = np.stack([np.ones_like(ABILITIES), ABILITIES])
    precision = np.array([INTERCEPT_SD, SLOPE_SD]) ** -2
    gradient = (terms @ surplus).T - precision * np.column_stack(
        [curves.intercepts, curves.slopes - mean_slope]
    )
    curvature = np.einsum("ag,bg,gk->kab", terms, terms, variance) + np.diag(precision)
    step = np.linalg.solve(curvature, gradient[..., None])[..., 0]
    step /= np.maximum(1, np.abs(step).max(axis=1, keepdims=True))
    return SkillCurves(curves.intercepts + step[:, 0], curves.slopes + step[:, 1])
