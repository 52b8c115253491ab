"""What a fitted gradual model says of students."""

from collections.abc import Sequence

import numpy as np

from engine.common.arrays import Floats, Ints, row_blocks
from engine.common.progress import Progress
from engine.methods.refinement.answers import Answers
from engine.methods.refinement.gradual.posterior import (
    CACHE_CELLS,
    Normal,
    posterior_of,
    response,
    skill_weights,
)
from engine.methods.refinement.logistic import logistic, logit
from engine.model.estimate import Estimate
from engine.model.fitted import GradualModel
from engine.model.scores import Scores

HIGHEST_MARK = 0.995  # nobody is ever expected to earn quite everything
SMALLEST_SPREAD = 0.01


def judge(model: GradualModel, scores: Scores, answers: Answers, progress: Progress) -> Estimate:
    weights, shares = skill_weights(answers.q), answers.points_shares(scores.points)
    # (skills, skills): the mix of strengths that each skill's items draw on.
    mixes = (shares * model.slopes[:, None]).T @ weights
    mixes /= mixes.sum(axis=1, keepdims=True)
    expected, spreads = np.empty((2, len(answers.patterns), len(answers.skills)), np.float32)
    for rows in row_blocks(len(expected), len(weights), CACHE_CELLS):
        progress(rows.start / len(expected), "Weighing each student's answers")
        posterior = posterior_of(model, answers.of(answers.patterns[rows]), weights)
        on_items = response(model, posterior.on_items)
        expected[rows] = share = on_items.share @ shares
        of_student = ((on_items.rise * model.slopes) @ shares) ** 2 * posterior.strengths(mixes).variance
        of_items = (on_items.rise**2 * model.doubt) @ shares**2
        spreads[rows] = np.sqrt(of_student + of_items) / (share * (1 - share)) + SMALLEST_SPREAD
    skills = len(scores.skills)
    return Estimate(
        model,
        expected=answers.for_everyone(expected, skills, np.nan),
        spreads=answers.for_everyone(spreads, skills, np.inf),
    )


def chance_of_reaching(expected: Floats, spreads: Floats, pass_marks: Sequence[float]) -> Floats:
    """The true share is taken to be normal in its log odds, so the chance is 50% or more from the mark up."""
    marks = np.minimum(pass_marks, HIGHEST_MARK).astype(np.float32)
    ahead = np.where(np.isinf(spreads), 0, logit(expected) - logit(marks)) / spreads
    # The normal distribution function, to 0.0002, without the cost of loading SciPy.
    return logistic(ahead * (1.59577 + 0.071355 * ahead * ahead))


def predicted_answers(model: GradualModel, answers: Answers, students: Ints, progress: Progress) -> Floats:
    """(students, items): the share to expect on each item, given the student's other answers."""
    weights, predicted = skill_weights(answers.q), np.empty((len(students), len(answers.q)))
    for rows in row_blocks(*predicted.shape, CACHE_CELLS):
        progress(rows.start / len(students), "Comparing the models")
        mean, variance = posterior_of(model, answers.of(students[rows]), weights).cavity()
        predicted[rows] = response(model, Normal(mean, variance + model.doubt / model.slopes**2)).share
    return predicted
