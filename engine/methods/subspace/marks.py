"""The scores that a test can give on each skill."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Floats, row_blocks
from engine.common.progress import Progress, silent
from engine.model.scores import Scores

FINEST_PART = 10
USUAL_SHARE = 0.8
# Wide enough for a third that was saved as 0.333.
PART_TOLERANCE = 0.005


@dataclass(frozen=True)
class ScoreSteps:
    """Most scores on a skill are multiples of 1 / steps."""

    items: int  # the commonest number of answered items
    parts: int  # most answers are multiples of 1 / parts: 2 with half marks

    @property
    def steps(self) -> int:
        return self.items * self.parts


def usual_marks(scores: Scores, progress: Progress = silent) -> tuple[ScoreSteps, ...]:
    on_parts = answers_on_parts(scores.shares, progress) @ scores.q
    enough = on_parts >= USUAL_SHARE * scores.answered.sum(axis=0)
    enough[-1] = True
    return tuple(
        ScoreSteps(int(np.bincount(answered, minlength=2)[1:].argmax()) + 1, int(fits.argmax()) + 1)
        for answered, fits in zip(scores.answered.T, enough.T, strict=True)
    )


def answers_on_parts(shares: Floats, progress: Progress) -> Floats:
    """(FINEST_PART, items): how many answers are multiples of 1, of 1/2, of 1/3 and so on."""
    students, items = shares.shape
    counts = np.zeros((FINEST_PART, items))
    for rows in row_blocks(students, items):
        progress(rows.start / students, "Finding the possible scores")
        block = shares[rows]
        counts += ((block == 0) | (block == 1)).sum(axis=0)
        partial = (block > 0) & (block < 1)
        if partial.any():
            credit, item = block[partial], np.nonzero(partial)[1]
            for parts in range(1, FINEST_PART + 1):
                fits = np.abs(credit * parts - np.rint(credit * parts)) <= PART_TOLERANCE
                counts[parts - 1] += np.bincount(item[fits], minlength=items)
    return counts


def score_spacing(skills: Iterable[ScoreSteps]) -> Floats:
    """(skills,): the usual gap between one possible score and the next."""
    return np.array([1 / marks.steps for marks in skills])
