"""The scores that a test can give on each skill."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Floats, row_blocks
from engine.common.progress import Progress, portion, silent
from engine.methods.centres import whole_units
from engine.model.scores import Scores

FINEST_PART = 10
USUAL_SHARE = 0.8
# Wide enough for a third that was saved as 0.333.
PART_TOLERANCE = 0.005


@dataclass(frozen=True)
class ScoreSteps:
    """Most scores on a skill are multiples of 1 / steps."""

    items: int  # the commonest number of units on offer; where all items are worth the same, each is one unit
    parts: int  # most answers are multiples of 1 / parts of a unit: 2 with half marks
    unit: float = 1  # in points: the most that goes into the points of each of the skill's items

    @property
    def steps(self) -> int:
        return self.items * self.parts

    @property
    def points(self) -> float:
        return self.items * self.unit


def usual_marks(scores: Scores, progress: Progress = silent) -> tuple[ScoreSteps, ...]:
    on_parts: dict[float, Floats] = {}  # by unit, which most skills share
    found = []
    for skill, items in enumerate(scores.q.T):
        points, offered = scores.points[items], scores.offered[:, skill]
        unit = float(points[0] / whole_units(points)[0]) if items.any() else 1.0
        if unit not in on_parts:
            step = portion(progress, skill / len(scores.skills), (skill + 1) / len(scores.skills))
            on_parts[unit] = answers_on_parts(scores.shares, scores.points / unit, step)
        enough = on_parts[unit] @ items >= USUAL_SHARE * scores.answered[:, skill].sum()
        enough[-1] = True
        totals, students = np.unique(offered[offered > 0], return_counts=True)
        units = round(float(totals[students.argmax()]) / unit) if len(totals) else 1
        found.append(ScoreSteps(units, int(enough.argmax()) + 1, unit))
    return tuple(found)


def answers_on_parts(shares: Floats, units: Floats, progress: Progress) -> Floats:
    """(FINEST_PART, items): how many answers are multiples of 1 unit, of 1/2, of 1/3 and so on."""
    students, items = shares.shape
    counts = np.zeros((FINEST_PART, items))
    for rows in row_blocks(students, items):
        progress(rows.start / students, "Finding the possible scores")
        block = shares[rows]
        counts += ((block == 0) | (block == 1)).sum(axis=0)
        partial = (block > 0) & (block < 1)
        if partial.any():
            credit, item = block[partial], np.nonzero(partial)[1]
            credit = credit * units[item]
            for parts in range(1, FINEST_PART + 1):
                fits = np.abs(credit * parts - np.rint(credit * parts)) <= PART_TOLERANCE * units[item]
                counts[parts - 1] += np.bincount(item[fits], minlength=items)
    return counts


def score_spacing(skills: Iterable[ScoreSteps]) -> Floats:
    """(skills,): the usual gap between one possible score and the next."""
    return np.array([1 / marks.steps for marks in skills])
