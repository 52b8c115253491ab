"""Scores each student on each skill, as the gradebook does."""

import numpy as np

from engine.common.arrays import Bools, Floats, row_blocks
from engine.common.progress import Progress, silent
from engine.model.prerequisites import NO_PREREQUISITES, Prerequisites
from engine.model.scores import Scores


def score(
    shares: Floats,
    q: Bools,
    skills: tuple[str, ...],
    progress: Progress = silent,
    points: Floats | None = None,
    prerequisites: Prerequisites = NO_PREREQUISITES,
) -> Scores:
    """Without `points`, every item is worth one."""
    students, items = shares.shape
    points = np.ones(items) if points is None else np.where(points > 0, points, 1.0)
    capability = np.full((students, len(skills)), np.nan)
    answered, offered = np.zeros(capability.shape, np.int32), np.zeros(capability.shape, np.float32)
    weights, ticks = q * points[:, None], q.astype(np.float32)
    for rows in row_blocks(students, items):
        progress(rows.start / students, "Scoring each skill")
        known = ~np.isnan(shares[rows])
        answered[rows] = known @ ticks
        offered[rows] = on_offer = known @ weights
        np.divide(np.fmax(shares[rows], 0) @ weights, on_offer, out=capability[rows], where=on_offer > 0)
    return Scores(
        skills, shares, q, points, capability, answered, offered, np.any(answered, axis=1), prerequisites
    )
