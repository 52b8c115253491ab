"""Scores each student on each skill."""

import numpy as np

from engine.common.arrays import Bools, Floats, row_blocks
from engine.common.progress import Progress, silent
from engine.model.scores import Scores


def score(shares: Floats, q: Bools, skills: tuple[str, ...], progress: Progress = silent) -> Scores:
    students, items = shares.shape
    capability = np.full((students, len(skills)), np.nan)
    answered = np.zeros(capability.shape, np.int32)
    weights = q.astype(float)
    for rows in row_blocks(students, items):
        progress(rows.start / students, "Scoring each skill")
        known = ~np.isnan(shares[rows])
        answered[rows] = known @ weights
        earned = np.where(known, shares[rows], 0) @ weights
        np.divide(earned, answered[rows], out=capability[rows], where=answered[rows] > 0)
    return Scores(skills, shares, q, capability, answered, np.any(answered, axis=1))
