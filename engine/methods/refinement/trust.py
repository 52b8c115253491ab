"""How far refined calls can be trusted, and how each item behaves."""

import numpy as np

from engine.common.arrays import Bools, Floats, row_blocks
from engine.model.estimate import Fit
from engine.model.fitted import DinaModel, FittedModel
from engine.model.scores import Scores

# A skill that misses either of these has too few items to be judged.
FEWEST_ANSWERS_TO_JUDGE, LEAST_OFTEN_RIGHT = 3, 0.8


def fit_of(model: FittedModel | None, scores: Scores, probabilities: Floats, mastered: Bools) -> Fit:
    shown = scores.answered > 0
    students = shown.sum(axis=0)
    # Whole numbers, so that not even the rounding depends on the order of the rows.
    millionths = np.zeros(len(students), np.int64)
    for rows in row_blocks(*shown.shape):
        sureness = np.where(mastered[rows], probabilities[rows], 1 - probabilities[rows])
        millionths += (np.where(shown[rows], sureness, 0) * 1e6).astype(np.int32).sum(axis=0, dtype=np.int64)
    right = millionths / np.where(students > 0, students * 1e6, np.nan)
    mostly_thin = 2 * (scores.answered >= FEWEST_ANSWERS_TO_JUDGE).sum(axis=0) <= students
    if isinstance(model, DinaModel):
        slip, guess = np.full((2, len(scores.q)), np.nan)
        slip[model.items], guess[model.items] = model.slip, model.guess
    else:
        slip, guess = observed_rates(scores, mastered)
    return Fit(slip, guess, right, mostly_thin | (right < LEAST_OFTEN_RIGHT))


def observed_rates(scores: Scores, mastered: Bools) -> Floats:
    """(2, items): the share lost by students who mastered all its skills, and earned by the others."""
    needs, sums = scores.q.astype(np.float32), np.zeros((4, len(scores.q)))
    for rows in row_blocks(*scores.shares.shape):
        shares, able = scores.shares[rows], ~mastered[rows] @ needs.T == 0
        known, earned = ~np.isnan(shares), np.fmax(shares, 0)
        sums += [part.sum(axis=0) for part in (known & able, earned * able, known, earned)]
    able_answers, able_earned, answers, all_earned = sums
    # Half an answer of each kind keeps a rate defined where one side has no student.
    rates = [
        1 - (able_earned + 0.5) / (able_answers + 1),
        (all_earned - able_earned + 0.5) / (answers - able_answers + 1),
    ]
    return np.where((answers > 0) & scores.q.any(axis=1), rates, np.nan)
