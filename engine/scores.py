"""Capability scores: what every method starts from."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.arrays import Bools, Floats, Ints, row_blocks
from engine.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Scores:
    """An item may need no skill, a skill may have no item, and a student may have no answer."""

    skills: tuple[str, ...]
    shares: Floats  # (students, items), NaN where unknown
    q: Bools  # (items, skills)
    capability: Floats  # (students, skills): the mean share on the skill's known items, NaN with none
    answered: Ints  # (students, skills): how many items that mean rests on
    tested: Bools  # (students,): has evidence on some skill
    # Work that a method can reuse on these same scores, under a key of its own.
    memo: dict[str, Any] = field(default_factory=dict, repr=False)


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
